import { classEntries, type VesselClass } from '../image/classes.ts';
import { stretchesOf } from '../image/geometry.ts';
import { distance } from '../image/image.ts';
import { countPixels, isClearOfEdges, isInSector } from '../image/sector.ts';
import { fromSquare } from '../image/square-pixels.ts';
import { NO_DISC } from '../inference/landmarks.ts';
import { median, sum } from '../statistics.ts';
import type { Bifurcation } from './bifurcations.ts';
import { formatQuantity } from './format.ts';
import { joinFlags, measurementOf, type Definition, type Measurement, type Outcome } from './measurement.ts';
import { partOf, type Part } from './part.ts';
import { HALVES, isEtdrsSubfield, REGIONS, type Region } from './regions.ts';
import { drawnLine } from './scale.ts';
import { NO_FIELD, type ClassVessels, type PlacedRegion, type Scene } from './scene.ts';
import type { Bends } from './tortuosity.ts';

export const CLASS_LABELS: Record<VesselClass, string> = { artery: 'Artery', vein: 'Vein', vessel: 'Vessel' };

/** One class of vessels in one region. */
interface Contents {
  scene: Scene;
  parts: Part[];
  bifurcations: Bifurcation[];
}

interface Kind extends Definition {
  regions: readonly Region[];
  take(contents: Contents): Outcome;
}

const ZONES = ['whole', 'zone_b', 'zone_c'] as const;
const SECTORS = REGIONS.filter((region) => !isEtdrsSubfield(region));
const TOO_SHORT = 'No vessel there is long enough to measure.';

/** Beyond this arc over chord, a stretch is nearly always two vessels that the mask joins at their tips. */
const DOUBLES_BACK = 2;
const FLAG_LEFT_OUT = 0.05;

const bendsIn = (parts: Part[]): Bends[] => parts.map(({ bends }) => bends).filter((bends) => bends !== undefined);

function fromBends(combine: (bends: Bends[]) => number): Kind['take'] {
  return ({ parts }) => {
    const all = bendsIn(parts);
    const kept = parts.filter(({ bends }) => bends && bends.arcOverChord <= DOUBLES_BACK);
    const bends = bendsIn(kept);
    if (all.length === 0) return TOO_SHORT;
    const leftOut = 1 - total(bends, 'length') / total(all, 'length');
    const note = `${Math.round(100 * leftOut)}% of the length doubles back on itself and is left out.`;
    if (bends.length === 0) return note;
    return {
      value: combine(bends),
      flag: leftOut > FLAG_LEFT_OUT ? note : undefined,
      evidence: { lines: kept.map(({ line }) => line) },
    };
  };
}

function fromWidths(combine: (widths: number[], lengths: number[]) => number): Kind['take'] {
  return ({ parts }) => {
    const wide = parts.filter(({ line }) => line.width !== undefined);
    if (wide.length === 0) return TOO_SHORT;
    const lines = wide.map(({ line }) => line);
    const value = combine(
      lines.map(({ width = NaN }) => width),
      wide.map((part) => part.measuredLength),
    );
    return { value, evidence: { lines } };
  };
}

const total = (bends: Bends[], key: keyof Bends): number => sum(bends.map((bend) => bend[key]));

function byLength(key: keyof Bends): Kind['take'] {
  return fromBends((bends) => sum(bends.map((bend) => bend[key] * bend.length)) / total(bends, 'length'));
}

