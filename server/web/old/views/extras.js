// What a character of any game has beside its sheet: extra gauges and counters, and saved rolls.

import { sendAtOnce } from "../dialogs/command.js";
import { nudge, openAdjustment, openExtra, openExtraHistory } from "../dialogs/extras.js";
import { openSavedRoll, openSavedRolls } from "../dialogs/saved-rolls.js";
import { button, h } from "../kit/dom.js";
import { icon, iconButton } from "../kit/icons.js";
import { t } from "../../src/kit/language";
import { labelOf } from "../../src/model/catalogue";
import { controls, mayEditSheets, plays, shown } from "../model/table.js";
import { spell } from "../screen/scope.js";

/** @param {string} id @param {boolean} isWhole On a card it has no title. */
export function extrasView(id, isWhole) {
  const rows = shown().characters[id].extras?.map((extra) => extraRow(id, extra));
  const title = isWhole && h("h3", {}, labelOf("extras"));
  return rows && h("div.group", { "data-key": "extras" }, title, h("div.extras", {}, rows));
}

/** @param {string} id @param {Extra} extra */
function extraRow(id, extra) {
  const { name, value, maximum } = extra;
  /** @param {number} by @param {string} label @param {boolean} isAtItsEnd */
  const step = (by, label, isAtItsEnd) =>
    controls(id) &&
    button(icon(by < 0 ? "minus" : "plus"), () => nudge(id, name, by), "step", {
      "aria-label": label,
      disabled: isAtItsEnd,
    });
  return h(
    "div.extra",
    { "data-key": name },
    step(-1, t(`${name} : un de moins`, `${name}: one less`), Boolean(maximum) && value === 0),
    h(
      "button.gauge",
      { type: "button", onclick: () => (controls(id) ? openAdjustment(id, extra) : openExtraHistory(id, name)) },
      h("span.name", {}, name),
      " ",
      h("span.value", {}, spell(value), maximum && h("small", {}, ` / ${maximum}`)),
      maximum && h("span.figure", { "aria-hidden": true }, h("span.bar", { "--share": value / maximum })),
    ),
    step(1, t(`${name} : un de plus`, `${name}: one more`), value === maximum),
  );
}

/** @param {string} id @param {boolean} isWhole A card has them only for whoever plays its character. */
export function savedRollsView(id, isWhole) {
  const { saved_rolls: rolls, hidden } = shown().characters[id];
  if (!rolls || !(isWhole || (controls(id) && plays(id)))) return undefined;

  /** @param {SavedRoll} saved */
  function tile({ id: key, name, notation }) {
    const content = [h("span.name", {}, name, isWhole && h("small", {}, " ", notation))];
    const onclick = () =>
      sendAtOnce({ type: "roll", args: { character: id, notation, label: name, saved: hidden } }, name);
    return controls(id)
      ? h("button.stat.live", { type: "button", "data-key": key, onclick }, icon("die"), content)
      : h("div.stat", { "data-key": key }, content);
  }

  const edit = t("Modifier les jets enregistrés", "Edit the saved rolls");
  return h(
    "div.group",
    { "data-key": "saved rolls" },
    isWhole && h("h3", {}, labelOf("saved_rolls")),
    h(
      "div.inline.saved-rolls",
      {},
      rolls.map(tile),
      isWhole && controls(id) && iconButton("quill", edit, () => openSavedRolls(id)),
    ),
  );
}

/** @param {string} id */
export function additions(id) {
  if (!shown().characters[id].sheet || !controls(id)) return undefined;
  return h(
    "div.inline",
    { "data-key": "additions" },
    mayEditSheets() && button([icon("plus"), t("Jauge ou compteur", "Gauge or counter")], () => openExtra(id), "quiet"),
    button([icon("plus"), labelOf("saved_roll")], () => openSavedRoll({ character: id }), "quiet"),
  );
}
