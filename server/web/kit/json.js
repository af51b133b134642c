// Plain data: merge patches (RFC 7396) and dotted paths.

/** @param {unknown} value @returns {value is Json} */
export const isMap = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

/** @param {unknown} a @param {unknown} b */
export const equal = (a, b) => JSON.stringify(a) === JSON.stringify(b);

/** @param {any} data @param {string[]} steps @returns {any} */
export const dig = (data, steps) =>
  steps.reduce((at, step) => (at && typeof at === "object" && Object.hasOwn(at, step) ? at[step] : undefined), data);

/** @param {any} target @param {any} patch @returns {any} */
export function merge(target, patch) {
  if (!isMap(patch)) return patch;
  const merged = new Map(Object.entries(isMap(target) ? target : {}));
  for (const [key, value] of Object.entries(patch)) {
    if (value === null) merged.delete(key);
    else merged.set(key, merge(merged.get(key), value));
  }
  return Object.fromEntries(merged);
}

/** The merge patch from one map to another. @param {Json} before @param {Json} after @returns {Json} */
export function diff(before, after) {
  const changed = Object.keys({ ...before, ...after }).filter((key) => !equal(before[key], after[key]));
  return Object.fromEntries(
    changed.map((key) => {
      const [old, fresh] = [before[key], after[key]];
      return [key, isMap(old) && isMap(fresh) ? diff(old, fresh) : (fresh ?? null)];
    }),
  );
}

/** What `data` holds wherever `patch` touches it. @param {Json} data @param {Json} patch @returns {Json} */
export function touched(data, patch) {
  return Object.fromEntries(
    Object.entries(patch).map(([key, value]) => [
      key,
      isMap(value) && isMap(data[key]) ? touched(data[key], value) : (data[key] ?? null),
    ]),
  );
}

/** The path of every value that is not a map. @param {Json} data @returns {string[][]} */
export function leaves(data) {
  return Object.entries(data).flatMap(([key, value]) =>
    isMap(value) ? leaves(value).map((steps) => [key, ...steps]) : [[key]],
  );
}

/**
 * Data is replaced rather than changed, so what is worked out from it holds for as long as it lives.
 * @template {object} Data
 * @template Result
 * @param {(data: Data) => Result} work
 * @returns {(data: Data) => Result}
 */
export function remembering(work) {
  const results = new WeakMap();
  return (data) => (results.has(data) ? results : results.set(data, work(data))).get(data);
}
