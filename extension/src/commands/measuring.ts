import { InputError } from '../../../src/errors.ts';
import { sizeOf, type VesselMasks } from '../../../src/image/classes.ts';
import { distanceToLine } from '../../../src/image/geometry.ts';
import { distance, type Point } from '../../../src/image/image.ts';
import type { Landmarks } from '../../../src/inference/landmarks.ts';
import type { MeasuredVessel } from '../../../src/measure/measurement.ts';
import { requirePlausibleScale } from '../../../src/measure/scale.ts';
import type { Reading } from '../reading/reading.ts';
import type { Result } from '../reading/result.ts';
import type { Session } from '../reading/session.ts';
import { t } from '../translate.ts';
import { originOf } from './segmenting.ts';

/** Of the field's side, for a disc that the reader places. */
const USUAL_DISC_RADIUS = 0.07;

export function vesselNear({ measured }: Result, point: Point, tolerance: number): MeasuredVessel | undefined {
  let nearest: MeasuredVessel | undefined;
  let least = tolerance;
  for (const vessel of measured?.values.vessels ?? []) {
    if (distance(point, vessel.points[0]) > vessel.length + 4 * tolerance) continue;
    const gap = distanceToLine(point, vessel.points) - (vessel.width ?? 0) / 2;
    if (gap < least) [nearest, least] = [vessel, gap];
  }
  return nearest;
}

/** Leaves the vessel under a point out of the measurements, or takes it back in. */
export function leaveOut(session: Session, result: Result, point: Point, tolerance: number): void {
  const vessel = vesselNear(result, point, tolerance);
  if (!vessel) return session.announce(t('Nothing to change there.'));
  const { leftOut } = result.draft;
  const others = leftOut.filter((mark) => vesselNear(result, mark, tolerance) !== vessel);
  result.change({ leftOut: vessel.isExcluded ? others : [...leftOut, vessel.points[vessel.points.length >> 1]] });
  session.announce(t(vessel.isExcluded ? 'Vessel counted again.' : 'Vessel left out.'));
}

type Handle = 'disc' | 'rim' | 'fovea';
let dragged: Handle = 'disc';

/** Drags the disc, its rim or the fovea, whichever is nearest. A missing one is placed by a click away from the other. */
export function moveLandmark(reading: Reading, result: Result, { x, y }: Point, previous?: Point): void {
  const landmarks = result.draft.landmarks ?? reading.landmarks ?? {};
  if (!previous) dragged = handleAt({ x, y }, landmarks);
  const disc = landmarks.disc ?? { x, y, radius: USUAL_DISC_RADIUS * (reading.field?.crop.side ?? 0) };
  const moved: Record<Handle, Landmarks> = {
    disc: { disc: { ...disc, x, y }, discReason: undefined },
    rim: { disc: { ...disc, radius: Math.max(4, distance(disc, { x, y })) } },
    fovea: { fovea: { x, y }, foveaReason: undefined },
  };
  result.change({ landmarks: { ...landmarks, ...moved[dragged] } }, previous !== undefined);
}

function handleAt(point: Point, { disc, fovea }: Landmarks): Handle {
  if (!disc) return 'disc';
  const radii = distance(point, disc) / disc.radius;
  if (radii < 1.25) return radii < 0.75 ? 'disc' : 'rim';
  return !fovea || distance(point, fovea) < distance(point, disc) ? 'fovea' : 'disc';
}

export async function setScale(session: Session, micronsPerPixel?: number): Promise<void> {
  const [reading, result] = session.screen.editable ?? [];
  if (!reading || !result) return;
  reading.error = undefined;
  await session.attempt(reading, async () => {
    if (micronsPerPixel !== undefined) requirePlausibleScale(micronsPerPixel);
    if (micronsPerPixel !== result.draft.micronsPerPixel) result.change({ micronsPerPixel });
  });
}

/** Scores both plain networks against a reference. */
export async function scoreAgainst(
  session: Session,
  reading: Reading,
  referenceName: string,
  read: () => Promise<VesselMasks>,
): Promise<void> {
  await session.busy(reading, 'Scoring', async () => {
    const [reference, { image }] = await Promise.all([read(), reading.open()]);
    const { width, height } = sizeOf(reference);
    if (width !== image.width || height !== image.height) {
      throw new InputError(
        t('The mask has {mask} pixels, the photograph {photograph}.', {
          mask: `${width} × ${height}`,
          photograph: `${image.width} × ${image.height}`,
        }),
      );
    }
    const values = [];
    for (const model of ['tffm', 'baseline'] as const) {
      const { masks } = await originOf(session, reading, model);
      values.push(await session.worker.call((api) => api.scoreMasks(masks, reference)));
    }
    reading.scores = { referenceName, values };
    session.announce(t('Scored against {name}.', { name: referenceName }));
  });
}
