import { PHOTOGRAPH_CLASSES, RESULT_CLASSES, WIDE_FIELD_CLASSES } from '../../../src/dicom/sop-classes.ts';
import type { App } from '../app.ts';
import { LEFT_VIEWPORT, MODULE_IDS, TOOL_GROUP } from '../ids.ts';
import type { Instance } from '../store/instance.ts';
import { t } from '../translate.ts';
import { thumbnailOf } from './thumbnails.ts';

const SIDES: Record<string, string | undefined> = { L: 'Left eye', R: 'Right eye' };

function commonFields(instance: Instance, SOPClassHandlerId: string) {
  const { StudyInstanceUID, SeriesInstanceUID, SOPInstanceUID, SOPClassUID, Modality, SeriesDate } = instance;
  return {
    ...{ StudyInstanceUID, SeriesInstanceUID, SOPInstanceUID, SOPClassUID, Modality, SeriesDate, SOPClassHandlerId },
    SeriesNumber: Number(instance.SeriesNumber) || 0,
    instanceNumber: Number(instance.InstanceNumber) || 0,
    instance,
    instances: [instance],
  };
}

/** Each frame of each photograph is a display set, so that no result can stay on when the picture changes. */
function photographSets(instance: Instance, app: App): object[] {
  const frames = Number(instance.NumberOfFrames) || 1;
  return Array.from({ length: frames }, (_, i) => {
    const side = SIDES[instance.ImageLaterality ?? instance.Laterality ?? ''];
    const parts = [
      side && t(side),
      app.catalogue.titleOf(instance.SOPInstanceUID) ?? instance.SeriesDescription,
      frames > 1 && t('frame {frame}', { frame: i + 1 }),
    ];
    const title = parts.filter(Boolean).join(', ') || t('Photograph');
    const imageId = app.store.register(instance, i + 1, title);
    return {
      ...commonFields(instance, MODULE_IDS.photographs),
      displaySetInstanceUID: imageId,
      SeriesDescription: title,
      numImageFrames: 1,
      imageIds: [imageId],
      // Data sources answer with an image's own ID when it has one, which sends Cornerstone to our loader.
      images: [{ ...instance, NumberOfFrames: 1, imageId }],
      getThumbnailSrc: () => thumbnailOf(app, imageId),
    };
  });
}

const byInstanceNumber = (a: Instance, b: Instance): number =>
  (Number(a.InstanceNumber) || 0) - (Number(b.InstanceNumber) || 0);

export function sopClassHandlers(app: App): object[] {
  return [
    {
      name: 'photographs',
      // A wide-field photograph opens as far as the reason that it is refused.
      sopClassUids: [...PHOTOGRAPH_CLASSES, ...WIDE_FIELD_CLASSES],
      getDisplaySetsFromSeries: (instances: Instance[]) =>
        instances.toSorted(byInstanceNumber).flatMap((instance) => photographSets(instance, app)),
    },
    {
      name: 'results',
      sopClassUids: RESULT_CLASSES,
      // Stored results appear in the panel of the photograph that they belong to.
      getDisplaySetsFromSeries: (instances: Instance[]) =>
        instances.map((instance) => {
          app.store.savedFiles.add(instance, { isInArchive: app.archive.canStore });
          return {
            ...commonFields(instance, MODULE_IDS.results),
            displaySetInstanceUID: instance.SOPInstanceUID,
            excludeFromThumbnailBrowser: true,
          };
        }),
    },
  ];
}

export function viewportOptions(viewportId: string): object {
  return { viewportId, viewportType: 'stack', toolGroupId: TOOL_GROUP, allowUnmatchedView: true };
}

export const hangingProtocol = {
  id: MODULE_IDS.hangingProtocol,
  name: 'One photograph',
  protocolMatchingRules: [],
  displaySetSelectors: {
    photograph: {
      studyMatchingRules: [
        { attribute: 'studyInstanceUIDsIndex', from: 'options', constraint: { equals: { value: 0 } } },
      ],
      seriesMatchingRules: [
        { attribute: 'SOPClassHandlerId', constraint: { equals: MODULE_IDS.photographs }, required: true },
      ],
    },
  },
  stages: [
    {
      name: 'default',
      viewportStructure: { layoutType: 'grid', properties: { rows: 1, columns: 1 } },
      viewports: [{ viewportOptions: viewportOptions(LEFT_VIEWPORT), displaySets: [{ id: 'photograph' }] }],
    },
  ],
};
