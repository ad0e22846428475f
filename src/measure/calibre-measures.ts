import { isInSector } from '../image/sector.ts';
import { hubbard, knudtson, type ArteryOrVein } from './equivalents.ts';
import { formatWidth } from './format.ts';
import {
  joinFlags,
  measurementOf,
  type Definition,
  type Evidence,
  type Measurement,
  type Outcome,
} from './measurement.ts';
import { HALVES, type Region } from './regions.ts';
import { drawnLine } from './scale.ts';
import type { Scene } from './scene.ts';
import { findTrunks, type Trunk } from './trunks.ts';

const NAMES = { artery: ['crae', 'arteries'], vein: ['crve', 'veins'] };

interface Selection {
  widths: number[];
  flag?: string;
  evidence: Partial<Evidence>;
}

/** CRAE, CRVE and AVR in zone B, in zone C, and in each half of zone B. */
export function measureCalibres(scene: Scene): Measurement[] {
  const { micronsPerPixel } = scene.scale;
  const inZoneB = { artery: trunksIn(scene, 'zone_b', 'artery'), vein: trunksIn(scene, 'zone_b', 'vein') };

  return (['zone_b', 'zone_c', ...HALVES] as const).flatMap((region) => {
    const isHalf = !region.startsWith('zone');
    const which = isHalf ? 'three widest' : 'six widest';
    const where = region === 'zone_c' ? 'zone C' : isHalf ? 'this half of zone B' : 'zone B';
    const measured = (definition: Definition, outcome: Outcome): Measurement =>
      measurementOf({ ...definition, region, usualRegion: 'zone_b' }, outcome, micronsPerPixel);

    const [artery, vein] = (['artery', 'vein'] as const).map((vesselClass) => {
      const [name, plural] = NAMES[vesselClass];
      const label = name.toUpperCase();
      const trunks = region === 'zone_c' ? trunksIn(scene, region, vesselClass) : inZoneB[vesselClass];
      const chosen = select(scene, trunks, region, isHalf ? [2, 3] : [4, 6], plural);
      const from = (value: (widths: number[]) => number): Outcome =>
        typeof chosen === 'string' ? chosen : { ...chosen, value: value(chosen.widths) };
      const explanation = `Central retinal ${vesselClass} equivalent: the ${which} ${plural} in ${where}, combined by Knudtson's formula.`;
      const equivalent = measured(
        { name, label, explanation, vesselClass, dimension: 'width', isHeadline: true },
        from((widths) => knudtson(widths, vesselClass)),
      );
      const count = measured(
        {
          ...{ name: `${name}_vessels`, label: `Vessels in ${label}`, vesselClass, dimension: 'count' },
          explanation: `How many ${plural} ${label} was taken from. Fewer give a lower value.`,
        },
        from((widths) => widths.length),
      );
      const byHubbard = measured(
        {
          ...{ name: `${name}_hubbard`, label: `${label} by Hubbard`, vesselClass, dimension: 'microns' },
          explanation: `The same ${plural}, combined by Hubbard's older formula.`,
        },
        micronsPerPixel
          ? from((widths) =>
              hubbard(
                widths.map((width) => width * micronsPerPixel),
                vesselClass,
              ),
            )
          : "Hubbard's formula needs a scale.",
      );
      return { equivalent, details: isHalf ? [] : [count, byHubbard] };
    });
    const avr = measured(
      {
        ...{ name: 'avr', label: 'AVR', dimension: 'ratio', isHeadline: true },
        explanation: 'Artery-to-vein ratio: CRAE over CRVE. It needs no scale.',
      },
      ratioOf(artery.equivalent, vein.equivalent),
    );
    return [artery.equivalent, vein.equivalent, avr, ...artery.details, ...vein.details];
  });
}

function trunksIn({ trees, places, landmarks }: Scene, zone: Region, name: ArteryOrVein): Trunk[] | string {
  const [tree, place] = [trees[name], places[zone]];
  if (!tree) return 'Arteries cannot be told from veins in this picture.';
  return typeof place === 'string' ? place : findTrunks(tree.courses, place.sector, landmarks.disc?.radius ?? NaN);
}

function select(
  scene: Scene,
  trunks: Trunk[] | string,
  region: Region,
  [fewest, wanted]: number[],
  plural: string,
): Selection | string {
  const [place, zone] = [scene.places[region], scene.places[region === 'zone_c' ? region : 'zone_b']];
  if (typeof trunks === 'string') return trunks;
  if (typeof zone === 'string') return zone;
  if (typeof place === 'string') return place;
  const chosen = trunks
    .filter(({ stations }) => isInSector(place.sector, stations[stations.length >> 1]))
    .slice(0, wanted);
  if (chosen.length < fewest)
    return `Too few ${plural} can be measured there: ${chosen.length}, and ${fewest} are needed.`;
  return {
    widths: chosen.map(({ width }) => width),
    flag: joinFlags(chosen.length < wanted ? `From ${chosen.length} ${plural}, not ${wanted}.` : undefined, zone.flag),
    evidence: {
      lines: chosen.map(({ stations, width }) => ({
        points: drawnLine(stations, scene.stretch),
        width,
        label: formatWidth(width, scene.scale),
      })),
      outlines: [...new Set([...zone.outlines, ...place.outlines])],
    },
  };
}

function ratioOf(artery: Measurement, vein: Measurement): Outcome {
  if (artery.value === undefined || vein.value === undefined) return artery.reason ?? vein.reason ?? '';
  return {
    value: artery.value / vein.value,
    flag: joinFlags(artery.flag, vein.flag),
    evidence: { ...artery.evidence, lines: [...artery.evidence.lines, ...vein.evidence.lines] },
  };
}
