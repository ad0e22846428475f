import { classEntries, copyMasks, mapClasses, sizeOf, type VesselMasks } from '../image/classes.ts';
import { applyEdit, isEmptyEdit } from '../image/edit.ts';
import type { Disc } from '../image/geometry.ts';
import { distance, emptyMask, type Mask } from '../image/image.ts';
import type { Prediction } from '../inference/prediction.ts';
import { joinFragments } from './join-fragments.ts';
import type { Doubt, Proposal, Repair } from './proposal.ts';
import { scoresOf } from './scores.ts';
import { settleClasses } from './settle-classes.ts';

export type { Doubt, Proposal, Repair } from './proposal.ts';

/** In units: less than this at stake is not worth a look, and places nearer than this are seen together. */
const [LEAST_DOUBT, DOUBT_SPACING] = [5, 15];
const MAX_DOUBTS = 50;

/**
 * The repairs, the least certain places (worst first), and a copy of the masks with every repair applied.
 * No two repairs share a pixel, so any of them can be applied or taken back, in any order.
 */
export function repairMasks(
  prediction: Prediction,
  plain: VesselMasks,
  disc?: Disc,
): Proposal & { masks: VesselMasks } {
  const scores = scoresOf(prediction);
  const masks = copyMasks(plain);
  const repairs: Repair[] = [];
  const doubts: Doubt[] = [];
  const apply = (stage: Proposal): void => {
    for (const repair of stage.repairs) repairs.push({ ...repair, edit: applyEdit(masks, repair.edit) });
    for (const doubt of stage.doubts) doubts.push(doubt);
  };
  const { artery, vein } = masks;
  if (artery && vein) apply(settleClasses({ artery, vein }, scores, disc));
  apply(joinFragments(masks, scores, disc));
  return { masks, repairs: disentangle(repairs, plain, masks), doubts: worstDoubts(doubts, scores.unit) };
}

/** Gives each pixel's whole change to the last repair that touched it. */
function disentangle(repairs: Repair[], before: VesselMasks, after: VesselMasks): Repair[] {
  const taken = emptyMask(sizeOf(before)).data;
  const own = ({ edit }: Repair): number[] => {
    const pixels: number[] = [];
    for (const touched of classEntries(edit).flatMap(([, { set, cleared }]) => [set, cleared])) {
      for (let i = 0; i < touched.length; i++) if (taken[touched[i]]++ === 0) pixels.push(touched[i]);
    }
    return pixels;
  };
  return repairs
    .toReversed()
    .map((repair) => {
      const pixels = own(repair);
      const edit = mapClasses(after, ({ data }, name) => {
        const was = (before[name] as Mask).data;
        const [cleared, set]: number[][] = [[], []];
        for (const pixel of pixels) if (data[pixel] !== was[pixel]) (data[pixel] ? set : cleared).push(pixel);
        return { set: new Uint32Array(set), cleared: new Uint32Array(cleared) };
      });
      return { ...repair, edit };
    })
    .filter(({ edit }) => !isEmptyEdit(edit))
    .reverse();
}

function worstDoubts(doubts: Doubt[], unit: number): Doubt[] {
  const worst: Doubt[] = [];
  for (const doubt of doubts.sort((a, b) => b.weight - a.weight)) {
    if (doubt.weight < LEAST_DOUBT * unit || worst.length === MAX_DOUBTS) break;
    if (worst.every(({ place }) => distance(place, doubt.place) > DOUBT_SPACING * unit)) worst.push(doubt);
  }
  return worst;
}
