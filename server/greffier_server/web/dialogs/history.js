// Who changed a value, when, from what to what, and why.

import { openDialog } from "../kit/dialog.js";
import { button, h } from "../kit/dom.js";
import { dig, equal } from "../kit/json.js";
import { dayOf, t, timeOf } from "../kit/language.js";
import { complain } from "../kit/notices.js";
import { gameOf } from "../model/catalogue.js";
import { ask, shown, table } from "../model/table.js";
import { changeLine } from "../views/changes.js";

/**
 * @param {string} character
 * @param {string[]} steps The value's path in the sheet, or none for all.
 * @param {string} name
 */
export function openHistory(character, steps, name) {
  const { system, name: owner } = shown().characters[character];
  const list = h("ol.history");
  const more = button(t("Plus ancien", "Older"), load, "", { hidden: true });
  let before = table.past && table.past.seq + 1;

  /** The server tells of a list as a whole: this keeps the one value that was asked about. @param {Json} change */
  function narrowed(change) {
    const field = change.field.split(".");
    const [old, fresh] = [change.before, change.after].map((value) => dig(value, steps.slice(field.length)));
    return equal(old, fresh) ? [] : changeLine(steps.length ? [] : field, old, fresh, gameOf(system));
  }

  /** @param {Json} item */
  function line({ changes, hidden, at, author_name, text, status }) {
    const told = changes.flatMap(narrowed);
    const when = hidden ? t("Entrée secrète", "Secret entry") : `${author_name} · ${dayOf(at)}, ${timeOf(at)}`;
    return told.length ? h(`li.${status ?? ""}`, {}, told, h("p.story", {}, text), h("p.muted", {}, when)) : [];
  }

  function load() {
    return ask(`characters/${character}/history`, { query: { field: steps.join("."), before } }).then((page) => {
      list.append(...page.history.flatMap(line));
      before = page.history.at(-1)?.seq;
      more.hidden = !page.more;
    }, complain);
  }

  openDialog(t(`Historique : ${name}`, `History: ${name}`), h("p.muted", {}, owner), list, more);
  load();
}
