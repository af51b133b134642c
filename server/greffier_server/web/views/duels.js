// Duels: both fighters face to face, or one line each when there are many.

import { openDuel } from "../dialogs/duel.js";
import { button, h } from "../kit/dom.js";
import { t } from "../kit/language.js";
import { gameOf, word } from "../model/catalogue.js";
import { duelTitle, nameOf, owns, shown } from "../model/table.js";
import { drawParts } from "../screen/parts.js";
import { scopeOf } from "../screen/scope.js";

const FEW = 2;

/** @param {Duel} duel */
function status({ system, status, turn, expects, winner }) {
  if (winner) return t(`${nameOf(winner)} l’emporte`, `${nameOf(winner)} wins`);
  if (status === "ended" || !turn) return t("Duel terminé", "The duel is over");
  const move = expects ? ` (${word(expects, gameOf(system)).toLowerCase()})` : "";
  return t(`À ${nameOf(turn)} de jouer${move}`, `${nameOf(turn)} to move${move}`);
}

/** @param {string} id @param {Duel} duel */
export function fighters(id, duel) {
  const game = gameOf(duel.system);
  const sides = duel.characters.map((character) =>
    h(
      `div.fighter.${character === (duel.winner ?? duel.turn) ? "to-move" : ""}`,
      {},
      h("h3", {}, nameOf(character)),
      drawParts(game.screen.fighter, scopeOf(game, character, { duel, duel_id: id })),
    ),
  );
  return [h("div.fighters", {}, sides), h("p.turn", {}, status(duel))];
}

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
      h("span.name", {}, duelTitle(duel), " ", h("small", {}, status(duel))),
    ),
  );
  return (
    duels.length > FEW &&
    h("section.panel", {}, h("h2", {}, t(`Duels en cours (${duels.length})`, `Open duels (${duels.length})`)), rows)
  );
}
