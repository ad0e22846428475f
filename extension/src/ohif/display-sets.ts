import {
  COMPREHENSIVE_SR,
  PHOTOGRAPH_CLASSES,
  SEGMENTATION_CLASSES,
  WIDE_FIELD_CLASSES,
} from '../../../src/dicom/sop-classes.ts';
import { LEFT_VIEWPORT, MODULE_IDS, TOOL_GROUP } from '../ids.ts';
import type { Session } from '../reading/session.ts';
import { t } from '../translate.ts';
import type { Instance } from './types.ts';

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
function photographSets(instance: Instance, session: Session): object[] {
  const frames = Number(instance.NumberOfFrames) || 1;
  return Array.from({ length: frames }, (_, i) => {
    const reading = session.readings.register(instance, i + 1);
    const side = SIDES[instance.ImageLaterality ?? instance.Laterality ?? ''];
    const parts = [side && t(side), instance.SeriesDescription, frames > 1 && t('frame {frame}', { frame: i + 1 })];
    reading.title = parts.filter(Boolean).join(', ') || t('Photograph');
    const { imageId } = reading;
    return {
      ...commonFields(instance, MODULE_IDS.photographs),
      displaySetInstanceUID: imageId,
      SeriesDescription: reading.title,
      numImageFrames: 1,
      imageIds: [imageId],
      // Data sources answer with an image's own ID when it has one, which sends Cornerstone to our loader.
      images: [{ ...instance, NumberOfFrames: 1, imageId }],
      getThumbnailSrc: () => reading.thumbnail(),
    };
  });
}

const byInstanceNumber = (a: Instance, b: Instance): number =>
  (Number(a.InstanceNumber) || 0) - (Number(b.InstanceNumber) || 0);

export function sopClassHandlers(session: Session): object[] {
  return [
    {
      name: 'photographs',
      // A wide-field photograph opens as far as the reason that it is refused.
      sopClassUids: [...PHOTOGRAPH_CLASSES, ...WIDE_FIELD_CLASSES],
      getDisplaySetsFromSeries: (instances: Instance[]) =>
        instances.toSorted(byInstanceNumber).flatMap((instance) => photographSets(instance, session)),
    },
    {
      name: 'results',
      sopClassUids: [...SEGMENTATION_CLASSES, COMPREHENSIVE_SR],
      // Stored results appear in the panel of the photograph that they belong to.
      getDisplaySetsFromSeries: (instances: Instance[]) =>
        instances.map((instance) => {
          session.readings.registerStored(instance);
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
