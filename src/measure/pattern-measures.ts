import { classEntries } from '../image/classes.ts';
import { distance, type Point } from '../image/image.ts';
import { countPixels, outlineOf } from '../image/sector.ts';
import { fromSquare } from '../image/square-pixels.ts';
import { NO_DISC, NO_FOVEA } from '../inference/landmarks.ts';
import { findArcades } from './arcades.ts';
import { formatQuantity } from './format.ts';
import { fractalDimensions, type FractalDimensions } from './fractal.ts';
import { lastResultCache } from './last-result.ts';
import { measurementOf, type Definition, type Measurement, type Outcome } from './measurement.ts';
import { ofClass } from './regional-measures.ts';
import { drawnLine } from './scale.ts';
import { NO_FIELD, type ClassVessels, type Scene } from './scene.ts';
import { sparsityOf, type Sparsity } from './sparsity.ts';

const DIMENSIONS: Record<keyof FractalDimensions, Omit<Definition, 'dimension'>> = {
  capacity: {
    name: 'fractal_dimension',
    label: 'fractal dimension',
    explanation: 'By box counting (D0): how fully the tree fills the picture, from 1 for a line to 2 for a plane.',
  },
  information: {
    name: 'information_dimension',
    label: 'information dimension',
    explanation: 'D1: as the fractal dimension, with each box weighted by the vessel in it.',
  },
  correlation: {
    name: 'correlation_dimension',
    label: 'correlation dimension',
    explanation: 'D2: as the fractal dimension, with the fullest boxes weighing most.',
  },
};
const NO_VESSEL = 'The mask is empty, or too small to measure.';

const rememberDimensions = lastResultCache<FractalDimensions | undefined>();
const rememberSparsity = lastResultCache<Sparsity | undefined>();

/** What is taken from whole trees and masks. */
export function measurePatterns(scene: Scene): Measurement[] {
  const { field, stretch, scale, runs, trees, places } = scene;
  const measured = (definition: Definition, outcome: Outcome) =>
    measurementOf(definition, outcome, scale.micronsPerPixel);

  const ofMasks = classEntries(runs).flatMap(([name, mask]) => {
    const found = rememberDimensions(mask, [], () => fractalDimensions(mask));
    const area =
      typeof places.whole === 'string'
        ? places.whole
        : { value: countPixels(places.whole.sector, field, stretch, mask) };
    return [
      ...(Object.keys(DIMENSIONS) as (keyof FractalDimensions)[]).map((key) =>
        measured(
          ofClass({ ...DIMENSIONS[key], dimension: 'ratio', isHeadline: key === 'capacity' && name in trees }, name),
          found ? { value: found[key] } : NO_VESSEL,
        ),
      ),
      measured(
        ofClass(
          { name: 'area', label: 'area', explanation: 'The area that these vessels cover.', dimension: 'area' },
          name,
        ),
        area,
      ),
    ];
  });

  const ofTrees = classEntries(trees).flatMap(([name, tree]) => [
    measured(ofClass(ARCADE_ANGLE, name), arcadeAngle(scene, tree)),
    measured(ofClass(ENDS, name), ends(scene, tree)),
    measured(ofClass(ORIGINS, name), origins(scene, tree)),
  ]);

  const sparsity =
    scene.hasField && rememberSparsity(runs.vessel, [field, stretch], () => sparsityOf(runs.vessel, field, stretch));
  const absence = scene.hasField ? NO_VESSEL : NO_FIELD;
  return [
    ...ofMasks,
    ...ofTrees,
    measured(ofClass(SPARSITY, 'vessel'), sparsity ? { value: sparsity.mean } : absence),
    measured(
      ofClass(LARGEST_GAP, 'vessel'),
      sparsity ? { value: sparsity.largest, evidence: { points: [sparsity.emptiest] } } : absence,
    ),
  ];
}

const ARCADE_ANGLE: Definition = {
  name: 'arcade_angle',
  label: 'arcade angle',
  explanation: 'The angle at the disc between the superior and the inferior temporal arcade.',
  dimension: 'angle',
};
const ENDS: Definition = {
  name: 'end_points',
  label: 'end points',
  explanation: 'The number of free ends outside the disc, those at the rim included.',
  dimension: 'count',
};
const ORIGINS: Definition = {
  name: 'start_points',
  label: 'start points',
  explanation: "The number of vessels that cross the disc's edge.",
  dimension: 'count',
};
const SPARSITY: Definition = {
  name: 'sparsity',
  label: 'sparsity',
  explanation: 'The mean distance from the visible retina to its nearest vessel.',
  dimension: 'width',
};
const LARGEST_GAP: Definition = {
  name: 'largest_gap',
  label: 'largest gap',
  explanation: 'The farthest that any visible retina lies from a vessel.',
  dimension: 'width',
};

