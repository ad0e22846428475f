import type { Mask } from './image.ts';

/** Of the widest place on either side. */
const MOST_WAIST = 0.5;
/** A field's length over its breadth. Half a field, beside a shadow, has 0.5. */
const LEAST_LENGTH = 0.7;

/** Whether lit areas as round as a field lie side by side or above one another, apart or touching. */
export function hasSeveralFields({ width, height, data }: Mask): boolean {
  const breadths = (lines: number, length: number, indexOf: (line: number, step: number) => number): number[] =>
    Array.from({ length: lines }, (_, line) => {
      let longest = 0;
      for (let step = 0, run = 0; step < length; step++) {
        run = data[indexOf(line, step)] ? run + 1 : 0;
        if (run > longest) longest = run;
      }
      return longest;
    });
  return (
    countFields(breadths(width, height, (x, y) => y * width + x)) > 1 ||
    countFields(breadths(height, width, (y, x) => y * width + x)) > 1
  );
}

/** The stretches between waists that are about as long as they are broad. */
function countFields(breadths: number[]): number {
  const widest = Math.max(...breadths);
  let fields = 0;
  for (let at = 0, length = 0, breadth = 0; at <= breadths.length; at++) {
    if (breadths[at] > MOST_WAIST * widest) {
      length++;
      breadth = Math.max(breadth, breadths[at]);
    } else {
      if (length > LEAST_LENGTH * breadth) fields++;
      length = breadth = 0;
    }
  }
  return fields;
}
