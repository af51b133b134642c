// Plain data: merge patches (RFC 7396) and dotted paths.

export type Json = Record<string, any>;

export const isMap = (value: unknown): value is Json =>
  typeof value === "object" && value !== null && !Array.isArray(value);

export const equal = (a: unknown, b: unknown) => JSON.stringify(a) === JSON.stringify(b);

export const dig = (data: any, steps: string[]): any =>
  steps.reduce((at, step) => (at && typeof at === "object" && Object.hasOwn(at, step) ? at[step] : undefined), data);

export function merge(target: any, patch: any): any {
  if (!isMap(patch)) return patch;
  const merged = new Map(Object.entries(isMap(target) ? target : {}));
  for (const [key, value] of Object.entries(patch)) {
    if (value === null) merged.delete(key);
    else merged.set(key, merge(merged.get(key), value));
  }
  return Object.fromEntries(merged);
}

/** The merge patch from one map to another. */
export function diff(before: Json, after: Json): Json {
  const changed = Object.keys({ ...before, ...after }).filter((key) => !equal(before[key], after[key]));
  return Object.fromEntries(
    changed.map((key) => {
      const [old, fresh] = [before[key], after[key]];
      return [key, isMap(old) && isMap(fresh) ? diff(old, fresh) : (fresh ?? null)];
    }),
  );
}

/** What `data` holds wherever `patch` touches it. */
export function touched(data: Json, patch: Json): Json {
  return Object.fromEntries(
    Object.entries(patch).map(([key, value]) => [
      key,
      isMap(value) && isMap(data[key]) ? touched(data[key], value) : (data[key] ?? null),
    ]),
  );
}

/** The path of every value that is not a map. */
export function leaves(data: Json): string[][] {
  return Object.entries(data).flatMap(([key, value]) =>
    isMap(value) ? leaves(value).map((steps) => [key, ...steps]) : [[key]],
  );
}
