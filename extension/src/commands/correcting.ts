import { joinPoints, removeFragment, swapVessel } from '../../../src/edit/corrections.ts';
import type { VesselClass } from '../../../src/image/classes.ts';
import { clipEdit, type Edit } from '../../../src/image/edit.ts';
import type { Point } from '../../../src/image/image.ts';
import { strokePixels } from '../../../src/image/stroke.ts';
import type { Reading } from '../reading/reading.ts';
import type { Result } from '../reading/result.ts';
import type { Session } from '../reading/session.ts';
import { t } from '../translate.ts';
import { leaveOut, moveLandmark } from './measuring.ts';

/** How near a click must be to a vessel, in screen pixels. */
const CLICK_REACH = 10;
const NONE = new Uint32Array();

export function clickTolerance({ screen }: Session): number {
  const { a = 1, b = 0 } = screen.transformOf(screen.activeViewportId) ?? {};
  return CLICK_REACH / Math.hypot(a, b);
}

export function brushClassOf({ brush }: Session, { masks }: Result): VesselClass {
  return masks[brush.name] ? brush.name : masks.artery ? 'artery' : 'vessel';
}

/** Uses the chosen tool at a point. @param previous The last point of the same drag. */
export async function useTool(session: Session, point: Point, previous?: Point): Promise<void> {
  const [reading, result] = session.screen.editable ?? [];
  const { tool } = session;
  // A run in progress is about to replace the masks, and would take a new edit with them.
  if (!reading?.field || !result || !tool || reading.activity) return;
  if (tool === 'landmarks') return moveLandmark(reading, result, point, previous);
  if (tool === 'brush' || tool === 'eraser') {
    const width = 2 * session.brush.radius;
    const pixels = strokePixels([previous ?? point, point], [width, width], reading.field);
    const change = tool === 'brush' ? { set: pixels, cleared: NONE } : { set: NONE, cleared: pixels };
    return result.edit({ [brushClassOf(session, result)]: change }, previous !== undefined);
  }
  if (previous) return;
  if (tool === 'leaveOut') return leaveOut(session, result, point, clickTolerance(session));
  if (tool === 'join' && !session.pointing.joinFrom) {
    session.point({ joinFrom: point });
    return session.announce(t('Now click the other side of the gap.'));
  }
  const { joinFrom } = session.pointing;
  session.point({ joinFrom: undefined });
  await session.attempt(reading, async () => {
    await session.analyser.follow(reading, result);
    const [edit, done] = correction(tool, reading, result, point, clickTolerance(session), joinFrom);
    if (edit) result.edit(edit);
    session.announce(edit ? done : t('Nothing to change there.'));
  });
}

function correction(
  tool: string,
  reading: Reading,
  result: Result,
  point: Point,
  tolerance: number,
  joinFrom = point,
): [Edit | undefined, string] {
  const { masks, graphs, draft } = result;
  if (tool === 'remove') return [removeFragment(masks, graphs, point, tolerance), t('Fragment removed.')];
  if (tool === 'join') {
    const guide = draft.origin.output?.prediction ?? reading.photograph?.image;
    const edit = guide && joinPoints(masks, graphs, [joinFrom, point], tolerance, guide);
    return [edit && reading.field && clipEdit(edit, reading.field), t('Gap joined.')];
  }
  const { disc } = draft.landmarks ?? reading.landmarks ?? {};
  return [
    swapVessel(masks, graphs, point, tolerance, { downstream: tool === 'swapDownstream', disc }),
    t('Class swapped.'),
  ];
}

/** Moves the tool's cursor by screen pixels, for readers without a mouse. */
export function moveCursor(session: Session, across: number, down: number): void {
  const { screen, pointing } = session;
  const transform = screen.transformOf(screen.activeViewportId);
  const element = screen.viewportOf(screen.activeViewportId)?.element;
  if (!transform || !element) return;
  const from = pointing.cursor
    ? transform.transformPoint(pointing.cursor)
    : { x: element.clientWidth / 2, y: element.clientHeight / 2 };
  const { x, y } = transform.inverse().transformPoint({ x: from.x + across, y: from.y + down });
  session.point({ cursor: { x, y } });
}