function arcadeAngle(scene: Scene, { courses }: ClassVessels): Outcome {
  const { disc, fovea, discReason = NO_DISC, foveaReason = NO_FOVEA } = scene.landmarks;
  if (!disc) return discReason;
  if (!fovea) return foveaReason;
  const arcades = findArcades(courses, disc, fovea);
  if (!arcades) return 'The two temporal arcades were not found.';
  const label = formatQuantity({ value: arcades.angle, unit: '°' });
  return {
    value: arcades.angle,
    evidence: {
      lines: arcades.ends.map((end) => ({ points: drawnLine([disc, end], scene.stretch) })),
      points: [{ ...fromSquare(disc, scene.stretch), label }],
    },
  };
}

function counted(points: Point[], { stretch }: Scene): Outcome {
  return { value: points.length, evidence: { points: points.map((point) => fromSquare(point, stretch)) } };
}

function ends(scene: Scene, { graph, courses }: ClassVessels): Outcome {
  const { disc } = scene.landmarks;
  const tips = courses.flatMap(({ stations, from, to, isLeftOut }) =>
    [stations[0], stations[stations.length - 1]].filter(
      (_, i) => !isLeftOut && graph.nodes[i === 0 ? from : to].segments.length === 1,
    ),
  );
  return counted(
    tips.filter((tip) => !disc || distance(tip, disc) >= disc.radius),
    scene,
  );
}

function origins(scene: Scene, { courses }: ClassVessels): Outcome {
  const { disc, discReason = NO_DISC } = scene.landmarks;
  if (!disc) return discReason;
  const isOutside = (point: Point): boolean => distance(point, disc) >= disc.radius;
  const leaving = courses.filter(
    ({ stations, isLeftOut }) => !isLeftOut && isOutside(stations[0]) !== isOutside(stations[stations.length - 1]),
  );
  return counted(
    leaving.flatMap(({ stations }) => stations.find((at) => isOutside(at) !== isOutside(stations[0])) ?? []),
    scene,
  );
}

export function measureLandmarks(scene: Scene): Measurement[] {
  const { disc, fovea, discReason = NO_DISC, foveaReason = NO_FOVEA } = scene.landmarks;
  const { source, micronsPerPixel } = scene.scale;
  const outlines = disc
    ? outlineOf({ centre: disc, inner: 0, outer: disc.radius, sides: [] }, 0).map((line) =>
        drawnLine(line, scene.stretch),
      )
    : [];
  // A scale taken from the disc would only give back the size that it assumed.
  const ofDisc = (definition: Definition, value: (radius: number) => number): Measurement =>
    measurementOf(
      definition,
      disc ? { value: value(disc.radius), evidence: { outlines } } : discReason,
      source === 'disc' ? undefined : micronsPerPixel,
    );
  const span = (per: number): Outcome => {
    if (!disc) return discReason;
    if (!fovea) return foveaReason;
    return {
      value: distance(disc, fovea) / per,
      evidence: { lines: [{ points: drawnLine([disc, fovea], scene.stretch) }] },
    };
  };
  return [
    ofDisc(
      {
        name: 'disc_diameter',
        label: 'Disc diameter',
        explanation: "The diameter of a circle of the disc's area.",
        dimension: 'length',
        isHeadline: true,
      },
      (radius) => 2 * radius,
    ),
    ofDisc(
      { name: 'disc_area', label: 'Disc area', explanation: 'The area of the optic disc.', dimension: 'area' },
      (radius) => Math.PI * radius ** 2,
    ),
    measurementOf(
      {
        name: 'disc_fovea_distance',
        label: 'Disc to fovea',
        explanation: 'From the centre of the disc to the fovea.',
        dimension: 'length',
        isHeadline: true,
      },
      span(1),
      micronsPerPixel,
    ),
    measurementOf(
      {
        name: 'disc_fovea_ratio',
        label: 'Disc to fovea, in disc diameters',
        explanation: 'The distance from disc to fovea over the diameter of the disc. It needs no scale.',
        dimension: 'ratio',
      },
      span(2 * (disc?.radius ?? NaN)),
    ),
  ];
}
