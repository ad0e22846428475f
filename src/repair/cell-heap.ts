/** A binary heap of cells by their costs. Unlike a general queue it allocates nothing, and holds each cell once. */
export class CellHeap {
  private readonly costs: Float64Array;
  size = 0;
  /** The root is at 1. */
  private readonly cells: Int32Array;
  /** 0 for a cell that is not in the heap. */
  private readonly places: Int32Array;

  constructor(costs: Float64Array) {
    this.costs = costs;
    this.cells = new Int32Array(costs.length + 1);
    this.places = new Int32Array(costs.length);
  }

  clear(): void {
    for (; this.size > 0; this.size--) this.places[this.cells[this.size]] = 0;
  }

  /** Adds a cell, or moves it up after its cost has fallen. */
  raise(cell: number): void {
    const { cells, places, costs } = this;
    let place = places[cell] || ++this.size;
    for (; place > 1 && costs[cell] < costs[cells[place >> 1]]; place >>= 1) {
      places[(cells[place] = cells[place >> 1])] = place;
    }
    places[(cells[place] = cell)] = place;
  }

  takeCheapest(): number {
    const { cells, places, costs } = this;
    const cheapest = cells[1];
    const last = cells[this.size--];
    let place = 1;
    for (let child = 2; child <= this.size; place = child, child *= 2) {
      child += Number(costs[cells[child + 1]] < costs[cells[child]]);
      if (costs[last] <= costs[cells[child]]) break;
      places[(cells[place] = cells[child])] = place;
    }
    places[(cells[place] = last)] = place;
    places[cheapest] = 0;
    return cheapest;
  }
}
