import { InputError } from '../errors.ts';
import { WIDE_FIELD_DISC } from '../inference/landmarks.ts';
import { evidenceOf, type QualityEvidence, type QualityInput } from './evidence.ts';

export interface QualityCheck {
  id: string;
  label: string;
  value: number;
  /** The least that passes; or the most, where `isUpperLimit`. */
  limit: number;
  isUpperLimit: boolean;
  passes: boolean;
}

export interface Quality {
  isRetina: boolean;
  isGradable: boolean;
  /** Its scale changes from its centre to its rim, so it has no micrometres. */
  isWideField: boolean;
  /** One sentence for each check that failed. */
  reasons: string[];
  /** For a gradable picture: what may still bias its values. */
  cautions: string[];
  checks: QualityCheck[];
  evidence: QualityEvidence;
}

interface Rule extends Pick<QualityCheck, 'id' | 'label' | 'limit'> {
  isUpperLimit?: true;
  /** Undefined where the rule does not apply. */
  value(evidence: QualityEvidence, hasClasses: boolean): number | undefined;
  reason: string;
  /** Failing it fails other checks too, whose reasons would only hide the cause. */
  isRootCause?: true;
  caution?: { limit: number; text: string };
}

const WIDE_FIELD = 'wide_field';
const MIN_VESSEL_LENGTH = 4;
const MIN_CONFIDENCE = 0.12;
const MAX_CLUTTER = 65;

/** docs/quality.md shows what these limits let through. */
const RULES: Rule[] = [
  {
    id: 'colour',
    label: 'Green or blue over red',
    limit: 1.15,
    isUpperLimit: true,
    // A red-free photograph may be tinted green, but then it shows its vessels.
    value: ({ red, green, blue, vesselLength }, hasClasses) =>
      hasClasses || vesselLength < 1.5 * MIN_VESSEL_LENGTH ? Math.max(green, blue) / Math.max(1, red) : undefined,
    reason: "The colours are not a retina's: RGB pixels may be labelled as YBR, or the reverse.",
    isRootCause: true,
  },
  {
    id: WIDE_FIELD,
    label: 'Disc over field, for a wide angle',
    limit: WIDE_FIELD_DISC,
    value: ({ discShare }) => discShare,
    reason: "The field is wide-angle, as in an infant's or an ultra-widefield picture: outside what can be measured.",
    isRootCause: true,
  },
  {
    id: 'narrow_field',
    label: 'Disc over field, for a close-up',
    limit: 0.33,
    isUpperLimit: true,
    value: ({ discShare }) => discShare,
    reason: 'The field is too narrow: it shows little but the disc.',
    isRootCause: true,
  },
  {
    id: 'resolution',
    label: 'Width of the field, in pixels',
    limit: 450,
    value: ({ fieldWidth }) => fieldWidth,
    reason: 'The picture has too few pixels to show how wide a vessel is.',
    isRootCause: true,
  },
  {
    id: 'field',
    label: 'Field of view, as a share of a full circle',
    limit: 0.5,
    value: ({ fieldShare }) => fieldShare,
    reason: 'Too much of the field of view is cropped away.',
  },
  {
    id: 'brightness',
    label: 'Brightness, of 255',
    limit: 35,
    value: ({ red, green, blue }) => Math.max(red, green, blue),
    reason: 'The picture is too dark.',
  },
  {
    id: 'saturation',
    label: 'Overexposed share',
    limit: 0.33,
    isUpperLimit: true,
    value: ({ saturatedShare }) => saturatedShare,
    reason: 'The picture is overexposed.',
    caution: { limit: 0.1, text: 'Part of the picture is overexposed: widths there are unreliable.' },
  },
  {
    id: 'sharpness',
    label: 'Sharpness of vessel walls',
    limit: 0.81,
    value: ({ sharpness }) => sharpness,
    reason: 'The picture is too blurred.',
    caution: { limit: 0.93, text: 'The focus is soft: vessels read wider than they are, and fine ones are missed.' },
  },
  {
    id: 'contrast',
    label: 'Contrast of vessel walls, of 255',
    limit: 2.7,
    value: ({ contrast }) => contrast,
    reason: 'The vessels hardly stand out from their background.',
    caution: { limit: 5.5, text: 'The contrast is low: fine vessels are missed, so density and length read low.' },
  },
  {
    id: 'confidence',
    label: "The network's confidence",
    limit: MIN_CONFIDENCE,
    value: ({ confidence }) => confidence,
    reason: 'The network is unsure of the vessels.',
    caution: { limit: 0.28, text: "The network's confidence is low: check the overlay." },
  },
  {
    id: 'vessels',
    label: 'Vessel length, in widths of the field',
    limit: MIN_VESSEL_LENGTH,
    value: ({ vesselLength }) => vesselLength,
    reason: 'Too few vessels can be seen.',
  },
  {
    id: 'vessels_near_disc',
    label: 'Vessel length in zone B, in disc radii',
    limit: 10,
    value: ({ lengthNearDisc }) => lengthNearDisc,
    reason: 'Too few vessels can be seen around the disc.',
  },
];

