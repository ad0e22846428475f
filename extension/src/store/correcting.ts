import { removeFragment } from '../../../src/edit/corrections.ts';
import { joinPoints } from '../../../src/edit/join.ts';
import { swapVessel } from '../../../src/edit/swap.ts';
import type { VesselClass, VesselMasks } from '../../../src/image/classes.ts';
import { clipEdit, type Edit } from '../../../src/image/edit.ts';
import { distance, pointOf, type Point } from '../../../src/image/image.ts';
import { clearing, setting } from '../../../src/image/pixel-changes.ts';
import { strokePixels } from '../../../src/image/stroke.ts';
import { correct } from '../../../src/reading/correction.ts';
import { undone } from '../../../src/reading/history.ts';
import { landmarksOf, type Reading } from '../../../src/reading/reading.ts';
import { t } from '../translate.ts';
import type { LiveAnalysis } from './live-analysis.ts';
import { leaveOut, moveLandmark } from './measuring.ts';
import { assess } from './opening.ts';
import { runBehind } from './segmenting.ts';
import type { Store } from './store.ts';
import { visibleClasses, type Tool, type View } from './view.ts';

export interface Click {
  point: Point;
  /** The last point of the same drag. */
  previous?: Point;
  /** How near it must be to a vessel, in the photograph's pixels. */
  tolerance: number;
}

export function brushClassOf({ brush }: View, masks: VesselMasks): VesselClass {
  return masks[brush.name] ? brush.name : masks.artery ? 'artery' : 'vessel';
}

/** The reading that a drag has made so far. A drag that has changed nothing yet has no step to continue. */
const dragged = new WeakSet<Reading>();

export function changeByDrag(
  store: Store,
  id: string,
  { previous }: Click,
  change: (reading: Reading, continues: boolean) => Reading | undefined,
): void {
  const reading = store.get(id).work?.history.present;
  if (!reading) return;
  if (!previous) dragged.delete(reading);
  const continues = dragged.delete(reading);
  const next = change(reading, continues);
  if (next) store.change(id, next, continues);
  if (next ?? continues) dragged.add(next ?? reading);
}

export async function useTool(store: Store, id: string, click: Click): Promise<void> {
  const { analysis, activity } = store.get(id);
  const { tool, pointing, display } = store.view;
  // A run in progress is about to replace the masks, and would take a new correction with them.
  if (!analysis || !tool || activity) return;
  const needed = classesNeededBy(tool, store.view, analysis.masks);
  if (display.isHidden || needed.some((name) => !display.classes[name].isVisible)) {
    return store.tell(id, t('That would change vessels that are hidden. Show them first.'));
  }
  if (tool === 'landmarks') return moveLandmark(store, id, click);
  if (tool === 'brush' || tool === 'eraser') return paint(store, id, analysis.masks, click, tool === 'brush');
  if (click.previous) return;
  if (tool === 'join' && !pointing.joinFrom) {
    store.point({ joinFrom: click.point });
    return store.tell(id, t('Now click the other side of the gap.'));
  }
  store.point({ joinFrom: undefined });
  await analysis.ready();
  if (tool === 'leaveOut') return leaveOut(store, id, analysis, click);
  const edit = editBy(tool, store, id, analysis, click, pointing.joinFrom);
  if (edit) store.change(id, correct(analysis.reading, analysis.masks, { edit, draws: tool === 'join' }));
  store.tell(id, t(edit ? DONE[tool] : 'Nothing to change there.'));
}

const DONE = {
  remove: 'Fragment removed.',
  join: 'Gap joined.',
  swap: 'Class swapped.',
  swapDownstream: 'Class swapped.',
};

/** The other tools pick among the classes that are visible. */
function classesNeededBy(tool: Tool, view: View, masks: VesselMasks): VesselClass[] {
  if (tool === 'brush' || tool === 'eraser') return [brushClassOf(view, masks)];
  return tool === 'swap' || tool === 'swapDownstream' ? ['artery', 'vein'] : [];
}

function paint(store: Store, id: string, masks: VesselMasks, click: Click, draws: boolean): void {
  const { radius } = store.view.brush;
  changeByDrag(store, id, click, (reading, continues) => {
    const { point, previous = point } = click;
    const isNew = (pixel: number): boolean =>
      !continues || distance(pointOf(pixel, reading.field.width), previous) > radius - 1;
    const pixels = strokePixels([previous, point], [2 * radius, 2 * radius], reading.field).filter(isNew);
    const edit = { [brushClassOf(store.view, masks)]: (draws ? setting : clearing)(pixels) };
    return pixels.length > 0 ? correct(reading, masks, { edit, draws }, continues) : undefined;
  });
}

function editBy(
  tool: keyof typeof DONE,
  store: Store,
  id: string,
  { reading, masks, graphs: all }: LiveAnalysis,
  { point, tolerance }: Click,
  joinFrom = point,
): Edit | undefined {
  const graphs = visibleClasses(all, store.view.display);
  if (tool === 'remove') return removeFragment(masks, graphs, point, tolerance);
  if (tool === 'join') {
    const guide = runBehind(store, id, reading)?.prediction ?? store.get(id).photograph?.image;
    const edit = guide && joinPoints(masks, graphs, [joinFrom, point], tolerance, guide);
    return edit && clipEdit(edit, reading.field);
  }
  return swapVessel(masks, graphs, point, tolerance, {
    downstream: tool === 'swapDownstream',
    disc: landmarksOf(reading).disc,
  });
}

export function stepInHistory(store: Store, id: string, step: typeof undone): void {
  if (store.get(id).activity) return;
  store.changeWork(id, ({ history }) => ({ history: step(history) }));
  store.tell(id);
  void assess(store, id);
}
