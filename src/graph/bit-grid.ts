import type { Runs } from '../image/components.ts';

/** Pixels in a cell. With one more on each side, they still fit a small integer. */
export const CELL = 16;

/** A mask at one bit a pixel, so that a large one stays in the processor's cache. Empty cells surround it. */
export class BitGrid {
  readonly cells: Uint16Array;
  /** Cells in a row. */
  readonly stride: number;
  private readonly width: number;

  constructor({ width, height, from, to }: Omit<Runs, 'rowStart'>) {
    this.width = width;
    this.stride = Math.ceil(width / CELL) + 2;
    this.cells = new Uint16Array(this.stride * (height + 2));
    for (let run = 0; run < from.length; run++) {
      const y = (from[run] / width) | 0;
      const shift = ((y + 1) * this.stride + 1) * CELL - y * width;
      const end = to[run] + shift;
      for (let at = from[run] + shift; at < end; at = (at | (CELL - 1)) + 1) {
        this.cells[at >> 4] |= ((1 << Math.min(CELL, end - at)) - 1) << (at % CELL);
      }
    }
  }

  /** @param at A cell's number times CELL, plus the bit. */
  has(at: number): boolean {
    return ((this.cells[at >> 4] >> (at % CELL)) & 1) === 1;
  }

  /** A cell's bits moved up by one, between the pixel to their left and the one to their right. */
  withNeighbours(cell: number): number {
    const { cells } = this;
    return (cells[cell - 1] >> (CELL - 1)) | (cells[cell] << 1) | ((cells[cell + 1] & 1) << (CELL + 1));
  }

  occupiedCells(): Int32Array {
    const { cells } = this;
    const found: number[] = [];
    for (let cell = 0; cell < cells.length; cell++) if (cells[cell] !== 0) found.push(cell);
    return new Int32Array(found);
  }

  /** The set pixels, as y * width + x, in raster order. */
  pixels(): Int32Array {
    const { cells, stride, width } = this;
    const found: number[] = [];
    for (let cell = 0; cell < cells.length; cell++) {
      for (let left = cells[cell]; left !== 0; left &= left - 1) {
        const y = ((cell / stride) | 0) - 1;
        found.push(y * width + ((cell % stride) - 1) * CELL + 31 - Math.clz32(left & -left));
      }
    }
    return new Int32Array(found);
  }
}
