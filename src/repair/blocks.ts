import { findRuns, type Runs } from '../image/components.ts';
import { distance, pointOf, type Mask, type Point, type Size } from '../image/image.ts';

/** A block's side, in the repair's units: about a pixel of the network's. */
const BLOCK_SIDE = 0.625;

/**
 * A photograph in square blocks. A large one has more pixels than the network has opinions,
 * so the repair reads the vessels' course from blocks, and only changes and joins them in pixels.
 */
export class Blocks implements Size {
  private readonly photograph: Size;
  /** In pixels. */
  readonly side: number;
  readonly width: number;
  readonly height: number;

  constructor(photograph: Size, unit: number) {
    this.photograph = photograph;
    this.side = Math.max(1, Math.round(BLOCK_SIDE * unit));
    this.width = Math.ceil(photograph.width / this.side);
    this.height = Math.ceil(photograph.height / this.side);
  }

  /** Visits the stretch of each run that lies in each block. */
  forEachStretch(
    { width, height, rowStart, from, to }: Runs,
    visit: (block: number, pixels: number, run: number) => void,
  ): void {
    const { side } = this;
    for (let y = 0; y < height; y++) {
      const row = ((y / side) | 0) * this.width;
      for (let run = rowStart[y]; run < rowStart[y + 1]; run++) {
        const end = to[run] - y * width;
        for (let x = from[run] - y * width, column = (x / side) | 0; x < end; x = ++column * side) {
          visit(row + column, Math.min(end, (column + 1) * side) - x, run);
        }
      }
    }
  }

  /** How many of a mask's pixels each block holds. */
  count(mask: Mask): Uint16Array {
    const counts = new Uint16Array(this.width * this.height);
    this.forEachStretch(findRuns(mask), (block, pixels) => (counts[block] += pixels));
    return counts;
  }

  /** A mask's pixels in the given blocks. */
  pixelsIn(blocks: number[], { width, height, data }: Mask): Uint32Array {
    const { side } = this;
    const pixels: number[] = [];
    for (const block of blocks) {
      const left = (block % this.width) * side;
      const top = Math.floor(block / this.width) * side;
      const right = Math.min(width, left + side);
      for (let y = top; y < Math.min(height, top + side); y++) {
        for (let pixel = y * width + left; pixel < y * width + right; pixel++) if (data[pixel]) pixels.push(pixel);
      }
    }
    return new Uint32Array(pixels);
  }

  /** The mask's pixel nearest the middle of a block; the middle itself, if the block is a pinhole. */
  pixelIn(block: Point, mask: Mask): Point {
    const middle = this.toPhotograph(block);
    const points = Array.from(this.pixelsIn([block.y * this.width + block.x], mask), (at) => pointOf(at, mask.width));
    points.sort((a, b) => distance(a, middle) - distance(b, middle));
    return points.at(0) ?? { x: Math.floor(middle.x), y: Math.floor(middle.y) };
  }

  /** From a column or row of blocks to the photograph's. */
  toPixel(position: number): number {
    return (position + 0.5) * this.side - 0.5;
  }

  readonly toPhotograph = ({ x, y }: Point): Point => ({
    x: Math.min(this.photograph.width - 1, this.toPixel(x)),
    y: Math.min(this.photograph.height - 1, this.toPixel(y)),
  });

  toBlocks({ x, y }: Point): Point {
    return { x: (x + 0.5) / this.side - 0.5, y: (y + 0.5) / this.side - 0.5 };
  }

  /** A width in pixels, from one in blocks. Blocks that are only partly covered widen a vessel. */
  toWidth(blocks: number): number {
    return Math.max(1, (blocks - 1) * this.side + 1);
  }
}
