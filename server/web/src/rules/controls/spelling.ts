// How names and comparisons are spelt, so that they can be picked. What a formula means is for the server to say.

import { fold } from "../../kit/language";

const WORD = "[\\p{L}\\p{M}\\d_]";
const BEGUN = new RegExp(`@(?:${WORD}|\\.)*$`, "u");
const AFTER_A_NAME = new RegExp(`(?!${WORD}|\\.)`, "u");
const ONE_NAME = new RegExp(`^@(?:\\{[^{}]+\\}|(?:${WORD}|\\.)+)$`, "u");

/** Two names with one key are the same to a formula. */
export const keyOf = (name: string) => fold(name).replace(/[^\p{L}\d.]/gu, "");

export const isOneName = (text: string) => ONE_NAME.test(text.trim());

/** The name that the caret is in, if any, and where it ends. */
export function nameAt(text: string, caret: number) {
  const end = BEGUN.test(text.slice(0, caret)) ? caret + text.slice(caret).search(AFTER_A_NAME) : caret;
  return { begun: text.slice(0, end).match(BEGUN)?.[0] ?? "", end };
}

/** `joint` ties it to the clause before. */
export type Clause = { joint: "and" | "or"; left: string; sign: string; right: string };

/** The pieces of a text and its separators, in turn. Nothing within brackets is a separator. */
function split(text: string, separator: RegExp) {
  let depth = 0;
  const masked = text.replace(/[^]/g, (letter) => {
    depth += Number("({".includes(letter)) - Number(")}".includes(letter));
    return depth > 0 ? "_" : letter;
  });
  let end = 0;
  return masked.split(separator).map((piece) => text.slice(end, (end += piece.length)).trim());
}

/** None if the condition is more than a row of plain comparisons: it is then typed. */
export function clausesOf(condition: string): Clause[] | undefined {
  const [pieces, clauses] = [condition.trim() ? split(condition, /(\s(?:and|or|et|ou)\s)/i) : [], [] as Clause[]];
  for (let rank = 0; rank < pieces.length; rank += 2) {
    const [left, sign, right, ...more] = split(pieces[rank], /(<=|>=|!=|<|>|=)/);
    if (!sign || more.length) return undefined;
    clauses.push({ joint: /^o/i.test(pieces[rank - 1] ?? "") ? "or" : "and", left, sign, right });
  }
  return clauses;
}

/** A formula that holds a comparison of its own, as `5d6cs>=5` does, goes in brackets. */
const side = (text: string) => (split(text, /([<>=])/).length > 1 ? `(${text.trim()})` : text.trim());

export const conditionOf = (clauses: Clause[]) =>
  clauses
    .map(({ joint, left, sign, right }, rank) => `${rank ? `${joint} ` : ""}${side(left)} ${sign} ${side(right)}`)
    .join(" ")
    .trim();
