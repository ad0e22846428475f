import type { VesselClass } from '../../../src/image/classes.ts';
import type { Point } from '../../../src/image/image.ts';
import { MODEL_NAMES, type ModelName } from '../../../src/inference/models.ts';
import { redone, undone } from '../../../src/reading/history.ts';
import type { App } from '../app.ts';
import { openFiles } from '../files/drop.ts';
import { stepInHistory, useTool } from '../store/correcting.ts';
import { setScale } from '../store/measuring.ts';
import { stepThrough, toggleComparedRepair, toggleRejected, toggleRepair, type StopKind } from '../store/reviewing.ts';
import { clearBrowserCopies, exportReading, storeReading, type ExportFormat } from '../store/saving.ts';
import { segment } from '../store/segmenting.ts';
import type { Tool } from '../store/view.ts';
import { t } from '../translate.ts';
import type { BrowserBackend } from '../worker/builds.ts';
import type { RanOn } from '../worker/engine.ts';
import { Runner } from '../worker/runner.ts';
import { TOOLS } from './keys.ts';
import { prepareNext, stepPhotograph, toggleComparison, togglePair } from './navigating.ts';

export const MAX_BRUSH_RADIUS = 60;
/** How near a click must be to a vessel, in screen pixels. */
const CLICK_REACH = 10;

type Shift = { across?: number; down?: number };

/** Every action, under the name that OHIF's commands manager, keys and other extensions use. */
export function commandsOf(app: App) {
  const { store, screen } = app;
  const onActive = <T>(act: (id: string) => T): T | undefined => screen.active && act(screen.active.id);
  const onEditable = <T>(act: (id: string) => T): T | undefined => screen.editable && act(screen.editable.id);
  return {
    segmentVessels: (): Promise<void> | undefined =>
      screen.isComparing ? undefined : onActive((id) => segment(store, id).then(() => prepareNext(app, id))),
    compareVesselNetworks: (): Promise<void> | undefined => onActive((id) => toggleComparison(app, id)),
    comparePhotographs: (): Promise<void> | undefined => onActive((id) => togglePair(app, id)),
    stepPhotograph: ({ step }: { step: number }): Promise<void> | undefined =>
      onActive((id) => stepPhotograph(app, id, step)),
    maximisePhotograph: (): Promise<void> => screen.toggleMaximised(),
    panPhotograph: ({ across = 0, down = 0 }: Shift): void => screen.pan(across, down),
    openVesselFiles: ({ files }: { files: File[] }): Promise<void> => openFiles(app, files),
    cancelVesselAction(): void {
      if (screen.active?.activity) store.cancel(screen.active.id);
      else store.setView({ tool: undefined, pointing: {} });
    },
    toggleVesselDisplay: ({ name }: { name: 'isHidden' | 'showMarkers' | 'showRepairs' | 'showLandmarks' }): void =>
      store.setDisplay({ [name]: !store.view.display[name] }),
    stepThroughVessels({ kind, step }: { kind: StopKind; step: number }): void {
      const analysis = screen.analysisIn(screen.activeViewportId);
      const place = analysis && onActive((id) => stepThrough(store, id, analysis, kind, step));
      if (place) screen.zoomTo(place);
    },
    toggleVesselRepair: (): void =>
      onActive((id) => (screen.isComparing ? toggleComparedRepair : toggleRepair)(store, id)),
    rejectVesselRepair: (): void => onEditable((id) => toggleRejected(store, id)),
    chooseVesselTool({ tool: chosen }: { tool: Tool }): void {
      if (!screen.editable) return;
      const tool = store.view.tool === chosen ? undefined : chosen;
      store.setView({ tool });
      store.point({ joinFrom: undefined });
      store.setDisplay({ isHidden: false, showLandmarks: store.view.display.showLandmarks || tool === 'landmarks' });
      store.tell(screen.editable.id, tool && t(TOOLS[tool].hint));
    },
    setVesselBrush({ name, radius }: { name?: VesselClass; radius?: number }): void {
      const { brush } = store.view;
      store.setView({ brush: { name: name ?? brush.name, radius: radius ?? brush.radius } });
    },
    resizeVesselBrush({ factor }: { factor: number }): void {
      const { brush } = store.view;
      store.setView({ brush: { ...brush, radius: Math.max(1, Math.min(MAX_BRUSH_RADIUS, brush.radius * factor)) } });
    },
    moveVesselCursor: ({ across = 0, down = 0 }: Shift): void =>
      store.point({ cursor: screen.shifted(store.view.pointing.cursor, across, down) }),
    useVesselTool({
      point = store.view.pointing.cursor,
      previous,
    }: {
      point?: Point;
      previous?: Point;
    }): Promise<void> | undefined {
      const { a = 1, b = 0 } = screen.transformOf(screen.activeViewportId) ?? {};
      return (
        point && onEditable((id) => useTool(store, id, { point, previous, tolerance: CLICK_REACH / Math.hypot(a, b) }))
      );
    },
    undoVesselEdit: (): void => onEditable((id) => stepInHistory(store, id, undone)),
    redoVesselEdit: (): void => onEditable((id) => stepInHistory(store, id, redone)),
    setVesselScale: ({ micronsPerPixel }: { micronsPerPixel?: number | string }): void =>
      onEditable((id) => setScale(store, id, micronsPerPixel)),
    exportVessels: ({ format }: { format: ExportFormat }): Promise<void> | undefined =>
      onEditable((id) => exportReading(store, id, format)),
    storeVessels: (): Promise<void> | undefined => onEditable((id) => storeReading(store, id)),
    clearVesselReadings: (): Promise<void> | undefined => onActive((id) => clearBrowserCopies(store, id)),
    /** Checks the networks on a backend, even on a software adapter, whatever is remembered. Rejects with the cause. */
    async checkVesselBackend({
      backend,
      networks = MODEL_NAMES,
    }: {
      backend: BrowserBackend;
      networks?: ModelName[];
    }): Promise<RanOn> {
      const runner = new Runner(app.setting('retinalVessels.gpuTimeout'));
      try {
        await runner.start(backend);
        for (const name of networks) await runner.check(name);
        return { backend, threads: runner.threads };
      } finally {
        runner.stop();
      }
    },
  };
}
