// How far a roll can be trusted, and no further than this browser has checked.

import { copy } from "../../src/kit/clipboard";
import { openDialog } from "../kit/dialog.js";
import { die } from "../kit/dice.js";
import { button, h } from "../kit/dom.js";
import { t, typeset } from "../../src/kit/language";
import { complain } from "../../src/kit/notices";
import { recognise } from "../../src/link/checking";
import { campaignId } from "../../src/link/http";
import { fetchEntry } from "../model/journal.js";
import { drawnDice, recompute } from "../../src/model/proof";

/** @param {Entry} entry */
export async function openProof(entry) {
  const receipt = `${entry.seq}:${entry.hash}`;
  const kept = await keptProofs(entry, entry.dice).catch(complain);
  if (!kept) return;
  openDialog(
    t("Preuve du jet", "Proof of the roll"),
    h("blockquote", {}, typeset(entry.text)),
    kept,
    entry.proof && [kept.length > 0 && h("h3", {}, t("Nouveaux dés", "New dice")), proofView(entry)],
    factsView([[t("Reçu", "Receipt"), receipt]]),
    button(t("Copier le reçu", "Copy the receipt"), () => copy(receipt)),
  );
}

/**
 * The dice that a correction kept are proved by the entry that drew them, however many corrections ago.
 * @param {Entry} entry
 * @param {Die[]} dice
 * @returns {Promise<Child[]>}
 */
function keptProofs(entry, dice) {
  const kept = dice.filter(({ source, from_seq }) => source === "server" && from_seq);
  const views = [...new Set(kept.map(({ from_seq }) => Number(from_seq)))].map(async (seq) => {
    const title = h("h3", {}, t(`Dés repris de l’entrée n° ${seq}`, `Dice kept from entry ${seq}`));
    if (seq >= entry.seq) return [title, mismatch([])];
    const first = await fetchEntry(seq);
    if (first.hidden) {
      const text = t(
        "Cette entrée vous est cachée, et sa preuve aussi : votre navigateur n’a rien pu contrôler.",
        "That entry is hidden from you, and so is its proof: your browser could check nothing.",
      );
      return [title, h("p.notice", {}, text)];
    }
    const found = among(
      first.dice,
      kept.filter(({ from_seq }) => from_seq === seq),
    );
    if (!found) return [title, mismatch(first.dice.map(({ sides, face }) => die(sides, face)))];
    return [await keptProofs(first, found), found.some(({ from_seq }) => !from_seq) && [title, proofView(first)]];
  });
  return Promise.all(views);
}

/** Those of `all` that are the `wanted` ones, unless one is missing. @param {Die[]} all @param {Die[]} wanted */
function among(all, wanted) {
  const left = all.filter(({ source }) => source === "server");
  const found = wanted.flatMap(({ sides, face, purpose }) => {
    const index = left.findIndex((each) => each.sides === sides && each.face === face && each.purpose === purpose);
    return index < 0 ? [] : left.splice(index, 1);
  });
  return found.length === wanted.length ? found : undefined;
}

/** @param {Entry} entry */
function proofView(entry) {
  const { proof } = entry;
  if (!proof) return mismatch([]);
  const { faces, sound } = recompute(campaignId, entry, proof);
  const dice = drawnDice(entry).map(({ sides }, index) => die(sides, faces[index]));
  const { look, verdict, reason } = assurance(entry);
  return [
    sound
      ? [h(`div.notice.${look}`, {}, h("div.dice", {}, dice), h("p", {}, verdict)), h("p", {}, reason)]
      : mismatch(dice),
    factsView([
      [t("Empreinte de la graine", "Commitment to the seed"), proof.commitment],
      [t("Identifiant de l’action", "Id of the action"), entry.command.id],
      [t("Graine révélée", "Seed revealed"), proof.seed],
    ]),
  ];
}

/** What may be said of dice that follow from their seed. @param {Entry} entry */
function assurance(entry) {
  const own = recognise(entry);
  if (own && !own.isResent) {
    return {
      look: "good",
      verdict: t("Vérifié : votre navigateur retrouve les mêmes dés.", "Verified: your browser gets the same dice."),
      reason: t(
        "Ce navigateur a envoyé ce jet, sous un identifiant tiré au sort après que le serveur s’est engagé sur une graine : le serveur n’a pas pu choisir ces dés.",
        "This browser sent this roll, under an id that it drew at random after the server had committed to a seed. So the server could not choose these dice.",
      ),
    };
  }
  const reason = own
    ? t(
        "Ce navigateur a dû envoyer ce jet de nouveau, car votre graine venait de changer : un autre jet en votre nom, ou un renouvellement des graines, le précède dans le journal. Si rien ne le justifie, le serveur a pu écarter un premier résultat.",
        "This browser had to send this roll anew, since your seed had just changed: another roll in your name, or a renewal of the seeds, comes before it in the log. If there was no reason for that, the server may have turned down a first result.",
      )
    : t(
        "Ce navigateur n’a pas de trace d’avoir envoyé ce jet. Il ne peut donc pas dire qui a choisi l’identifiant, ni quand : quiconque connaissait la graine a pu ainsi choisir les dés. Seul l’appareil qui a envoyé un jet peut l’exclure.",
        "This browser has no record of sending this roll, so it cannot tell who chose the id, or when. Anyone who knew the seed could have chosen the dice that way. Only the device that sent a roll can rule that out.",
      );
  return { look: "", verdict: t("Ces dés découlent de la graine.", "These dice follow from the seed."), reason };
}

/** @param {Child} dice */
function mismatch(dice) {
  const text = t("Cette preuve ne correspond pas aux dés annoncés.", "This proof does not match the dice shown.");
  return h("div.error", {}, h("div.dice", {}, dice), h("p", {}, text));
}

/** @param {string[][]} facts */
function factsView(facts) {
  return h(
    "dl.facts",
    {},
    facts.map(([name, value]) => [h("dt", {}, name), h("dd", {}, h("code", {}, value))]),
  );
}
