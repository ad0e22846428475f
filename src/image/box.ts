import { areaOfSpans, emptySpans, type Spans } from './hull.ts';
import type { Size } from './image.ts';

/** In pixels. `right` and `bottom` lie just outside it. */
export interface Box {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

export function spansOf(size: Size, box: Box): Spans {
  const spans = emptySpans(size);
  spans.left.fill(box.left, box.top, box.bottom);
  spans.right.fill(box.right, box.top, box.bottom);
  return spans;
}

export function boundsOf({ left, right }: Spans): Box {
  return {
    left: left.reduce((least, from, y) => (right[y] > 0 ? Math.min(least, from) : least), Infinity),
    top: right.findIndex((to) => to > 0),
    right: right.reduce((most, to) => Math.max(most, to)),
    bottom: right.findLastIndex((to) => to > 0) + 1,
  };
}

export function isRectangle(spans: Spans): boolean {
  const { left, top, right, bottom } = boundsOf(spans);
  return areaOfSpans(spans) > 0.98 * (right - left) * (bottom - top);
}
