// The staff's desk: contests, sheets to approve, and duels by how long they have waited.

import { disputesOf, openDispute } from "../dialogs/disputes.js";
import { openDuel } from "../dialogs/duel.js";
import { openForm } from "../forms/form.js";
import { freeText } from "../forms/inputs.js";
import { openDialog } from "../kit/dialog.js";
import { button, h, panel } from "../kit/dom.js";
import { say, t, typeset } from "../../src/kit/language";
import { morph } from "../kit/morph.js";
import { send } from "../../src/link/outbox";
import { commandOf } from "../../src/model/catalogue";
import { following } from "../model/following.js";
import { ask, changed, duelTitle, table, watch } from "../model/table.js";
import { duelStatus } from "./fighters.js";
import { withoutSubject } from "./moved.js";
import { duelButton, lastPage, loading, pager } from "./results.js";
import { verdictButtons, whatChanged } from "./review.js";
import { sheetView } from "./sheet.js";
import { span, thisMinute, waitView } from "./wait.js";

/** @typedef {"contests" | "sheets" | "duels"} Tray */

const ROWS = 10;
const COUNT_REST_MS = 15_000;

const pages = following((offset) => ask("desk", { query: { offset, limit: ROWS } }));
const counts = following(() => ask("desk", { query: { limit: 1 } }), COUNT_REST_MS);

/** @type {Tray | undefined} Once staff turn a page, that list is shown alone. */
let tray;
let offset = 0;

/** How many things call for a ruling. @param {boolean} isOpen Whether the desk is in sight, and so is read anyway. */
export function deskCount(isOpen) {
  const version = [table.seq, thisMinute()];
  const found = (isOpen ? pages(offset, version) : counts("", version))?.counts;
  return found ? found.contests + found.sheets + found.overdue : 0;
}

/** @returns {Child} */
export function deskView() {
  const desk = pages(offset, [table.seq, thisMinute()]);
  if (!desk) return loading();
  if (tray && offset && !desk[tray].length) return ((offset = lastPage(desk.counts[tray], ROWS)), deskView());
  const { contests, sheets, duels, overdue } = desk.counts;
  const late = overdue ? t(`, dont ${overdue} en retard`, `, ${overdue} overdue`) : "";

  /** @param {Tray} name @param {string} title @param {(item: any) => Child} row @param {string} ifEmpty */
  function list(name, title, row, ifEmpty) {
    if (offset && tray !== name) return undefined;
    const turn = (/** @type {number} */ by) => () => ((tray = name), (offset += by));
    return panel(
      title,
      desk[name].length ? h("ul.list", {}, desk[name].map(row)) : h("p.muted", {}, ifEmpty),
      pager(offset > 0 && turn(-ROWS), desk.counts[name] > offset + ROWS && turn(ROWS)),
    );
  }

  return [
    list(
      "contests",
      t(`Contestations (${contests})`, `Contests (${contests})`),
      contestRow,
      t("Personne ne conteste rien.", "Nobody contests anything."),
    ),
    table.live.campaign.options.approved_sheets &&
      list(
        "sheets",
        t(`Fiches à valider (${sheets})`, `Sheets to approve (${sheets})`),
        sheetRow,
        t("Aucune fiche n’attend.", "No sheet is waiting."),
      ),
    list(
      "duels",
      t(`Duels en attente (${duels}${late})`, `Waiting duels (${duels}${late})`),
      duelRow,
      t("Aucun duel n’est en cours.", "No duel is under way."),
    ),
  ];
}

export function resetDesk() {
  offset = 0;
  changed();
}

/** @param {{ id: string, reason: string, entry: Entry, member_name?: string }} contest */
function contestRow({ id, reason, entry, member_name: name = t("Un ancien membre", "A former member") }) {
  return h(
    "li.listed.case",
    { "data-key": id },
    h("b", {}, t(`${name} conteste l’entrée n° ${entry.seq}`, `${name} contests entry ${entry.seq}`)),
    h("blockquote", {}, reason),
    h("p.muted", {}, typeset(entry.text)),
    h(
      "div.inline",
      {},
      disputesOf(entry).map((type) => button(say(commandOf(type).caption), () => openDispute(type, entry))),
    ),
  );
}

/**
 * @param {{ character: string, name: string, system: string, since: string, review: Review, member_name?: string,
 *   changes: Moved[], duels: ListedDuel[] }} sheet
 */
function sheetRow({ character, name, system, since, review, member_name, changes, duels }) {
  const waited = t(`depuis ${span(since)}`, `for ${span(since)}`);
  return h(
    "li.listed.case",
    { "data-key": character },
    h(
      "p",
      {},
      h("b", {}, name),
      h("small", {}, [member_name, whatChanged(review, system), waited].filter(Boolean).join(" · ")),
    ),
    changes.map(({ text }) => h("p.story", {}, typeset(withoutSubject(text, name)))),
    duels.map(heldDuel),
    h(
      "div.inline",
      {},
      button(t("Lire la fiche", "Read the sheet"), () => openReading(character, name)),
      verdictButtons(character, review),
    ),
  );
}

/** @param {ListedDuel} duel */
function heldDuel(duel) {
  const title = duelTitle(duel);
  const label =
    duel.status === "open"
      ? t(`En plein duel : ${title}`, `In mid-duel: ${title}`)
      : t(`Défi en cours : ${title}`, `Open challenge: ${title}`);
  return h("button.row-link", { type: "button", onclick: () => openDuel(duel.id) }, h("span.notice", {}, label));
}

/** It closes once the sheet has had its answer. @param {string} character @param {string} name */
function openReading(character, name) {
  const body = h("div.rows");
  const dialog = openDialog(name, body);
  const draw = () =>
    table.live.characters[character]?.review?.status === "submitted"
      ? morph(body, sheetView(character))
      : dialog.close();
  dialog.addEventListener("close", watch(draw));
  draw();
}

/** @typedef {ListedDuel & { overdue: boolean, member_name?: string, choices: MoveChoice[] }} DeskDuel */

/** @param {DeskDuel} duel */
function duelRow(duel) {
  return h(
    "li.listed",
    { "data-key": duel.id },
    duelButton(duel, ` · ${duel.member_name ?? t("sans joueur", "no player")}`),
    duel.choices.length > 0 && button(t("Trancher", "Decide"), () => openRuling(duel), duel.overdue ? "primary" : ""),
  );
}

/** @param {DeskDuel} duel */
function openRuling(duel) {
  const reason = freeText(t("Motif (facultatif)", "Reason (optional)"));
  const advice = t(
    "Rien ne se passe tant que vous ne décidez pas. Votre décision figurera dans le duel, et pourra être annulée.",
    "Nothing happens until you decide. Your decision goes in the duel’s record, and can be undone.",
  );
  const { node } = openForm(duelTitle(duel), {
    content: [h("div", {}, h("p.turn", {}, duelStatus(duel)), waitView(duel)), h("p.muted", {}, advice), reason.node],
    fields: { reason },
    buttons: duel.choices.map(({ label, command: { type, args } }) => ({
      label,
      run: () => send({ type, args: { ...args, reason: reason.read() } }),
    })),
  });
  node.classList.add("ruling");
}
