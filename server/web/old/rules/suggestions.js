// The names that can be tapped into a formula.

import { h } from "../kit/dom.js";
import { t } from "../../src/kit/language";
import { keyOf, mention, mentionAt } from "./mentions.js";

/** @import { Draft } from "./draft.js" */
/** @typedef {"sheet" | "roll" | "when" | "change"} Use A formula of the sheet reads stats alone, and a roll has no total yet. */

const MOST = 40;
/** It stands for all the opponent's names until it is tapped. */
const OF_THE_OPPONENT = t("adversaire.", "opponent.");

/** @param {Draft} draft @param {Use} use @param {Json} owner */
export function namesFor(draft, use, owner) {
  /** @param {Json[]} list @returns {string[]} */
  const named = (list) => list.filter((each) => each !== owner && each.known).map((each) => each.known);
  const [stats, gauges] = [named(draft.stats), named(draft.gauges)];
  if (use === "sheet") return stats.map((name) => mention(name));
  /** @param {string} before */
  const sheet = (before) => [
    ...[...gauges, ...stats].map((name) => mention(name, before)),
    ...gauges.map((name) => mention(name, before, ".max")),
  ];
  const own = new Set([...stats, ...gauges].map(keyOf));
  /** A sheet's own name comes before a French spelling. @param {string} fr @param {string} en */
  const word = (fr, en) => `@${own.has(keyOf(fr)) ? en : t(fr, en)}`;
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

/** @param {string} name @param {string} begun */
const continues = (name, begun) => name.startsWith("@") && keyOf(name).startsWith(keyOf(begun));

/** They narrow down as a name is typed. Tab reaches the first alone. @param {string} id The input's. @param {string[]} names */
export function suggestions(id, names) {
  const input = () => /** @type {HTMLInputElement | null} */ (document.getElementById(id));
  const { begun } = mentionAt(input()?.value ?? "", input()?.selectionEnd ?? 0);
  const isTheirs = (/** @type {string} */ name) => keyOf(name).startsWith(OF_THE_OPPONENT);
  const isOffered = (/** @type {string} */ name) => !isTheirs(name) || name === `@${OF_THE_OPPONENT}`;
  const matching = names.filter((name) => continues(name, begun) && isOffered(name) !== isTheirs(begun));
  const completes = begun && matching.length && !matching.some((name) => keyOf(name) === keyOf(begun));
  const chips = (completes ? matching : names.filter(isOffered)).slice(0, MOST).map((name, rank) =>
    h(
      "button.step",
      {
        type: "button",
        tabindex: rank ? -1 : 0,
        "data-key": name,
        onclick: () => insert(/** @type {HTMLInputElement} */ (input()), name),
      },
      name,
    ),
  );
  const label = t("Noms à insérer", "Names to insert");
  // Another key makes a new row, which is not scrolled.
  const key = `${id} ${completes ? begun : ""}`;
  return chips.length > 0 && h("div.suggestions", { role: "group", "aria-label": label, "data-key": key }, chips);
}

/** @param {HTMLInputElement} input @param {string} name */
function insert(input, name) {
  const [start, caret] = [input.selectionStart ?? 0, input.selectionEnd ?? 0];
  const { begun, end } = mentionAt(input.value, caret);
  const from = start < caret ? start : end - (continues(name, begun) ? begun.length : 0);
  const space = /[^\s(+\-*/]$/.test(input.value.slice(0, from)) ? " " : "";
  input.setRangeText(space + name + (name.startsWith("@") ? "" : " "), from, end, "end");
  input.focus();
  input.dispatchEvent(new Event("input", { bubbles: true }));
}
