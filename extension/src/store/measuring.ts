import { InputError } from '../../../src/errors.ts';
import { sizeOf, type VesselMasks } from '../../../src/image/classes.ts';
import { distanceToLine } from '../../../src/image/geometry.ts';
import { distance, type Point } from '../../../src/image/image.ts';
import { objectionToLandmark, type Landmarks } from '../../../src/inference/landmarks.ts';
import type { MeasuredVessel } from '../../../src/measure/measurement.ts';
import { parseScale } from '../../../src/measure/scale.ts';
import { landmarksOf, masksOfReading } from '../../../src/reading/reading.ts';
import { middleOf } from '../../../src/repair/proposal.ts';
import { t } from '../translate.ts';
import { changeByDrag, type Click } from './correcting.ts';
import { decoded } from './decoding.ts';
import type { LiveAnalysis } from './live-analysis.ts';
import { runOf } from './segmenting.ts';
import type { Store } from './store.ts';
import type { Display } from './view.ts';

/** Of the field's side, for a disc that the reader places. */
const USUAL_DISC_RADIUS = 0.07;

/** Among the classes that are visible. */
export function vesselNear(
  { measured }: LiveAnalysis,
  display: Display,
  point: Point,
  tolerance: number,
): MeasuredVessel | undefined {
  let nearest: MeasuredVessel | undefined;
  let least = tolerance;
  for (const vessel of measured?.values.vessels ?? []) {
    if (
      !display.classes[vessel.vesselClass].isVisible ||
      distance(point, vessel.points[0]) > vessel.length + 4 * tolerance
    )
      continue;
    const gap = distanceToLine(point, vessel.points) - (vessel.width ?? 0) / 2;
    if (gap < least) [nearest, least] = [vessel, gap];
  }
  return nearest;
}

/** Leaves the vessel under a point out of the measurements, or takes it back in. */
export function leaveOut(store: Store, id: string, analysis: LiveAnalysis, { point, tolerance }: Click): void {
  const vesselAt = (place: Point) => vesselNear(analysis, store.view.display, place, tolerance);
  const vessel = vesselAt(point);
  if (!vessel) return store.tell(id, t('Nothing to change there.'));
  const { reading } = analysis;
  const leftOut = vessel.isLeftOut
    ? reading.leftOut.filter((mark) => vesselAt(mark) !== vessel)
    : [...reading.leftOut, middleOf(vessel.points)];
  store.change(id, { ...reading, leftOut });
  store.tell(id, t(vessel.isLeftOut ? 'Vessel counted again.' : 'Vessel left out.'));
}

type Handle = Parameters<typeof objectionToLandmark>[0];
let held: Handle = 'disc';

/** Drags the disc, its rim or the fovea, whichever is nearest. A missing one is placed by a click away from the other. */
export function moveLandmark(store: Store, id: string, click: Click): void {
  const { x, y } = click.point;
  changeByDrag(store, id, click, (reading) => {
    const before = landmarksOf(reading);
    if (!click.previous) held = handleAt({ x, y }, before);
    const disc = before.disc ?? { x, y, radius: USUAL_DISC_RADIUS * reading.field.crop.side };
    const moves: Record<Handle, Landmarks> = {
      disc: { disc: { ...disc, x, y }, discReason: undefined },
      rim: { disc: { ...disc, radius: distance(disc, { x, y }) } },
      fovea: { fovea: { x, y }, foveaReason: undefined },
    };
    const landmarks = { ...before, ...moves[held] };
    const objection = objectionToLandmark(held, landmarks, reading.field);
    if (objection) store.tell(id, t(objection));
    return objection ? undefined : { ...reading, landmarks };
  });
}

function handleAt(point: Point, { disc, fovea }: Landmarks): Handle {
  if (!disc) return 'disc';
  const radii = distance(point, disc) / disc.radius;
  if (radii < 2) return radii < 0.75 ? 'disc' : 'rim';
  return !fovea || distance(point, fovea) < distance(point, disc) ? 'fovea' : 'disc';
}

/** A number, or what the reader typed. Nothing gives the automatic scale. */
export function setScale(store: Store, id: string, scale: number | string = ''): void {
  const reading = store.get(id).work?.history.present;
  try {
    const micronsPerPixel = parseScale(String(scale));
    if (reading && micronsPerPixel !== reading.micronsPerPixel) store.change(id, { ...reading, micronsPerPixel });
  } catch (error) {
    store.fail(id, error);
  }
}

/** Scores both plain networks against a reference. */
export async function scoreAgainst(
  store: Store,
  id: string,
  referenceName: string,
  read: (signal: AbortSignal) => Promise<VesselMasks>,
): Promise<void> {
  await store.busy(id, 'Scoring', async (signal) => {
    const [reference, { field }] = await Promise.all([read(signal), decoded(store, id)]);
    const [mask, photograph] = [sizeOf(reference), field].map(({ width, height }) => `${width} × ${height}`);
    if (mask !== photograph)
      throw new InputError(t('The mask has {mask} pixels, the photograph {photograph}.', { mask, photograph }));
    const values = [];
    for (const model of ['tffm', 'baseline'] as const) {
      const masks = masksOfReading({ ...(await runOf(store, id, model)).reading, isRepairOn: false });
      values.push(await store.platform.call((api) => api.scoreMasks(masks, reference)));
    }
    store.update(id, { scores: { referenceName, values } });
    store.tell(id, t('Scored against {name}.', { name: referenceName }));
  });
}
