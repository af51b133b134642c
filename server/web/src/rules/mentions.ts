// How a name is written after an @. This is spelling alone: what a formula means is for the server to say.

import { fold } from "../kit/language";

const WORD = "[\\p{L}\\p{M}\\d_]";
const MENTION = new RegExp(`@(?:\\{([^{}]+)\\}|(${WORD}+(?:\\.${WORD}+)*))`, "gu");
const BEGUN = new RegExp(`@(?:${WORD}|\\.)*$`, "u");
const AFTER_A_NAME = new RegExp(`(?!${WORD}|\\.)`, "u");
const PLAIN = new RegExp(`^${WORD}+(?:\\.${WORD}+)*$`, "u");

const OF_THE_OPPONENT = ["opponent.", "adversaire."];
const OF_A_TEST = "total dice des stat carac modifier modificateur difficulty difficulte opponent".split(" ");

/** Two names with one key are the same to a formula. */
export const keyOf = (name: string) => fold(name).replace(/[^\p{L}\d.]/gu, "");

export const isTakenByTests = (name: string) => OF_A_TEST.includes(keyOf(name));

export function mention(name: string, before = "", after = "") {
  const words = name.toLowerCase().match(/[\p{L}\p{M}\d.]+/gu) ?? [];
  const whole = before + words.join("_") + after;
  return PLAIN.test(whole) ? `@${whole}` : `@{${whole}}`;
}

/** The mention that the caret is in, if any, and where it ends. */
export function mentionAt(text: string, caret: number) {
  const end = BEGUN.test(text.slice(0, caret)) ? caret + text.slice(caret).search(AFTER_A_NAME) : caret;
  return { begun: text.slice(0, end).match(BEGUN)?.[0] ?? "", end };
}

/** "@opponent.hp.max" has the key "hp", between "opponent." and ".max". */
export type Mention = { written: string; before: string; key: string; after: string };

export function replaceMentions(formula: string, replacement: (found: Mention) => string) {
  return formula.replace(MENTION, (written, braced, bare) => {
    const whole = keyOf(braced ?? bare);
    const before = OF_THE_OPPONENT.find((prefix) => whole.startsWith(prefix)) ?? "";
    const after = whole.endsWith(".max") ? ".max" : "";
    return replacement({ written, before, key: whole.slice(before.length, whole.length - after.length), after });
  });
}

/** `renamed` has the new names, by the key of the old. */
export function withNewNames(formula: string, renamed: Map<string, string>) {
  return replaceMentions(formula, ({ written, before, key, after }) => {
    const name = renamed.get(key);
    return name ? mention(name, before, after) : written;
  });
}
