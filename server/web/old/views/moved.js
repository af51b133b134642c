// The values that an amendment moves, in the server's words.

import { h } from "../kit/dom.js";
import { typeset } from "../../src/kit/language";

/** @param {Moved[]} moved */
export const movedList = (moved) =>
  moved.length > 0 &&
  h(
    "ul.moved",
    {},
    moved.map(({ text }) => h("li.change", {}, typeset(text))),
  );

/** A change, as it reads under its character's name. @param {string} text @param {string} name */
export function withoutSubject(text, name) {
  const subject = `${name} — `;
  return text.startsWith(subject) ? text.slice(subject.length) : text;
}
