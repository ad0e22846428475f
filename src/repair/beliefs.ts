/** The cost of each way to label a few yes-or-no variables. Bit i of the index is variable i's label. */
export interface Factor {
  variables: number[];
  costs: Float32Array;
}

const SWEEPS = 12;

/**
 * Min-sum belief propagation, which converges to the best labelling on a tree and comes near it with loops.
 * @param leanings For each variable, how much more "no" costs than "yes".
 * @returns The same, with all factors weighed in.
 */
export function propagateBeliefs(leanings: ArrayLike<number>, factors: Factor[]): Float64Array {
  const beliefs = Float64Array.from(leanings);
  const messages = factors.map(({ variables }) => variables.map(() => 0));
  const update = (factor: number): void => {
    const { variables, costs } = factors[factor];
    const sent = messages[factor];
    const count = variables.length;
    for (let i = 0; i < count; i++) {
      beliefs[variables[i]] -= sent[i];
    }
    for (let i = 0; i < count; i++) {
      let no = Infinity;
      let yes = Infinity;
      for (let labels = 0; labels < costs.length; labels++) {
        let cost = costs[labels];
        for (let j = 0; j < count; j++) if (j !== i && (labels >> j) & 1) cost -= beliefs[variables[j]];
        if ((labels >> i) & 1) yes = Math.min(yes, cost);
        else no = Math.min(no, cost);
      }
      sent[i] = no - yes;
    }
    for (let i = 0; i < count; i++) beliefs[variables[i]] += sent[i];
  };
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    for (let i = 0; i < factors.length; i++) update(sweep % 2 === 0 ? i : factors.length - 1 - i);
  }
  return beliefs;
}
