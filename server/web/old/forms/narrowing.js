// A search box for a field with too many options to draw. It stays hidden for a short list.

import { h } from "../kit/dom.js";
import { fold, t } from "../../src/kit/language";

const WHOLE = 100;
const DRAWN = 30;

/** @param {string} label The field's. @param {() => void} onSearch */
export function narrowing(label, onSearch) {
  const name = t(`Chercher : ${label}`, `Search: ${label}`);
  const box = h("input", { type: "search", "aria-label": name, autocomplete: "off", oninput: onSearch });
  box.onkeydown = (event) => void (event.key === "Enter" && event.preventDefault());
  const tally = h("small.muted", { "aria-live": "polite" });
  const node = h("div.narrowing", { hidden: true });

  /** @param {Option[]} options @param {(value: any) => boolean} isChosen What is chosen stays in the list. */
  function narrow(options, isChosen) {
    node.hidden = options.length <= WHOLE;
    if (node.hidden) return options;
    if (!box.parentNode) node.append(box, tally);
    const sought = fold(box.value.trim());
    const found = sought ? options.filter((option) => fold(option.label).includes(sought)) : options;
    const first = new Set(found.slice(0, DRAWN));
    box.placeholder = t("Chercher par nom", "Search by name");
    tally.textContent = t(`${first.size} sur ${found.length}`, `${first.size} of ${found.length}`);
    return options.filter((option) => first.has(option) || isChosen(option.value));
  }

  return { node, narrow, isSearching: () => Boolean(box.value.trim()) };
}
