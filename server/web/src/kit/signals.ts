// Signals that change less often than what they are read from, so that their readers are drawn less often.

import { computed, type ReadonlySignal, signal } from "@preact/signals";

/** A function of a key, whose callers are drawn again only when its answer for that key changes. */
export function keyed<Value>(read: (key: string) => Value): (key: string) => Value {
  const answers = new Map<string, ReadonlySignal<Value>>();
  return (key) => {
    if (!answers.has(key))
      answers.set(
        key,
        computed(() => read(key)),
      );
    return answers.get(key)!.value;
  };
}

/** A list that stays the same list for as long as it holds the same items. */
export function steadyList<Item>(read: () => Item[]): ReadonlySignal<readonly Item[]> {
  let last: Item[] = [];
  return computed(() => {
    const fresh = read();
    if (fresh.length !== last.length || fresh.some((item, index) => item !== last[index])) last = fresh;
    return last;
  });
}

export function media(query: string): ReadonlySignal<boolean> {
  const list = matchMedia(query);
  const matches = signal(list.matches);
  list.addEventListener("change", () => (matches.value = list.matches));
  return matches;
}
