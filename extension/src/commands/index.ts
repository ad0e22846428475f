import type { VesselClass } from '../../../src/image/classes.ts';
import type { Point } from '../../../src/image/image.ts';
import { MODEL_NAMES, type ModelName } from '../../../src/inference/models.ts';
import { openFiles } from '../files/drop.ts';
import type { Session } from '../reading/session.ts';
import type { Tool } from '../reading/view.ts';
import { t } from '../translate.ts';
import type { BrowserBackend } from '../worker/builds.ts';
import { Runner } from '../worker/runner.ts';
import { moveCursor, useTool } from './correcting.ts';
import { TOOLS } from './keys.ts';
import { setScale } from './measuring.ts';
import { stepThrough, toggleRejected, toggleRepair } from './reviewing.ts';
import { exportResult, storeResult, type ExportFormat } from './saving.ts';
import { segment, stepPhotograph, toggleComparison, togglePair } from './segmenting.ts';

export const MAX_BRUSH_RADIUS = 60;

/** Every action, under the name that OHIF's commands manager, keys and other extensions use. */
export function commandsOf(session: Session) {
  const setBrush = (change: Partial<Session['brush']>): void => {
    session.brush = { ...session.brush, ...change };
    session.changed();
  };
  return {
    segmentVessels: () => segment(session),
    compareVesselNetworks: () => toggleComparison(session),
    comparePhotographs: () => togglePair(session),
    stepPhotograph: ({ step }: { step: number }) => stepPhotograph(session, step),
    openVesselFiles: ({ files }: { files: File[] }) => openFiles(session, files),
    cancelVesselAction() {
      if (session.screen.active?.waitsForNetwork) return session.engine.cancel();
      session.tool = undefined;
      session.point({ highlight: undefined, joinFrom: undefined, cursor: undefined });
    },
    toggleVesselDisplay: ({ name }: { name: 'isHidden' | 'showMarkers' | 'showRepairs' | 'showLandmarks' }) =>
      session.setDisplay({ [name]: !session.display[name] }),
    stepThroughVessels: ({ kind, step }: { kind: 'fragment' | 'repair' | 'doubt'; step: number }) =>
      stepThrough(session, kind, step),
    toggleVesselRepair: () => toggleRepair(session),
    rejectVesselRepair: () => toggleRejected(session),
    chooseVesselTool({ tool }: { tool: Tool }) {
      if (!session.screen.editable) return;
      session.tool = session.tool === tool ? undefined : tool;
      session.point({ joinFrom: undefined });
      // Nobody should edit what they cannot see.
      session.setDisplay({ isHidden: false, showLandmarks: session.display.showLandmarks || tool === 'landmarks' });
      session.announce(session.tool ? t(TOOLS[tool].hint) : '');
    },
    setVesselBrush: ({
      name = session.brush.name,
      radius = session.brush.radius,
    }: {
      name?: VesselClass;
      radius?: number;
    }) => setBrush({ name, radius }),
    resizeVesselBrush: ({ factor }: { factor: number }) =>
      setBrush({ radius: Math.max(1, Math.min(MAX_BRUSH_RADIUS, session.brush.radius * factor)) }),
    moveVesselCursor: ({ across = 0, down = 0 }: { across?: number; down?: number }) =>
      moveCursor(session, across, down),
    useVesselTool: ({ point = session.pointing.cursor, previous }: { point?: Point; previous?: Point }) =>
      point && useTool(session, point, previous),
    undoVesselEdit: () => session.screen.editable?.[1].undo(),
    redoVesselEdit: () => session.screen.editable?.[1].redo(),
    setVesselScale: ({ micronsPerPixel }: { micronsPerPixel?: number }) => setScale(session, micronsPerPixel),
    exportVessels: ({ format }: { format: ExportFormat }) => exportResult(session, format),
    storeVessels: () => storeResult(session),
    /** Checks the networks on a backend, even on a software adapter, whatever is remembered. Rejects with the cause. */
    async checkVesselBackend({ backend, networks = MODEL_NAMES }: { backend: BrowserBackend; networks?: ModelName[] }) {
      const runner = new Runner(session.setting('retinalVessels.gpuTimeout'));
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
