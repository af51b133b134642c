// All that can be done with one entry of the log.

import { openDialog } from "../kit/dialog.js";
import { button, h } from "../kit/dom.js";
import { dayOf, say, t, timeOf, typeset } from "../../src/kit/language";
import { commandOf } from "../../src/model/catalogue";
import { isSecret } from "../model/journal.js";
import { goTo } from "../model/replay.js";
import { mayAdminister, mayRule, table } from "../model/table.js";
import { sendAtOnce } from "./command.js";
import { disputesOf, openDispute } from "./disputes.js";
import { openDuel } from "./duel.js";
import { confirmAndSend } from "./privacy.js";
import { copyButtons, onlyEntry, permalink } from "./sharing.js";

/** @param {Entry} entry */
export function openEntry(entry) {
  /** @param {string} label @param {() => unknown} next */
  const then = (label, next) => button(label, () => (dialog.close(), next()));
  const isPublic = !isSecret(entry);
  const duel = entry.events.find(({ on }) => on.startsWith("duel:"))?.on.slice("duel:".length);
  const reveal = say(commandOf("reveal").caption);
  const isMasked = table.live.campaign.masked?.includes(entry.seq);
  /** @param {string} label */
  const revealing = (label) => then(label, () => sendAtOnce({ type: "reveal", args: { entry: entry.seq } }, label));
  /** @param {string} type */
  const takingDown = (type) =>
    then(say(commandOf(type).caption), () => confirmAndSend({ type, args: { entry: entry.seq } }, entry.text));
  const eraseAuthor = t("Effacer son auteur", "Erase its author");
  const dialog = openDialog(
    t(`Entrée n° ${entry.seq}`, `Entry ${entry.seq}`),
    h("blockquote", {}, typeset(entry.text)),
    entry.text_then && h("p.muted.first-told", {}, t("Annoncé d’abord : ", "First told: "), typeset(entry.text_then)),
    h("p.muted", {}, `${entry.author_name} · ${dayOf(entry.at)}, ${timeOf(entry.at)}`),
    h(
      "div.inline",
      {},
      disputesOf(entry).map((type) => then(say(commandOf(type).caption), () => openDispute(type, entry))),
      mayRule() && !isPublic && !isMasked && revealing(reveal),
      then(t("Revoir ce moment", "Replay from here"), () => goTo(entry.seq)),
      duel && then(t("Voir le duel", "See the duel"), () => openDuel(duel)),
      isPublic && entry.dice.length > 0 && permalink(`e/${entry.seq}`),
    ),
    mayRule() &&
      h(
        "div.inline",
        {},
        isMasked ? revealing(t("Rétablir le texte", "Show the text again")) : takingDown("mask"),
        mayAdminister() && takingDown("erase"),
        // One who is still a member is erased from the list of members.
        mayAdminister() &&
          !table.live.members[entry.author] &&
          then(eraseAuthor, () =>
            confirmAndSend({ type: "member.erase", args: { member: entry.author } }, entry.author_name),
          ),
      ),
    copyButtons(t("Copier", "Copy"), onlyEntry(entry.seq)),
  );
}
