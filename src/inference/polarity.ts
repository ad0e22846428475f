/** Of the plane's side: a little more than half of a large vessel's width. */
const REACH = 1 / 128;
/** Half a level, counted against every place, so that a picture with no lines has no bright ones. */
const FAINTEST = 0.5 / 255;
const DIRECTIONS = [
  [1, 0],
  [0, 1],
  [1, 1],
  [1, -1],
];

/** Of the contrast of all lines in a square plane that is black outside its field, the share in bright ones. */
function brightLineShare(plane: Float32Array, side: number): number {
  const reach = Math.ceil(REACH * side);
  const margin = 4 * reach;
  let [bright, dark] = [0, 0];
  for (let y = margin; y < side - margin; y += reach) {
    for (let at = y * side + margin; at < (y + 1) * side - margin; at += reach) {
      if ([-margin, margin, -margin * side, margin * side].some((offset) => plane[at + offset] === 0)) continue;
      let [ridge, valley] = [0, 0];
      for (const [dx, dy] of DIRECTIONS) {
        const [along, across] = [reach * (dy * side + dx), reach * (dx * side - dy)];
        // A line stands out on both sides and at three places along it, which an edge or a spot does not.
        const steps = [at - along, at, at + along].flatMap((on) => [
          plane[on] - plane[on - across],
          plane[on] - plane[on + across],
        ]);
        ridge = Math.max(ridge, Math.min(...steps));
        valley = Math.max(valley, -Math.max(...steps));
      }
      bright += ridge ** 2;
      dark += valley ** 2 + FAINTEST ** 2;
    }
  }
  return bright / (bright + dark || 1);
}

/** None of 411 fundus photographs reaches this, and about three in four of their negatives do. */
const MOST_BRIGHT_SHARE = 0.7;

/** Dye makes vessels bright, and the networks would trace the background between them. */
export function hasBrightVessels(rgb: Float32Array, side: number): boolean {
  return brightLineShare(rgb.subarray(side ** 2, 2 * side ** 2), side) > MOST_BRIGHT_SHARE;
}
