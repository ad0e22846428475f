import { buildVesselGraph, type VesselGraph } from '../graph/vessel-graph.ts';
import {
  classEntries,
  mapClasses,
  sizeOf,
  type ByClass,
  type VesselClass,
  type VesselMasks,
} from '../image/classes.ts';
import type { Runs } from '../image/components.ts';
import type { Crop } from '../image/crop.ts';
import { distanceToLine } from '../image/geometry.ts';
import type { Spans } from '../image/hull.ts';
import { distance, type Point, type Size } from '../image/image.ts';
import { areaOfSector, countPixels, outlineOf, type Sector } from '../image/sector.ts';
import { fromSquare, stretchOf, toSquare } from '../image/square-pixels.ts';
import type { Landmarks } from '../inference/landmarks.ts';
import { findBifurcations, type Bifurcation } from './bifurcations.ts';
import { traceCourses, type Course } from './course.ts';
import { lastResultCache } from './last-result.ts';
import { REGIONS, sectorOf, type Region } from './regions.ts';
import { chooseScale, type Scale, type ScaleInputs } from './scale.ts';
import { unionOfRuns } from './union.ts';

export interface SceneInput extends ScaleInputs {
  masks: VesselMasks;
  /** Graphs that match the masks. Any that is missing is built. */
  graphs?: ByClass<VesselGraph>;
  /** Without it, what is a share of the visible retina cannot be measured. */
  field?: Spans & { crop?: Crop };
  landmarks: Landmarks;
  /** Vessels to leave out, each by a point on it. */
  leftOut?: readonly Point[];
}

export interface ClassVessels {
  graph: VesselGraph;
  courses: Course[];
  bifurcations: Bifurcation[];
}

/** A region as it lies in this picture. */
export interface PlacedRegion {
  sector: Sector;
  /** Its pixels inside the field of view. */
  area: number;
  outlines: Point[][];
  /** Present when part of it is out of view. */
  flag?: string;
}

/** What all measurements are taken from. Its geometry is in square pixels. */
export interface Scene extends Size {
  scale: Scale;
  stretch: number;
  /** The whole frame, unless `hasField`. */
  field: Spans;
  hasField: boolean;
  landmarks: Landmarks;
  trees: ByClass<ClassVessels>;
  /** Each class, and all of them together as `vessel`. */
  runs: ByClass<Runs> & { vessel: Runs };
  /** A region, or the reason that it cannot be measured. */
  places: Record<Region, PlacedRegion | string>;
}

const rememberCourses = lastResultCache<Course[]>();
const rememberUnion = lastResultCache<Runs>();

export const NO_FIELD = 'A mask does not show the field of view, which this needs.';

const MIN_IN_VIEW = 0.5;
const FLAG_IN_VIEW = 0.9;

export function sceneOf(input: SceneInput): Scene {
  const { masks, leftOut = [] } = input;
  const size = sizeOf(masks);
  const scale = chooseScale(
    { aspect: input.field?.crop && (input.field.crop.aspect ?? 1), ...input },
    input.landmarks.disc,
  );
  const stretch = stretchOf(scale);
  const field = input.field ?? {
    left: new Int32Array(size.height),
    right: new Int32Array(size.height).fill(size.width),
  };
  const { disc, fovea } = input.landmarks;
  const landmarks = {
    ...input.landmarks,
    disc: disc && { ...toSquare(disc, stretch), radius: disc.radius },
    fovea: fovea && toSquare(fovea, stretch),
  };

  const others: Partial<Record<VesselClass, VesselClass>> = { artery: 'vein', vein: 'artery' };
  const graphs = mapClasses(masks, (mask, name) => input.graphs?.[name] ?? buildVesselGraph(mask));
  // Beside arteries and veins, vessels of unknown class count only towards all vessels together.
  const { vessel: unknown, ...classed } = masks;
  const traced = mapClasses((classed.artery ?? classed.vein) ? classed : { vessel: unknown }, (mask, name) => {
    const [graph, other] = [graphs[name] as VesselGraph, others[name]];
    const known = rememberCourses(graph, [other && graphs[other], stretch], () =>
      traceCourses(graph, mask, other && masks[other], stretch),
    );
    return { graph, courses: known.map((course) => ({ ...course })) };
  });
  const courses = classEntries(traced).flatMap(([, tree]) => tree.courses);
  for (const point of leftOut) leaveOutAt(courses, toSquare(point, stretch));
  const trees = mapClasses(traced, (tree) => ({
    ...tree,
    bifurcations: findBifurcations(tree.graph, tree.courses, stretch, landmarks.disc),
  }));

  const ownRuns = mapClasses(graphs, ({ components }): Runs => components);
  const vessel = classEntries(ownRuns)
    .map(([, runs]) => runs)
    .reduce((a, b) => rememberUnion(a, [b], () => unionOfRuns(a, b)));
  const placeOf = (sector: Sector | string): PlacedRegion | string => {
    if (typeof sector === 'string') return sector;
    const area = countPixels(sector, field, stretch);
    const outlines = outlineOf(sector, Math.max(size.width, size.height) / 2).map((line) =>
      line.map((at) => fromSquare(at, stretch)),
    );
    if (area === 0) return 'The region is out of view.';
    const inView = sector.outer < Infinity ? area / areaOfSector(sector) : 1;
    const caution = `Only ${Math.floor(100 * inView)}% of the region is in view.`;
    return inView < MIN_IN_VIEW
      ? caution
      : { sector, area, outlines, flag: inView < FLAG_IN_VIEW ? caution : undefined };
  };
  const places = Object.fromEntries(
    REGIONS.map((region) => [region, placeOf(sectorOf(region, input.landmarks, scale))]),
  ) as Scene['places'];
  return {
    ...size,
    scale,
    stretch,
    field,
    hasField: Boolean(input.field),
    landmarks,
    trees,
    runs: { ...ownRuns, vessel },
    places,
  };
}

/** A point that lies on no vessel, as after an edit, leaves nothing out. */
function leaveOutAt(courses: Course[], point: Point): void {
  let nearest: Course | undefined;
  let least = Infinity;
  for (const course of courses) {
    const { stations, width = 4 } = course;
    if (distance(point, stations[0]) > (stations.length + 8) * width) continue;
    const gap = distanceToLine(point, stations);
    if (gap < least && gap <= width / 2 + 2) [nearest, least] = [course, gap];
  }
  if (nearest) nearest.isLeftOut = true;
}
