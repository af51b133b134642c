// A list that may be as long as the campaign is large: it is searched by name, and only its beginning is drawn.

import { button, h } from "../kit/dom.js";
import { fold, t } from "../../src/kit/language";
import { changed } from "../model/table.js";

const STEP = 12;
const WHOLE = 48;
const MOST = 96;

/** @param {string} label The name of its search box. */
export function shortlist(label) {
  let [typed, count] = ["", STEP];

  /** @param {Event} event */
  function oninput(event) {
    [typed, count] = [/** @type {HTMLInputElement} */ (event.target).value, STEP];
    changed();
  }

  /** @param {number} untold */
  function rest(untold) {
    const text = t(`… et ${untold} de plus : cherchez par nom.`, `… and ${untold} more: search by name.`);
    const more = () => ((count += STEP), changed());
    return h(
      "div.inline",
      {},
      h("p.muted", {}, text),
      count < MOST && button(t("Voir plus", "Show more"), more, "quiet"),
    );
  }

  /** @param {string[]} ids @param {(id: string) => string} textOf @param {(some: string[]) => Child} draw */
  return function shortened(ids, textOf, draw) {
    const sought = fold(typed.trim());
    const found = sought ? ids.filter((id) => fold(textOf(id)).includes(sought)) : ids;
    const some = ids.length > WHOLE ? found.slice(0, count) : found;
    const box = { type: "search", "data-key": label, value: typed, placeholder: label, "aria-label": label, oninput };
    return [
      (ids.length > STEP || typed) && h("input", box),
      draw(some),
      sought && !found.length && h("p.muted", {}, t("Aucun nom ne correspond.", "No name matches.")),
      found.length > some.length && rest(found.length - some.length),
    ];
  };
}
