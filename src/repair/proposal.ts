import type { VesselClass } from '../image/classes.ts';
import type { Edit } from '../image/edit.ts';
import type { Point } from '../image/image.ts';

/** One inferred change, in the photograph's pixels. */
export interface Repair {
  kind: 'bridge' | 'class change' | 'speck';
  /** The class that gains pixels or, for a speck, loses them. */
  vesselClass: VesselClass;
  place: Point;
  /** The centreline of what changes; its longest stretch, if it forks. */
  line: Point[];
  /** From 0 to 1. It ranks repairs, and is not a calibrated probability. */
  confidence: number;
  edit: Edit;
}

/** A place for a reader to look at. */
export interface Doubt {
  place: Point;
  reason: string;
  /** The length of vessel at stake, in pixels, times the doubt about it. */
  weight: number;
}

export interface Proposal {
  repairs: Repair[];
  doubts: Doubt[];
}

/** From a margin to a confidence, which is one half at `scale`. */
export function confidenceOf(margin: number, scale: number): number {
  return Math.abs(margin) / (Math.abs(margin) + scale);
}

export function middleOf(line: Point[]): Point {
  return line[line.length >> 1];
}
