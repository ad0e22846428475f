import type { App } from '../app.ts';
import { BINDINGS } from '../commands/keys.ts';
import { t } from '../translate.ts';
import { checkStudy } from './check-study.ts';
import type { DisplaySet } from './types.ts';

export function customizationModules(): object[] {
  const label = t('Retinal vessels');
  const availability = ({ modalities = '' }: { modalities?: string }): string => checkStudy(modalities).description;
  // The study list hides a mode that does not suit, without a word. This column says why.
  const column = {
    id: 'retinalVessels',
    accessorFn: availability,
    header: label,
    enableSorting: false,
    enableColumnFilter: false,
    meta: { label, minWidth: 190 },
  };
  // On a narrow screen OHIF would drop the patient's ID and the date, which tell namesakes and visits apart.
  const sizing: Record<string, object> = { mrn: { priority: 95 }, description: { minWidth: 190 } };
  const withOurColumns = (columns: { id: string; meta?: object }[]): object[] =>
    columns.map<object>((one) => ({ ...one, meta: { ...one.meta, ...sizing[one.id] } })).toSpliced(4, 0, column);
  return [
    {
      name: 'default',
      value: {
        'retinalVessels.archiveTimeout': 30,
        'retinalVessels.backend': 'auto',
        'retinalVessels.gpuTimeout': 30,
        'retinalVessels.repair': true,
        'retinalVessels.segmentAhead': true,
      },
    },
    { name: 'studyListColumn', value: { 'workList.columns': { $apply: withOurColumns } } },
  ];
}

/** What OHIF does differently while the mode is open. */
export function customizeMode({ services }: App): void {
  const title = {
    id: 'Photograph',
    inheritsFrom: 'ohif.overlayItem',
    contentF: ({ displaySet }: { displaySet?: DisplaySet }) => displaySet?.SeriesDescription,
  };
  // The header names no one when studies of several patients are open.
  const patient = {
    id: 'Patient',
    inheritsFrom: 'ohif.overlayItem',
    contentF: ({
      displaySet,
      formatters,
    }: {
      displaySet?: DisplaySet;
      formatters: { formatPN(name: unknown): string };
    }) =>
      [
        displaySet?.instance.PatientName && formatters.formatPN(displaySet.instance.PatientName),
        displaySet?.instance.PatientID,
      ]
        .filter(Boolean)
        .join(' · '),
  };
  services.customizationService.setCustomizations({
    'ohif.hotkeyBindings': {
      $set: BINDINGS.map((binding) => ({ ...binding, keys: [binding.keys], label: t(binding.label) })),
    },
    'panelSegmentation.disableUpdateSegmentationStats': { $set: true },
    // OHIF's own would take one side of a comparison for a photograph by itself.
    cornerstoneViewportClickCommands: { doubleClick: { $set: ['maximisePhotograph'] } },
    // OHIF takes modality OT for a film, and offers to play it.
    autoCineModalities: { $set: [] },
    'viewportOverlay.topLeft': { $splice: [[1, 1, title]] },
    'viewportOverlay.bottomLeft': { $set: [patient] },
    'viewportOverlay.bottomRight': { $set: [] },
  });
}
