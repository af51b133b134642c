// Who changed a value, when, from what to what, and why.

import { openDialog } from "../kit/dialog.js";
import { button, h } from "../kit/dom.js";
import { dayOf, t, timeOf } from "../../src/kit/language";
import { complain } from "../../src/kit/notices";
import { gameOf, labelOf } from "../../src/model/catalogue";
import { ask, shown, table } from "../model/table.js";
import { spell } from "../screen/scope.js";

/**
 * @param {string} character
 * @param {string[]} steps The value's path in the sheet, or none for all.
 * @param {string} name
 */
export function openHistory(character, steps, name) {
  const { system, name: owner } = shown().characters[character];
  const list = h("ol.history");
  const more = button(t("Plus ancien", "Older"), load, "", { hidden: true });
  const at = table.past?.seq ?? table.seq;
  let before = at + 1;

  /** @param {Json} change */
  function changeLine({ field, before, after }) {
    const game = gameOf(system);
    const path = field.replace(/^@/, "").split(".");
    const label = steps.length ? "" : path.map((/** @type {string} */ step) => labelOf(step, game));
    return h(
      "p.change",
      {},
      label && h("span.muted", {}, `${label.join(" · ")} `),
      before !== undefined && `${spell(before, game)} → `,
      h("b", {}, spell(after, game)),
    );
  }

  /** @param {Json} item */
  function line({ changes, hidden, at, author_name, text, status }) {
    const when = hidden ? t("Entrée secrète", "Secret entry") : `${author_name} · ${dayOf(at)}, ${timeOf(at)}`;
    const told = [changes.map(changeLine), h("p.story", {}, text), h("p.muted", {}, when)];
    return changes.length ? h(`li.${status ?? ""}`, {}, told) : [];
  }

  function load() {
    return ask(`characters/${character}/history`, { query: { field: steps.join("."), before, at } }).then((page) => {
      list.append(...page.history.flatMap(line));
      before = page.history.at(-1)?.seq;
      more.hidden = !page.more;
    }, complain);
  }

  openDialog(t(`Historique : ${name}`, `History: ${name}`), h("p.muted", {}, owner), list, more);
  load();
}
