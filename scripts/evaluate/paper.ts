// Figures from the TFFM paper, as printed. Shares are percentages.
import type { Metric } from '../../src/evaluation/metrics.ts';

export type Printed = Partial<Record<Metric, number>>;

/** Combined vessels on Fundus-AVSeg, before clDice and augmentation were added. */
export const TABLE_5: Record<'baseline' | 'tffm', Printed> = {
  baseline: { dice: 90.15, cldice: 84.54, betti0_error: 43.0, junction_f1: 63.64 },
  tffm: { dice: 90.47, cldice: 85.05, betti0_error: 26.0, junction_f1: 65.44 },
};

/** The final model on Fundus-AVSeg, with the skeleton and junction figures from the text below the table. */
export const TABLE_6: Record<'artery' | 'vein', Printed> = {
  artery: {
    dice: 85.75,
    hd95: 21.22,
    cldice: 79.07,
    components: 23.3,
    skeleton_f1: 87.63,
    junction_precision: 63,
    junction_recall: 44,
  },
  // The table prints this clDice as "0.81.46".
  vein: {
    dice: 87.63,
    hd95: 14.59,
    cldice: 81.46,
    components: 26.1,
    skeleton_f1: 88.48,
    junction_precision: 71,
    junction_recall: 52,
  },
};

/** Combined vessels, on sets that the paper's model never saw. */
export const TABLE_7: Partial<Record<string, Printed>> = {
  DRIVE: { dice: 82.1, hd95: 10.2, cldice: 70.67, betti0_error: 24.2, junction_f1: 30.63 },
  CHASE: { dice: 80.61, hd95: 12.77, cldice: 68.71, betti0_error: 50.5, junction_f1: 41.42 },
  HRF: { dice: 79.94, hd95: 12.67, cldice: 73.01, betti0_error: 33.0, junction_f1: 55.1 },
  STARE: { dice: 80.7, hd95: 33.25, cldice: 70.98, betti0_error: 41.55, junction_f1: 43.34 },
};
