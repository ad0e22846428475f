import type { Landmarks } from '../inference/landmarks.ts';

export interface EyeSide {
  /** From the landmarks alone. */
  inferred?: 'L' | 'R';
  tagged?: 'L' | 'R';
  /** Present when the two differ. */
  disagreement?: string;
}

export const SIDE_NAMES = { L: 'left', R: 'right' } as const;

/** The disc is nasal to the fovea, so it lies to the left in an upright photograph of a left eye. */
export function inferSide({ disc, fovea }: Landmarks, tagged?: 'L' | 'R'): EyeSide {
  if (!disc || !fovea || Math.abs(fovea.x - disc.x) <= Math.abs(fovea.y - disc.y)) return { tagged };
  const inferred = disc.x < fovea.x ? 'L' : 'R';
  if (!tagged || tagged === inferred) return { inferred, tagged };
  const disagreement = `The file says ${SIDE_NAMES[tagged]} eye, but the disc and fovea lie as in a ${SIDE_NAMES[inferred]} eye. The tag may be wrong, or the picture mirrored.`;
  return { inferred, tagged, disagreement };
}