const KINDS: Kind[] = [
  {
    name: 'tortuosity',
    label: 'tortuosity',
    explanation: 'Arc over chord between junctions, averaged by length. A straight vessel has 1.',
    dimension: 'ratio',
    regions: SECTORS,
    isHeadline: true,
    take: byLength('arcOverChord'),
  },
  {
    name: 'median_tortuosity',
    label: 'median tortuosity',
    explanation: 'The median of arc over chord between junctions.',
    dimension: 'ratio',
    regions: ['whole'],
    take: fromBends((bends) => median(bends.map(({ arcOverChord }) => arcOverChord))),
  },
  {
    name: 'tortuosity_index',
    label: 'tortuosity index',
    explanation: 'The sum of all arcs over the sum of all chords.',
    dimension: 'ratio',
    regions: ['whole'],
    take: fromBends((bends) => total(bends, 'length') / total(bends, 'chord')),
  },
  {
    name: 'curvature',
    label: 'mean curvature',
    explanation: "Hart's mean absolute curvature: how far a vessel turns over a unit of its length.",
    dimension: 'perLength',
    regions: ZONES,
    take: byLength('curvature'),
  },
  {
    name: 'squared_curvature',
    label: 'mean squared curvature',
    explanation: "Hart's mean squared curvature, in which sharp bends weigh most.",
    dimension: 'perArea',
    regions: ZONES,
    take: byLength('squaredCurvature'),
  },
  {
    name: 'tortuosity_density',
    label: 'tortuosity density',
    explanation: "Grisan's measure, which grows with the number of bends and with their depth.",
    dimension: 'perLength',
    regions: ZONES,
    take: byLength('density'),
  },
  {
    name: 'inflections',
    label: 'inflections',
    explanation: 'How often a vessel stops turning one way and turns the other.',
    dimension: 'count',
    regions: ['whole'],
    take: fromBends((bends) => total(bends, 'inflections')),
  },
  {
    name: 'width',
    label: 'width',
    explanation: 'Width across the axis, away from junctions and crossings, averaged by length.',
    dimension: 'width',
    regions: SECTORS,
    take: fromWidths((widths, lengths) => sum(widths.map((width, i) => width * lengths[i])) / sum(lengths)),
  },
  {
    name: 'median_width',
    label: 'median width',
    explanation: 'The median width of the stretches between junctions.',
    dimension: 'width',
    regions: ['whole'],
    take: fromWidths(median),
  },
  {
    name: 'length',
    label: 'length',
    explanation: 'The length of all axes outside the disc.',
    dimension: 'length',
    regions: [...ZONES, ...HALVES],
    take: ({ parts }) => ({
      value: sum(parts.map(({ length }) => length)),
      evidence: { lines: parts.map(({ line }) => line) },
    }),
  },
  {
    name: 'bifurcations',
    label: 'bifurcations',
    explanation: 'The number of junctions outside the disc.',
    dimension: 'count',
    regions: [...ZONES, ...HALVES],
    take: ({ bifurcations, scene }) => ({
      value: bifurcations.length,
      evidence: { points: bifurcations.map((point) => fromSquare(point, scene.stretch)) },
    }),
  },
  {
    name: 'bifurcation_angle',
    label: 'bifurcation angle',
    explanation: 'The median angle between the two branches that lead away from the disc.',
    dimension: 'angle',
    regions: ['whole', 'zone_c', 'superior', 'inferior'],
    take: ({ bifurcations, scene }) => {
      if (!scene.landmarks.disc) return scene.landmarks.discReason ?? NO_DISC;
      const forks = bifurcations.filter(({ angle }) => angle !== undefined);
      if (forks.length === 0) return 'No junction there has two branches long enough to measure.';
      const lines = forks.flatMap(({ arms }) => arms.map((arm) => ({ points: drawnLine(arm, scene.stretch) })));
      const points = forks.map((fork) => ({
        ...fromSquare(fork, scene.stretch),
        label: formatQuantity({ value: fork.angle, unit: '°' }),
      }));
      return { value: median(forks.map(({ angle = NaN }) => angle)), evidence: { lines, points } };
    },
  },
];

/** What is taken along the vessels' axes, for each class and region. */
export function measureAxes(scene: Scene): Measurement[] {
  return classEntries(scene.trees).flatMap(([vesselClass, tree]) => {
    const partsIn = partFinder(scene, tree);
    return SECTORS.flatMap((region) => {
      const place = scene.places[region];
      const contents =
        typeof place === 'string'
          ? place
          : {
              scene,
              parts: partsIn(place),
              bifurcations: tree.bifurcations.filter((at) => isInSector(place.sector, at)),
            };
      return KINDS.filter(({ regions }) => regions.includes(region)).map((kind) =>
        measurementOf(
          { ...ofClass(kind, vesselClass), region },
          typeof contents === 'string' ? contents : inPlace(kind.take(contents), place),
          scene.scale.micronsPerPixel,
        ),
      );
    });
  });
}

export function measureDensities(scene: Scene): Measurement[] {
  const isOnlyClass = !scene.trees.artery;
  return classEntries(scene.runs).flatMap(([vesselClass, runs]) =>
    REGIONS.map((region) => {
      const place = scene.hasField ? scene.places[region] : NO_FIELD;
      const definition: Definition = {
        name: 'density',
        label: 'density',
        explanation: 'The share of the visible retina that these vessels cover.',
        dimension: 'percent',
        region,
        isHeadline: vesselClass !== 'vessel' || isOnlyClass,
      };
      const outcome =
        typeof place === 'string'
          ? place
          : inPlace({ value: (100 * countPixels(place.sector, scene.field, scene.stretch, runs)) / place.area }, place);
      return measurementOf(ofClass(definition, vesselClass), outcome);
    }),
  );
}

export function ofClass(definition: Definition, vesselClass: VesselClass): Definition {
  const { name, label } = definition;
  return { ...definition, vesselClass, name: `${vesselClass}_${name}`, label: `${CLASS_LABELS[vesselClass]} ${label}` };
}

function inPlace(outcome: Outcome, place: PlacedRegion | string): Outcome {
  if (typeof outcome === 'string' || typeof place === 'string') return outcome;
  return {
    ...outcome,
    flag: joinFlags(outcome.flag, place.flag),
    evidence: { ...outcome.evidence, outlines: place.outlines },
  };
}

/** Most segments lie wholly inside or outside a region, so each is measured once and shared. */
function partFinder(
  { landmarks: { disc }, stretch }: Scene,
  { courses }: ClassVessels,
): (place: PlacedRegion) => Part[] {
  const wholes = courses
    .filter(({ isLeftOut }) => !isLeftOut)
    .flatMap(({ stations }) => stretchesOf(stations, (at) => !disc || distance(at, disc) >= disc.radius))
    .map((stations) => partOf(stations, stretch));
  return ({ sector }) =>
    wholes.flatMap((part) => {
      if (isClearOfEdges(sector, part.bounds)) return isInSector(sector, part.bounds) ? part : [];
      return stretchesOf(part.stations, (at) => isInSector(sector, at)).map((inside) => partOf(inside, stretch));
    });
}
