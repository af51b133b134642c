// The names that can be tapped into a formula.

import { signalInput } from "../forms/inputs";
import type { Json } from "../kit/json";
import { t } from "../kit/language";
import type { Draft, Item } from "./draft";
import { keyOf, mention, mentionAt } from "./mentions";

/** A formula of the sheet reads stats alone, and a roll has no total yet. */
export type Use = "sheet" | "roll" | "when" | "change";

const MOST = 40;
/** It stands for all the opponent's names until it is tapped. */
const OF_THE_OPPONENT = t("adversaire.", "opponent.");

export function namesFor(draft: Draft, use: Use, owner: Json) {
  const named = (items: Item[]): string[] =>
    items.filter(({ id, known }) => id !== owner.id && known).map(({ known }) => known);
  const [stats, gauges] = [named(draft.stats), named(draft.gauges)];
  if (use === "sheet") return stats.map((name) => mention(name));
  const sheet = (before: string) => [
    ...[...gauges, ...stats].map((name) => mention(name, before)),
    ...gauges.map((name) => mention(name, before, ".max")),
  ];
  const own = new Set([...stats, ...gauges].map(keyOf));
  /** A sheet's own name comes before a French spelling. */
  const word = (fr: string, en: string) => `@${own.has(keyOf(fr)) ? en : t(fr, en)}`;
  const isRolled = use !== "roll";
  return [
    ...(isRolled ? ["@total"] : []),
    ...(use === "when" ? ["<=", ">="] : []),
    word("carac", "stat"),
    word("modificateur", "modifier"),
    word("difficulté", "difficulty"),
    ...(isRolled ? [word("dés", "dice")] : []),
    ...sheet(""),
    `@${OF_THE_OPPONENT}`,
    ...sheet(OF_THE_OPPONENT),
  ];
}

const continues = (name: string, begun: string) => name.startsWith("@") && keyOf(name).startsWith(keyOf(begun));
const isTheirs = (name: string) => keyOf(name).startsWith(OF_THE_OPPONENT);
const isOffered = (name: string) => !isTheirs(name) || name === `@${OF_THE_OPPONENT}`;

type Props = { input: { current: HTMLInputElement | null }; text: string; caret: number; names: string[] };

/** They narrow down as a name is typed. Tab reaches the first alone. */
export function Suggestions({ input, text, caret, names }: Props) {
  const { begun } = mentionAt(text, caret);
  const matching = names.filter((name) => continues(name, begun) && isOffered(name) !== isTheirs(begun));
  const completes = begun && matching.length && !matching.some((name) => keyOf(name) === keyOf(begun));
  const offered = (completes ? matching : names.filter(isOffered)).slice(0, MOST);
  if (!offered.length) return null;
  return (
    <div
      // Another key makes a new row, which is not scrolled.
      key={completes ? begun : ""}
      class="suggestions"
      role="group"
      aria-label={t("Noms à insérer", "Names to insert")}
    >
      {offered.map((name, rank) => (
        <button
          type="button"
          class="step"
          tabIndex={rank ? -1 : 0}
          // Tapping a name must not close a phone's keyboard.
          onMouseDown={(event) => event.preventDefault()}
          onClick={() => insert(input.current!, name)}
        >
          {name}
        </button>
      ))}
    </div>
  );
}

function insert(input: HTMLInputElement, name: string) {
  const [start, caret] = [input.selectionStart ?? 0, input.selectionEnd ?? 0];
  const { begun, end } = mentionAt(input.value, caret);
  const from = start < caret ? start : end - (continues(name, begun) ? begun.length : 0);
  const space = /[^\s(+\-*/]$/.test(input.value.slice(0, from)) ? " " : "";
  input.setRangeText(space + name + (name.startsWith("@") ? "" : " "), from, end, "end");
  input.focus();
  signalInput(input);
}
