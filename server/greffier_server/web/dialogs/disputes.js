// Contesting an entry, and settling it. An undo, a correction or a reroll shows its consequences first.

import { openForm } from "../forms/form.js";
import { textField } from "../forms/inputs.js";
import { schemaField } from "../forms/schema.js";
import { h } from "../kit/dom.js";
import { diff, merge } from "../kit/json.js";
import { say, t, typeset } from "../kit/language.js";
import { morph } from "../kit/morph.js";
import { complain } from "../kit/notices.js";
import { send } from "../link/outbox.js";
import { commandOf, findCommand, gameOfCommand, labelOf, shareOf } from "../model/catalogue.js";
import { fetchEntry } from "../model/journal.js";
import { ask, mayAct, mayRule, table } from "../model/table.js";
import { consequences } from "../views/changes.js";
import { previewing } from "./odds.js";

const MOST_DEPENDANTS_TOLD = 20;

/** @param {Entry} entry */
const ruleOf = (entry) => entry.rule ?? entry.command.type;

/** The ways to amend an entry. @param {Entry} entry */
function amendments(entry) {
  if (entry.status !== "standing" || !findCommand(entry.command.type)?.undoable) return [];
  const isPlay = (gameOfCommand(ruleOf(entry)) || entry.dice.length) && entry.command.type !== "request.conclude";
  return [isPlay && "correct", entry.dice.length && "reroll", "undo"].filter((type) => typeof type === "string");
}

/** @param {Entry} entry @returns {string[]} */
export function disputesOf(entry) {
  const isContested = Object.values(table.live.contests).some((contest) => contest.entry === entry.seq);
  if (mayRule()) return [...(isContested ? ["uphold"] : []), ...amendments(entry)];
  return mayAct() && entry.status === "standing" && findCommand(entry.command.type)?.undoable ? ["contest"] : [];
}

/** @param {string} type @param {Entry} entry */
const titleOf = (type, { seq }) => `${say(commandOf(type).caption)} ${t(`l’entrée n° ${seq}`, `entry ${seq}`)}`;

/** @param {string} [value] */
const reasonField = (value) =>
  textField({ name: "reason", label: labelOf("reason"), schema: {}, value, required: true });

/** @param {string} type @param {Entry} entry */
export function openDispute(type, entry) {
  if (type === "contest" || type === "uphold") return openWithReason(type, entry);
  return openAmendment(type, entry).catch(complain);
}

/** @param {string} type @param {Entry} entry */
function openWithReason(type, entry) {
  const [reason, label] = [reasonField(), say(commandOf(type).caption)];
  openForm(titleOf(type, entry), {
    content: [h("blockquote", {}, typeset(entry.text)), reason.node],
    fields: { reason },
    buttons: [{ label, run: () => send({ type, args: { entry: entry.seq, reason: reason.read() } }) }],
  });
}

/** @param {string} type @param {Entry} entry */
async function openAmendment(type, entry) {
  const reason = reasonField(Object.values(table.live.contests).find((contest) => contest.entry === entry.seq)?.reason);
  const correction = type === "correct" ? await correctionField(entry) : undefined;
  const args = () => ({ entry: entry.seq, args: correction?.read() });
  const outlook = h("div.outlook", { "aria-live": "polite", tabindex: 0 });
  /** @type {number[]} What the GM has been shown, and so agrees to. */
  let drop = [];

  const preview = previewing(
    () => ({ type, args: { ...args(), reason: reason.read() ?? "…" } }),
    async (found, problem) => {
      const dependants = await Promise.all(found?.drop.slice(0, MOST_DEPENDANTS_TOLD).map(fetchEntry) ?? []);
      morph(
        outlook,
        h("h3", {}, t("Conséquences", "Consequences")),
        found ? told(type, found, dependants) : h("p.notice", {}, problem?.message),
      );
      drop = found?.drop ?? [];
    },
  );
  const { dialog } = openForm(titleOf(type, entry), {
    content: [h("blockquote", {}, typeset(entry.text)), correction?.node, reason.node],
    summary: outlook,
    fields: { reason, "": correction },
    buttons: [
      { label: t("Confirmer", "Confirm"), run: () => send({ type, args: { ...args(), reason: reason.read(), drop } }) },
    ],
  });
  correction?.node.addEventListener("input", preview.refresh);
  dialog.addEventListener("close", preview.stop);
}

/** @param {string} type @param {Json} preview @param {Entry[]} dependants */
function told(type, { drop, patch, text, carried = [], older_rules }, dependants) {
  const untold = drop.length - dependants.length;
  return [
    type === "correct" && text && h("p", {}, text),
    !patch && h("p", {}, t("De nouveaux dés seront lancés.", "New dice will be rolled.")),
    consequences(table.live, patch ?? {}),
    carried.length > 0 && [
      h("p", {}, t("Rejoué avec les mêmes dés :", "Played again with the same dice:")),
      h(
        "ul",
        {},
        carried.map((/** @type {Entry} */ step) => h("li", {}, step.text)),
      ),
    ],
    drop.length
      ? h(
          "div.notice",
          {},
          h(
            "p",
            {},
            t(
              "Ces entrées en dépendent et seront annulées aussi :",
              "These entries depend on it and will be undone too:",
            ),
          ),
          h(
            "ul",
            {},
            dependants.map(({ seq, text }) => h("li", {}, `${t("n°\u00a0", "#")}${seq} · ${text}`)),
          ),
          untold > 0 && h("p", {}, t(`… et ${untold} de plus.`, `… and ${untold} more.`)),
          older_rules &&
            h("p", {}, t("Certaines ont été jouées sous d’anciennes règles.", "Some were played under older rules.")),
        )
      : h("p.muted", {}, t("Aucune autre entrée n’est annulée.", "No other entry is undone.")),
  ];
}

/** Reads as the arguments that the GM has changed. @param {Entry} entry @returns {Promise<Field>} */
async function correctionField(entry) {
  const [type, { schema, args }] = [ruleOf(entry), await played(entry)];
  const fixed = { character: args.character, duel: args.duel };
  const field = schemaField(schema, args, { game: gameOfCommand(type), type, fixed });
  const initial = field.read();
  return { ...field, read: () => diff(initial, field.read()) };
}

/**
 * An answer's arguments are its request's, and a correction's are its target's, each with its own on top.
 * @param {Entry} entry
 * @returns {Promise<{ schema: Json, args: Json }>}
 */
async function played(entry) {
  const { type, args } = entry.command;
  if (!["answer", "correct", "reroll"].includes(type)) return { schema: commandOf(type).args, args };
  const base = type === "answer" ? await answered(entry) : await played(await fetchEntry(args.entry));
  return { ...base, args: merge(base.args, args.args ?? {}) };
}

/** The request has closed since, so it is read from the moment before. @param {Entry} answer */
async function answered({ seq, command: { args }, events }) {
  /** @type {{ state: State }} */
  const { state } = await ask("state", { query: { at: seq - 1 } });
  const { command, waiting } = state.requests[args.request];
  return shareOf(command, args.character ?? waiting.find((id) => events.some(({ data }) => data.character === id)));
}
