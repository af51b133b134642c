// One entry of the log: its dice, the verdict in the rulebook's words, and what became of it.

import { openDispute } from "../dialogs/disputes.js";
import { openEntry } from "../dialogs/entry.js";
import { openProof } from "../dialogs/proof.js";
import { copyExtract, onlyEntry } from "../dialogs/sharing.js";
import { die } from "../kit/dice.js";
import { button, h } from "../kit/dom.js";
import { iconButton } from "../kit/icons.js";
import { capitalised, t, timeOf, typeset } from "../../src/kit/language";
import { gameOfCommand, labelOf, word } from "../../src/model/catalogue";
import { isSecret } from "../model/journal.js";
import { isGm, mayAct, shown } from "../model/table.js";
import { movedList } from "./moved.js";

const CHAPTERS = ["session.start", "scene.start"];

/** @param {Entry} entry */
export function entryView(entry) {
  if (entry.hidden) return secretView(entry);
  const { seq, command, rolls } = entry;
  const look = rolls.length
    ? "rolled"
    : CHAPTERS.includes(command.type)
      ? "chapter"
      : command.type === "note"
        ? "note"
        : "";
  return h(
    `li.entry.${entry.status}.${look}`,
    { "data-key": seq },
    h("div.story", {}, rollViews(entry), effectViews(entry)),
    entry.moved && movedList(entry.moved.filter(({ text }) => entry.effects.includes(text))),
    entry.result.warnings?.map((/** @type {string} */ text) => h("p.notice", {}, text)),
    entry.undone_by && h("p.fate", {}, fate(entry.undone_by)),
    h(
      "footer",
      {},
      h(
        "span.muted",
        {},
        h("time", { datetime: entry.at }, timeOf(entry.at)),
        ` · ${author(entry)} · ${t("n°\u00a0", "#")}${seq} `,
        badges(entry),
        retelling(entry),
      ),
      entry.dice.some(({ source }) => source === "server") &&
        iconButton("lens", t("Preuve du jet", "Proof of the roll"), () => openProof(entry)),
      rolls.length > 0 &&
        !(isGm() && isSecret(entry)) &&
        iconButton("copy", t("Copier pour un forum", "Copy for a forum"), () => copyExtract(onlyEntry(seq))),
      iconButton("more", t(`Actions sur l’entrée n° ${seq}`, `Actions on entry ${seq}`), () => openEntry(entry)),
    ),
  );
}

/**
 * Only its author is sent the next commitment, and they may contest a roll that they cannot see.
 * @param {Entry} entry
 */
function secretView(entry) {
  const text = entry.next_commitment
    ? t("Vos dés ont roulé derrière l’écran.", "Your dice fell behind the screen.")
    : t("Quelque chose se trame derrière l’écran…", "Something stirs behind the screen…");
  const contest = () => openDispute("contest", { ...entry, text });
  const isUndone = entry.next_commitment && entry.status === "undone";
  return h(
    "li.entry.secret",
    { "data-key": entry.seq },
    text,
    isUndone && t(" Ce jet ne compte plus.", " That roll no longer stands."),
    entry.next_commitment && !isUndone && mayAct() && button(t("Contester", "Contest"), contest, "quiet"),
  );
}

/** One line each. @param {Entry} entry */
export function effectViews({ effects, moved = [], rolls, text }) {
  const lines = effects.filter((effect) => !moved.some(({ text }) => text === effect));
  return (lines.length || rolls.length ? lines : [text]).map((line, rank) =>
    h("p.effect", {}, typeset(rank || rolls.length ? capitalised(line) : line)),
  );
}

/** Each roll with its dice, then the dice that belong to none, such as damage. @param {Entry} entry */
export function rollViews(entry) {
  const left = [...entry.dice];
  /** @param {number} face */
  const take = (face) =>
    left.some((d) => d.face === face)
      ? left.splice(
          left.findIndex((d) => d.face === face),
          1,
        )
      : [];
  const rolls = entry.rolls.map((roll) => rollView(roll, roll.faces.flatMap(take)));
  const game = gameOfCommand(entry.rule ?? entry.command.type);
  const others =
    left.length > 0 &&
    h(
      "p.dice.aside",
      {},
      labelOf(left[0].purpose.split(" ")[0], game),
      left.map((d) => die(d.sides, d.face, d)),
    );
  return [...rolls, others];
}

/** @param {Roll} roll @param {Die[]} dice */
function rollView({ name, test, threshold, verdict, success, critical }, dice) {
  return h(
    `div.roll.${success === undefined ? "" : success ? "won" : "lost"}.${critical ? "critical" : ""}`,
    {},
    h("p.who", {}, h("b", {}, name), ` · ${capitalised(test)}`),
    h(
      "div.dice",
      {},
      dice.map((d) => die(d.sides, d.face, d)),
    ),
    h(
      "p.verdict",
      {},
      capitalised(verdict),
      threshold && h("small", {}, t(` contre ${threshold}`, ` against ${threshold}`)),
    ),
  );
}

/** @param {Entry} entry */
function author({ author_name: name, on_behalf_of_name: member }) {
  return member ? t(`${name}, pour ${member}`, `${name}, for ${member}`) : name;
}

/** @param {Entry} entry */
export function badges({ seq, dice, visibility, to_names, revealed, erased_by, remarks = [] }) {
  const labels = [
    ...remarks,
    dice.some(({ source }) => source === "entered") && t("dés saisis à la main", "dice entered by hand"),
    visibility !== "public" && (revealed ? t("révélé", "revealed") : word(visibility)),
    Object.values(shown().contests).some((contest) => contest.entry === seq) && t("contesté", "contested"),
    to_names && t(`pour ${to_names.join(", ")}`, `to ${to_names.join(", ")}`),
    shown().campaign.masked?.includes(seq) && t("masqué aux joueurs", "masked from players"),
    erased_by && t(`texte effacé au n° ${erased_by}`, `words erased in ${erased_by}`),
  ];
  return labels.map((label) => label && [h("span.badge", {}, label), " "]);
}

/** A line whose numbers have moved says so, and a tap shows what was first told. @param {Entry} entry */
function retelling(entry) {
  const seq = entry.retold_by ?? entry.revised_by;
  const label = t(`recalculé après le n° ${seq}`, `updated after ${seq}`);
  return seq && h("button.badge.quiet", { type: "button", onclick: () => openEntry(entry) }, label);
}

/** @param {NonNullable<Entry["undone_by"]>} by */
function fate({ kind = "undo", along_with: target, author_name: name, reason }) {
  const what = {
    undo: target ? t(`Annulé avec la n° ${target}`, `Undone with entry ${target}`) : t("Annulé", "Undone"),
    correct: t("Corrigé", "Corrected"),
    reroll: t("Relancé", "Rerolled"),
  }[kind];
  return name ? `${what} ${t("par", "by")} ${name}${t(" : ", ": ")}${reason}` : what;
}
