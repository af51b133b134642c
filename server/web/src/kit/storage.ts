// What the browser remembers. Where storage is refused, it lasts as long as the page.
// A component that reads a key is drawn again when that key is set, here or in another tab.

import { type Signal, signal } from "@preact/signals";

const PREFIX = "greffier.";

function shelf(area: () => Storage) {
  const fallback = new Map<string, unknown>();
  const forgotten = new Set<string>();
  const writes = new Map<string, Signal<number>>();
  const writesOf = (key: string) => writes.get(key) ?? writes.set(key, signal(0)).get(key)!;
  const notify = (key: string) => (writesOf(key).value = writesOf(key).peek() + 1);
  addEventListener("storage", ({ key }) => (key ? notify(key.slice(PREFIX.length)) : [...writes.keys()].map(notify)));
  return {
    get(key: string): any {
      void writesOf(key).value;
      try {
        return JSON.parse(area().getItem(PREFIX + key) ?? "null") ?? fallback.get(key);
      } catch {
        return fallback.get(key);
      }
    },
    /** `undefined` forgets it. Says whether it will last. */
    set(key: string, value: unknown): boolean {
      if ([...forgotten].some((id) => key.includes(id))) value = undefined;
      try {
        if (value === undefined) area().removeItem(PREFIX + key);
        else area().setItem(PREFIX + key, JSON.stringify(value));
        fallback.delete(key);
        return true;
      } catch {
        fallback.set(key, value);
        return false;
      } finally {
        notify(key);
      }
    },
    /** Every key that holds this id. Work that is still under way in this page cannot set one again. */
    forget(id: string) {
      forgotten.add(id);
      for (const key of [...fallback.keys(), ...keysOf(area)]) if (key.includes(id)) this.set(key, undefined);
    },
  };
}

function keysOf(area: () => Storage) {
  try {
    return Object.keys(area()).flatMap((key) => (key.startsWith(PREFIX) ? key.slice(PREFIX.length) : []));
  } catch {
    return [];
  }
}

export const device = shelf(() => localStorage);
export const tab = shelf(() => sessionStorage);
