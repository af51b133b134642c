// What the server asks about a file. Each answer is a parameter to send it again with.

import { button, h } from "../kit/dom.js";
import { t, typeset } from "../../src/kit/language";

/** @typedef {{ label: string, param: string, value: string }} Answer */

/** @param {Json[]} questions @param {(answer: Answer, question: string) => void} choose */
export function questionsView(questions, choose) {
  return questions.map(({ text, choices, others }) => {
    const offer = (/** @type {Answer} */ answer) => button(typeset(answer.label), () => choose(answer, text));
    const another = t("Lire comme un autre champ…", "Read as another field…");
    const list = h(
      "select",
      { "aria-label": another, onchange: () => list.value && choose(others[list.value], text) },
      h("option", { value: "" }, another),
      others?.map((/** @type {Answer} */ { label }, /** @type {number} */ value) => h("option", { value }, label)),
    );
    return h(
      "div.question.rows",
      { role: "group", "aria-label": text },
      text.split("\n").map((/** @type {string} */ line) => h("p", {}, typeset(line))),
      h("div.inline", {}, choices.map(offer), others && list),
    );
  });
}
