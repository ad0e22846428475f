import { classEntries } from '../image/classes.ts';
import type { Landmarks } from '../inference/landmarks.ts';
import type { Quality } from '../quality/quality.ts';
import { measureCalibres } from './calibre-measures.ts';
import { joinFlags, type MeasuredVessel, type Measurement } from './measurement.ts';
import { partOf } from './part.ts';
import { measureLandmarks, measurePatterns } from './pattern-measures.ts';
import { measureAxes, measureDensities } from './regional-measures.ts';
import { guidesOf, type Guides } from './regions.ts';
import type { Scale } from './scale.ts';
import { sceneOf, type Scene, type SceneInput } from './scene.ts';
import { inferSide, type EyeSide } from './side.ts';

export interface MeasureInput extends SceneInput {
  /** The header's ImageLaterality. */
  taggedSide?: 'L' | 'R';
  /** A picture that is not gradable gets no values, only the reason. */
  quality?: Quality;
  /** Gives the values of such a picture all the same, each with a flag. */
  measureAnyway?: boolean;
  areLandmarksMoved?: boolean;
}

/** Plain data, in photograph pixels. */
export interface Measurements {
  measurements: Measurement[];
  vessels: MeasuredVessel[];
  scale: Scale;
  landmarks: Landmarks;
  areLandmarksMoved?: boolean;
  side: EyeSide;
  guides: Guides;
  quality?: Quality;
}

export function measureVessels(input: MeasureInput): Measurements {
  const { landmarks, quality, taggedSide, measureAnyway, areLandmarksMoved } = input;
  const scene = sceneOf({ isWideField: quality?.isWideField, ...input });
  const all = [measureCalibres, measureAxes, measureDensities, measurePatterns, measureLandmarks].flatMap((measure) =>
    measure(scene),
  );
  const objection = quality && !quality.isGradable ? `Not gradable. ${quality.reasons.join(' ')}` : undefined;
  return {
    measurements: objection ? all.map((one) => (measureAnyway ? flagged : withheld)(one, objection)) : all,
    vessels: objection && !measureAnyway ? [] : vesselsOf(scene),
    scale: scene.scale,
    landmarks,
    areLandmarksMoved,
    // On a photograph that is not gradable, the network's disc and fovea may be each other.
    side: inferSide(objection && !areLandmarksMoved ? {} : landmarks, taggedSide),
    guides: guidesOf(landmarks, scene.scale),
    quality,
  };
}

function flagged(measurement: Measurement, objection: string): Measurement {
  return measurement.value === undefined
    ? measurement
    : { ...measurement, flag: joinFlags(objection, measurement.flag) };
}

function withheld(measurement: Measurement, reason: string): Measurement {
  const physical = measurement.physical && { ...measurement.physical, value: undefined };
  const evidence = { lines: [], points: [], outlines: [] };
  return { ...measurement, value: undefined, flag: undefined, physical, reason, evidence };
}

function vesselsOf(scene: Scene): MeasuredVessel[] {
  return classEntries(scene.trees).flatMap(([vesselClass, { courses }]) =>
    courses.map(({ stations, isLeftOut }) => {
      const { line, length, bends } = partOf(stations, scene.stretch);
      return { vesselClass, ...line, length, tortuosity: bends?.arcOverChord, isLeftOut };
    }),
  );
}
