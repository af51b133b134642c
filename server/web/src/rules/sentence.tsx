// A rule as the server puts it into words.

import { capitalised, typeset } from "../kit/language";
import type { Part } from "./draft";

/** The lists of a part that are told under it, in the order in which they are played. */
export const INNER = ["inputs", "requires", "cost", "dice", "outcomes", "changes", "effects", "offers"];

/** Its name stands out, and is not said twice. */
export function Sentence({ name, text = "" }: { name?: string; text?: string }) {
  if (!name) return <span class="sentence">{typeset(text)}</span>;
  const rest = text.startsWith(name) ? text.slice(name.length).match(/^(?:\s?[:.]\s*|$)(.*)/s)?.[1] : undefined;
  return (
    <span class="sentence">
      <b>{name}</b> <span>{capitalised(typeset(rest ?? text))}</span>
    </span>
  );
}

/** What stands for a part that has no sentence: the beginning of a table, the values of a starting item. */
export function glimpseOf(part: Part) {
  if (typeof part.text === "string") return part.text.split("\n", 4).join(" · ").slice(0, 120);
  const values = ["stats", "dice", "choices"].flatMap((key) =>
    Array.isArray(part[key]) ? [] : Object.entries(part[key] ?? {}),
  );
  return values.map(([name, value]) => `${name} ${value}`).join(" · ");
}