export function assessQuality(input: QualityInput): Quality {
  const evidence = evidenceOf(input);
  const applied = RULES.flatMap((rule) => {
    const { id, label, limit, isUpperLimit = false } = rule;
    const value = rule.value(evidence, input.prediction.hasClasses);
    if (value === undefined) return [];
    return [
      {
        rule,
        check: { id, label, value, limit, isUpperLimit, passes: isWithin(value, limit, isUpperLimit) },
      },
    ];
  });
  const failed = applied.filter(({ check }) => !check.passes).map(({ rule }) => rule);
  const isMiscoloured = failed[0]?.id === 'colour';
  const isRetina = showsRetina(evidence, input, isMiscoloured);
  const rootCause = failed.find(({ isRootCause }) => isRootCause);
  const reasons = isRetina ? (rootCause ? [rootCause] : failed).map(({ reason }) => reason) : [NO_RETINA];
  const isGradable = reasons.length === 0;
  const cautions = applied.flatMap(({ rule: { caution }, check }) =>
    isGradable && caution && !isWithin(check.value, caution.limit, check.isUpperLimit) ? [caution.text] : [],
  );
  const isWideField = failed.some(({ id }) => id === WIDE_FIELD);
  return { isRetina, isGradable, isWideField, reasons, cautions, checks: applied.map(({ check }) => check), evidence };
}

function isWithin(value: number, limit: number, isUpperLimit: boolean): boolean {
  return isUpperLimit ? value <= limit : value >= limit;
}

const NO_RETINA =
  'There is no retina in the picture, or none whose vessels can be made out. Ultra-widefield pictures are not read.';

export function requireRetina({ isRetina }: Quality): void {
  if (!isRetina) throw new InputError(NO_RETINA);
}

/**
 * The network finds some "vessels" along any dark edge. Only a retina gives it many that it is sure of.
 * A poor retina differs from other subjects in being smooth, and in having trees or landmarks all the same.
 */
function showsRetina(evidence: QualityEvidence, { landmarks }: QualityInput, isMiscoloured: boolean): boolean {
  const { vesselLength, confidence, clutter, fieldShare, red, green, blue } = evidence;
  const hasLandmark = (landmarks.disc ?? landmarks.fovea) !== undefined;
  if (vesselLength >= 9 && confidence >= 0.38) return true;
  // Read as YBR, a retina turns bright green and loses its vessels, but keeps its aperture.
  if (isMiscoloured && green > 150 && fieldShare < 1.1) return hasLandmark || vesselLength > 0;
  if (clutter > MAX_CLUTTER) return false;
  if (vesselLength >= MIN_VESSEL_LENGTH && confidence >= MIN_CONFIDENCE) return true;
  const isColoured = Math.min(red, green, blue) < 0.85 * Math.max(red, green, blue);
  return isColoured && hasLandmark && vesselLength > 0;
}
