// The open duels: a panel each, or one line each when there are many.

import { openDuel } from "../dialogs/duel.js";
import { button, h } from "../kit/dom.js";
import { t } from "../kit/language.js";
import { duelTitle, owns, shown } from "../model/table.js";
import { duelStatus, fighters } from "./fighters.js";

const FEW = 2;

/** The viewer's own duels in full, and everyone's while there are few. */
export function duelPanels() {
  const duels = Object.entries(shown().duels);
  return duels
    .filter(([, duel]) => duels.length <= FEW || duel.characters.some(owns))
    .map(([id, duel]) =>
      h(
        "div.panel.duel",
        { "data-key": id },
        fighters(id, duel),
        button(t("Ouvrir le duel", "Open the duel"), () => openDuel(id), "quiet"),
      ),
    );
}

export function duelList() {
  const duels = Object.entries(shown().duels);
  const rows = duels.map(([id, duel]) =>
    h(
      "button.stat",
      { type: "button", onclick: () => openDuel(id) },
      h("span.name", {}, duelTitle(duel), " ", h("small", {}, duelStatus(duel))),
    ),
  );
  return (
    duels.length > FEW &&
    h("section.panel", {}, h("h2", {}, t(`Duels en cours (${duels.length})`, `Open duels (${duels.length})`)), rows)
  );
}
