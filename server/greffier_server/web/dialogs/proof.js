// Why a roll can be trusted, checked by this browser.

import { copy } from "../kit/clipboard.js";
import { openDialog } from "../kit/dialog.js";
import { die } from "../kit/dice.js";
import { button, h } from "../kit/dom.js";
import { t, typeset } from "../kit/language.js";
import { campaignId } from "../link/http.js";
import { drawnDice, recompute } from "../model/proof.js";

/** @param {Entry} entry @param {NonNullable<Entry["proof"]>} proof */
export function openProof(entry, proof) {
  const receipt = `${entry.seq}:${entry.hash}`;
  const facts = [
    [t("Empreinte annoncée avant le jet", "Commitment shown before the roll"), proof.commitment],
    [t("Identifiant choisi ensuite par l’auteur", "Id that the author chose next"), entry.command.id],
    [t("Graine révélée", "Seed revealed"), proof.seed],
    [t("Reçu", "Receipt"), receipt],
  ];
  openDialog(
    t("Preuve du jet", "Proof of the roll"),
    h("blockquote", {}, typeset(entry.text)),
    verdict(entry, proof),
    h(
      "p",
      {},
      t(
        "Le serveur s’est engagé sur une graine avant le jet : il n’a pas pu choisir les dés. Qui héberge le serveur peut toutefois lire les graines, et donc prévoir ses propres jets.",
        "The server committed to a seed before the roll, so it could not choose the dice. Whoever hosts the server can read the seeds, however, and so foresee their own rolls.",
      ),
    ),
    h(
      "dl.facts",
      {},
      facts.map(([name, value]) => [h("dt", {}, name), h("dd", {}, h("code", {}, value))]),
    ),
    button(t("Copier le reçu", "Copy the receipt"), () => copy(receipt)),
  );
}

/** @param {Entry} entry @param {NonNullable<Entry["proof"]>} proof */
function verdict(entry, proof) {
  const { faces, sound } = recompute(campaignId, entry, proof);
  const text = sound
    ? t("Vérifié : votre navigateur retrouve les mêmes dés.", "Verified: your browser gets the same dice.")
    : t("Cette preuve ne correspond pas aux dés annoncés.", "This proof does not match the dice shown.");
  const dice = drawnDice(entry).map(({ sides }, index) => die(sides, faces[index]));
  return h(sound ? "div.notice.good" : "div.error", {}, h("div.dice", {}, dice), h("p", {}, text));
}
