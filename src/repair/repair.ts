import { copyMasks, type VesselMasks } from '../classes';
import { applyEdit } from '../edit/edit';
import type { Prediction } from '../segmentation/prediction';
import type { Disc } from '../trees/trees';
import { evidenceOf } from './evidence';
import { joinFragments } from './join-fragments';
import type { Proposal } from './proposal';
import { settleClasses } from './settle-classes';
import { T } from './tune';

export type { Doubt, Proposal, Repair } from './proposal';

/** Repairs to apply in order, and the least certain places, worst first. The inputs are not changed. */
export function proposeRepairs(prediction: Prediction, masks: VesselMasks, disc?: Disc): Proposal {
  const { repairs, doubts } = repairMasks(prediction, masks, disc);
  return { repairs, doubts };
}

/** The proposal, and a copy of the masks with all of it applied. */
export function repairMasks(
  prediction: Prediction,
  plain: VesselMasks,
  disc?: Disc,
): Proposal & { masks: VesselMasks } {
  const evidence = evidenceOf(prediction);
  const masks = copyMasks(plain);
  const applied = ({ repairs, doubts }: Proposal): Proposal => ({
    repairs: repairs.map((repair) => ({ ...repair, edit: applyEdit(masks, repair.edit) })),
    doubts,
  });
  const stages: Proposal[] = [];
  if (masks.artery && masks.vein && T.mrf) stages.push(applied(settleClasses(masks.artery, masks.vein, evidence)));
  stages.push(applied(joinFragments(masks, evidence, disc)));
  return {
    masks,
    repairs: stages.flatMap(({ repairs }) => repairs),
    doubts: stages.flatMap(({ doubts }) => doubts).sort((a, b) => b.weight - a.weight),
  };
}
