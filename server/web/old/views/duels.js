// The open duels: a panel each, or one line each when there are many.

import { openDuel } from "../dialogs/duel.js";
import { button, h } from "../kit/dom.js";
import { t } from "../../src/kit/language";
import { duelTitle, isForum, owns, shown } from "../model/table.js";
import { duelStatus, fighters } from "./fighters.js";
import { shortlist } from "./shortlist.js";
import { waitOf } from "./wait.js";

const FEW = 2;
const MOST_PANELS = 12;

const fewRows = shortlist(t("Chercher un duel", "Find a duel"));

/** At a table, everyone follows the few duels that there are. In a forum they would bury one's own sheet. */
const showsAll = () => !isForum() && Object.keys(shown().duels).length <= FEW;

/** The viewer's own duels in full, then the others if they show too. */
export function duelPanels() {
  const duels = Object.entries(shown().duels);
  const own = duels.filter(([, duel]) => duel.characters.some(owns));
  return [...own, ...(showsAll() ? duels.filter((each) => !own.includes(each)) : [])]
    .slice(0, MOST_PANELS)
    .map(([id, duel]) =>
      h(
        "div.panel.duel",
        { "data-key": id },
        fighters(id, duel),
        button(t("Ouvrir le duel", "Open the duel"), () => openDuel(id), "quiet"),
        waitOf(id),
      ),
    );
}

export function duelList() {
  const { duels } = shown();
  const ids = Object.keys(duels);
  /** @param {string} id */
  const row = (id) =>
    h(
      "button.stat",
      { type: "button", "data-key": id, onclick: () => openDuel(id) },
      h("span.name", {}, duelTitle(duels[id]), " ", h("small", {}, duelStatus(duels[id]))),
    );
  return (
    ids.length > 0 &&
    !showsAll() &&
    h(
      "section.panel",
      {},
      h("h2", {}, t(`Duels en cours (${ids.length})`, `Open duels (${ids.length})`)),
      fewRows(
        ids,
        (id) => duelTitle(duels[id]),
        (some) => some.map(row),
      ),
    )
  );
}
