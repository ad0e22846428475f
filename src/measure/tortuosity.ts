import { chordOf, lengthOf } from '../image/geometry.ts';
import { distance } from '../image/image.ts';
import type { Station } from './course.ts';

/** The tortuosities of one unbranched stretch of vessel, in pixels. */
export interface Bends {
  length: number;
  chord: number;
  arcOverChord: number;
  /** Hart's mean absolute and mean squared curvature. */
  curvature: number;
  squaredCurvature: number;
  /** Grisan's tortuosity density. */
  density: number;
  inflections: number;
}

/** Shorter stretches show the pixel grid more than the vessel. */
const MIN_STATIONS = 14;
/** A stretch that nearly closes on itself has no chord to speak of. */
const MAX_ARC_OVER_CHORD = 10;
/** In radians. A lesser bend is noise, and makes no inflection. */
const MIN_BEND = 0.2;

export function bendsOf(stations: Station[]): Bends | undefined {
  const line = stations.filter(({ curvature }) => !Number.isNaN(curvature));
  if (line.length < MIN_STATIONS) return undefined;
  const [length, chord] = [lengthOf(line), chordOf(line)];
  if (!(length < MAX_ARC_OVER_CHORD * chord)) return undefined;

  let absolute = 0;
  let squared = 0;
  const headings = [0];
  for (let i = 1; i < line.length; i++) {
    const step = distance(line[i - 1], line[i]);
    const curvature = (line[i - 1].curvature + line[i].curvature) / 2;
    absolute += Math.abs(curvature) * step;
    squared += curvature * curvature * step;
    headings.push(headings[i - 1] + curvature * step);
  }
  const cuts = [0, ...turningPoints(headings), line.length - 1];
  const count = cuts.length - 1;
  let excess = 0;
  for (let i = 0; i < count && count > 1; i++) {
    const bend = line.slice(cuts[i], cuts[i + 1] + 1);
    excess += lengthOf(bend) / chordOf(bend) - 1;
  }
  return {
    length,
    chord,
    arcOverChord: length / chord,
    curvature: absolute / length,
    squaredCurvature: squared / length,
    density: (((count - 1) / count) * excess) / length,
    inflections: count - 1,
  };
}

/** An inflection is where the heading stops turning one way and turns back. */
function turningPoints(headings: number[]): number[] {
  const points: number[] = [];
  let [sense, lowest, highest] = [0, 0, 0];
  headings.forEach((heading, i) => {
    if (heading < headings[lowest]) lowest = i;
    if (heading > headings[highest]) highest = i;
    if (sense <= 0 && heading - headings[lowest] > MIN_BEND) {
      if (sense < 0) points.push(lowest);
      [sense, highest] = [1, i];
    } else if (sense >= 0 && headings[highest] - heading > MIN_BEND) {
      if (sense > 0) points.push(highest);
      [sense, lowest] = [-1, i];
    }
  });
  return points;
}
