// Where a duel stands, in a few words.

import { t } from "../kit/language";
import { gameOf, word } from "../model/catalogue";
import { characterOf, fighterName, shown } from "../model/table";
import type { Duel } from "../protocol/state";

/** A listed duel says so itself, since its fighters may be far from this table's state. */
const isOnHold = (duel: Duel) =>
  "held_by" in duel ||
  (shown.campaign.value.options.approved_sheets && duel.characters.some((id) => characterOf(id)?.review));

export function duelStatus(duel: Duel) {
  const { system, status, turn, expects, winner } = duel;
  const nameOf = (id: string) => fighterName(duel, id);
  if (winner) return t(`${nameOf(winner)} l’emporte`, `${nameOf(winner)} wins`);
  if (status === "ended" || !turn) return t("Duel terminé", "The duel is over");
  if (isOnHold(duel)) return t("Duel suspendu", "The duel is on hold");
  const move = expects ? ` (${word(expects, gameOf(system)).toLowerCase()})` : "";
  return t(`À ${nameOf(turn)} de jouer${move}`, `${nameOf(turn)} to move${move}`);
}
