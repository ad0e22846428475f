/**
 * Keeps the last result for each owner, for as long as the owner lives and the dependencies stay the same objects.
 * Dragging a landmark changes no mask, so most of the work need not be done again.
 */
export function lastResultCache<T>(): (owner: object, dependencies: unknown[], compute: () => T) => T {
  const known = new WeakMap<object, { dependencies: unknown[]; result: T }>();
  return (owner, dependencies, compute) => {
    const last = known.get(owner);
    if (last?.dependencies.every((dependency, i) => dependency === dependencies[i])) return last.result;
    const result = compute();
    known.set(owner, { dependencies, result });
    return result;
  };
}
