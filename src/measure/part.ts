import { lengthOf, type Circle } from '../image/geometry.ts';
import { distance } from '../image/image.ts';
import { measuredLength, widthOf, type Station } from './course.ts';
import { lastResultCache } from './last-result.ts';
import type { EvidenceLine } from './measurement.ts';
import { drawnLine } from './scale.ts';
import { bendsOf, type Bends } from './tortuosity.ts';

/** A segment, or the part of it that lies in a region, with all that is measured along it. */
export interface Part {
  stations: Station[];
  bounds: Circle;
  line: EvidenceLine;
  length: number;
  measuredLength: number;
  bends?: Bends;
}

const rememberPart = lastResultCache<Part>();

export function partOf(stations: Station[], stretch: number): Part {
  return rememberPart(stations, [stretch], () => {
    const middle = stations[stations.length >> 1];
    const radius = stations.reduce((most, station) => Math.max(most, distance(station, middle)), 0);
    return {
      stations,
      bounds: { x: middle.x, y: middle.y, radius },
      line: { points: drawnLine(stations, stretch), width: widthOf(stations) },
      length: lengthOf(stations),
      measuredLength: measuredLength(stations),
      bends: bendsOf(stations),
    };
  });
}
