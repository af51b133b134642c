// A rule as the server puts it into words.

import { capitalised, fold, typeset } from "../kit/language";
import type { Part } from "./draft";

/** The lists of a part that are told under it, in the order in which they are played. */
export const INNER = ["inputs", "requires", "cost", "dice", "outcomes", "changes", "effects", "offers"];

/** A formula in the sentence may hold the same word, so the likeliest surroundings are tried first. */
function placeOfName(text: string, name: string) {
  const around = [
    ["“", "”"],
    ["«\u00a0", ""],
    [" ", ":"],
    [" ", "\u00a0:"],
    [": ", ","],
    [", ", " "],
    ["", " "],
  ];
  const found = around.find(([before, after]) => text.includes(before + name + after));
  return found && text.indexOf(found[0] + name + found[1]) + found[0].length;
}

/** Its name stands out, and is not said twice. */
export function Sentence({ name, text: said = "" }: { name?: string; text?: string }) {
  const text = typeset(said);
  if (!name) return <span class="sentence">{text}</span>;
  const own = typeset(name);
  const isHeading = fold(text.slice(0, own.length)) === fold(own) && /^\s?:/.test(text.slice(own.length));
  const start = placeOfName(text, own);
  if (isHeading || start === undefined)
    return (
      <span class="sentence">
        <b class="heading">{name}</b> {capitalised(isHeading ? text.slice(own.length).replace(/^\s?:\s/, "") : text)}
      </span>
    );
  return (
    <span class="sentence">
      {text.slice(0, start)}
      <b>{name}</b>
      {text.slice(start + own.length)}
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
