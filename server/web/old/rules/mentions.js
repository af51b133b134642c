// How a name is written after an @. This is spelling alone: what a formula means is for the server to say.

import { fold } from "../../src/kit/language";

const WORD = "[\\p{L}\\p{M}\\d_]";
const MENTION = new RegExp(`@(?:\\{([^{}]+)\\}|(${WORD}+(?:\\.${WORD}+)*))`, "gu");
const BEGUN = new RegExp(`@(?:${WORD}|\\.)*$`, "u");
const AFTER_A_NAME = new RegExp(`(?!${WORD}|\\.)`, "u");
const PLAIN = new RegExp(`^${WORD}+(?:\\.${WORD}+)*$`, "u");

const OF_THE_OPPONENT = ["opponent.", "adversaire."];
const OF_A_TEST = "total dice des stat carac modifier modificateur difficulty difficulte opponent".split(" ");

/** Two names with one key are the same to a formula. @param {string} name */
export const keyOf = (name) => fold(name).replace(/[^\p{L}\d.]/gu, "");

/** @param {string} name */
export const isTakenByTests = (name) => OF_A_TEST.includes(keyOf(name));

/** @param {string} name @param {string} [before] @param {string} [after] */
export function mention(name, before = "", after = "") {
  const words = name.toLowerCase().match(/[\p{L}\p{M}\d.]+/gu) ?? [];
  const whole = before + words.join("_") + after;
  return PLAIN.test(whole) ? `@${whole}` : `@{${whole}}`;
}

/** The mention that the caret is in, if any, and where it ends. @param {string} text @param {number} caret */
export function mentionAt(text, caret) {
  const end = BEGUN.test(text.slice(0, caret)) ? caret + text.slice(caret).search(AFTER_A_NAME) : caret;
  return { begun: text.slice(0, end).match(BEGUN)?.[0] ?? "", end };
}

/** @param {string} formula @param {Map<string, string>} renamed The new names, by the key of the old. */
export function withNewNames(formula, renamed) {
  return formula.replace(MENTION, (written, braced, bare) => {
    const key = keyOf(braced ?? bare);
    const before = OF_THE_OPPONENT.find((prefix) => key.startsWith(prefix)) ?? "";
    const after = key.endsWith(".max") ? ".max" : "";
    const name = renamed.get(key.slice(before.length, key.length - after.length));
    return name ? mention(name, before, after) : written;
  });
}
