// The two fighters of a duel face to face, and whose turn it is.

import { h } from "../kit/dom.js";
import { t } from "../../src/kit/language";
import { gameOf, word } from "../../src/model/catalogue";
import { fighterName, shown } from "../model/table.js";
import { drawParts } from "../screen/parts.js";
import { scopeOf } from "../screen/scope.js";

/** A listed duel says so itself, since its fighters may be far from this table's state. @param {Duel | ListedDuel} duel */
function isOnHold(duel) {
  const { campaign, characters } = shown();
  return (
    "held_by" in duel || (campaign.options.approved_sheets && duel.characters.some((id) => characters[id]?.review))
  );
}

/** @param {Duel} duel */
export function duelStatus(duel) {
  const { system, status, turn, expects, winner } = duel;
  const nameOf = (/** @type {string} */ id) => fighterName(duel, id);
  if (winner) return t(`${nameOf(winner)} l’emporte`, `${nameOf(winner)} wins`);
  if (status === "ended" || !turn) return t("Duel terminé", "The duel is over");
  if (isOnHold(duel)) return t("Duel suspendu", "The duel is on hold");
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
      h("h3", {}, fighterName(duel, character)),
      // The gauges are the sheet's, which has moved on since a past duel.
      duel.status !== "ended" && drawParts(game.screen.fighter, scopeOf(game, character, { duel, duel_id: id })),
    ),
  );
  return [h("div.fighters", {}, sides), h("p.turn", {}, duelStatus(duel))];
}
