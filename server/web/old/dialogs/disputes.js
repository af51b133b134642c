// Contesting an entry, and settling it. An undo, a correction or a reroll shows its consequences first.

import { openForm } from "../forms/form.js";
import { textField } from "../forms/inputs.js";
import { realDiceField, rollsRealDice } from "../forms/real-dice.js";
import { schemaField } from "../forms/schema.js";
import { button, h } from "../kit/dom.js";
import { diff, merge } from "../../src/kit/json";
import { say, t, typeset } from "../../src/kit/language";
import { complain } from "../../src/kit/notices";
import { Problem } from "../../src/link/http";
import { send } from "../../src/link/outbox";
import { commandOf, findCommand, gameOfCommand, labelOf, shareOf } from "../../src/model/catalogue";
import { fetchEntry } from "../model/journal.js";
import { ask, mayAct, mayRule, nameOf, table } from "../model/table.js";
import { openEditor } from "./character.js";
import { outlookPanel } from "./outlook.js";
import { openSending, previewing } from "./previewing.js";

/** @param {Entry} entry */
const ruleOf = (entry) => entry.rule ?? entry.command.type;

/** The ways to amend an entry. @param {Entry} entry */
function amendments(entry) {
  if (entry.status !== "standing" || !findCommand(entry.command.type)?.undoable) return [];
  const isPlay = (gameOfCommand(ruleOf(entry)) || entry.dice.length) && entry.command.type !== "request.conclude";
  const setsRules = gameOfCommand(ruleOf(entry))?.screen.defined_by === ruleOf(entry);
  return [isPlay && !setsRules && "correct", entry.dice.length && "reroll", "undo"].filter(
    (type) => typeof type === "string",
  );
}

/** @param {Entry} entry @returns {string[]} */
export function disputesOf(entry) {
  const isContested = Object.values(table.live.contests).some((contest) => contest.entry === entry.seq);
  if (mayRule()) return [...(isContested ? ["uphold"] : []), ...amendments(entry)];
  return mayAct() && entry.status === "standing" && findCommand(entry.command.type)?.undoable ? ["contest"] : [];
}

/** @param {string} type @param {Entry} entry */
const titleOf = (type, { seq }) => `${say(commandOf(type).caption)} ${t(`l’entrée n° ${seq}`, `entry ${seq}`)}`;

/** It starts empty: a ruling is public and in the GM's name, so it never starts from a member's words. */
const reasonField = () =>
  textField({ name: "reason", label: labelOf("reason"), schema: {}, value: undefined, required: true });

/** @param {string} type @param {Entry} entry */
export function openDispute(type, entry) {
  if (type === "contest" || type === "uphold") return openWithReason(type, entry);
  return openAmendment(type, entry).catch(complain);
}

/** @param {string} type @param {Entry} entry */
function openWithReason(type, entry) {
  const reason = reasonField();
  openSending(titleOf(type, entry), () => ({ type, args: { entry: entry.seq, reason: reason.read() } }), {
    content: [h("blockquote", {}, typeset(entry.text)), reason.node],
    fields: { reason },
    label: say(commandOf(type).caption),
  });
}

/** @param {string} type @param {Entry} entry */
async function openAmendment(type, entry) {
  const reason = reasonField();
  const correction = type === "correct" ? await correctionField(entry) : undefined;
  const outlook = outlookPanel(() => preview.refresh());
  const dice = realDiceField();
  const summary = h("summary", {}, t("Vrais dés", "Real dice"));
  const newDice = h("details", { open: rollsRealDice(), hidden: type !== "reroll" }, summary, dice.node);
  const args = () => ({ entry: entry.seq, args: correction?.read(), drop: outlook.chosen() });
  let asked = "";
  /** @type {{ of: string, drop: number[] }} What the GM has been shown, and so agrees to. */
  let shown = { of: "", drop: [] };

  function draft() {
    asked = JSON.stringify(args());
    return { type, args: { ...args(), reason: reason.read() ?? "…" } };
  }

  /** @param {Json | undefined} found @param {Problem} [problem] */
  function show(found, problem) {
    controls[0].toggleAttribute("disabled", !found);
    shown = { of: asked, drop: found?.drop ?? [] };
    if (!found) return outlook.fail(problem, waysOn());
    newDice.hidden = Boolean(found.patch);
    outlook.show(type, found);
  }

  const preview = previewing(draft, show);

  function waysOn() {
    const others = amendments(entry).filter((other) => other !== type);
    const characters = Object.keys(table.live.characters).filter((id) =>
      entry.events.some(({ on }) => on.endsWith(id)),
    );
    /** @param {string} label @param {() => unknown} next */
    const instead = (label, next) => button(label, () => (dialog.close(), next()), "quiet");
    return [
      button(t("Réessayer", "Try again"), preview.refresh),
      others.map((other) => instead(titleOf(other, entry), () => openDispute(other, entry))),
      characters.map((id) =>
        instead(t(`Modifier la fiche : ${nameOf(id)}`, `Edit the sheet: ${nameOf(id)}`), () => openEditor(id)),
      ),
    ];
  }

  /** The form may have changed since its last preview. */
  async function agreed() {
    if (shown.of === JSON.stringify(args())) return shown.drop;
    const known = [...shown.drop, ...outlook.chosen()];
    /** @type {{ drop: number[] }} */
    const { drop } = await ask("preview", { body: draft() });
    if (drop.every((seq) => known.includes(seq))) return drop;
    throw new Problem({ code: "dependants" });
  }

  async function confirm() {
    try {
      const order = { type, args: { ...args(), reason: reason.read(), drop: await agreed() } };
      await send({ ...order, dice: newDice.hidden ? undefined : dice.read() });
    } catch (problem) {
      if (problem instanceof Problem && problem.code === "dependants") {
        problem.message = t(
          "Les conséquences ont changé entre-temps. Relisez-les, puis confirmez.",
          "The consequences have changed in the meantime. Read them again, then confirm.",
        );
        preview.refresh();
      }
      throw problem;
    }
  }

  const { dialog, controls } = openForm(titleOf(type, entry), {
    content: [h("blockquote", {}, typeset(entry.text)), correction?.node, reason.node, newDice, outlook.node],
    summary: outlook.summary,
    fields: { reason, dice, "": correction },
    buttons: [{ label: t("Confirmer", "Confirm"), run: confirm }],
  });
  correction?.node.addEventListener("input", preview.refresh);
  dialog.addEventListener("close", preview.stop);
}

/** Reads as the arguments that the GM has changed. @param {Entry} entry @returns {Promise<Field>} */
async function correctionField(entry) {
  const [type, { schema, args, seq }] = [ruleOf(entry), await played(entry)];
  const fixed = { character: args.character, duel: args.duel };
  const game = gameOfCommand(type);
  // A correction follows the rules of its day.
  const shared = game?.screen.defined_by && (await ask("state", { query: { at: seq } })).state.systems[game.key];
  const field = schemaField(schema, args, { game, type, fixed, isPast: true, shared });
  const initial = field.read();
  return { ...field, read: () => diff(initial, field.read()) };
}

/**
 * An answer's arguments are its request's, and a correction's are its target's, each with its own on top.
 * @param {Entry} entry
 * @returns {Promise<{ schema: Json, args: Json, seq: number }>}
 */
async function played(entry) {
  const { type, args } = entry.command;
  if (!["answer", "correct", "reroll"].includes(type)) return { schema: commandOf(type).args, args, seq: entry.seq };
  const base = type === "answer" ? await answered(entry) : await played(await fetchEntry(args.entry));
  return { seq: entry.seq, ...base, args: merge(base.args, args.args ?? {}) };
}

/** The request has closed since, so it is read from the moment before. @param {Entry} answer */
async function answered({ seq, command: { args }, events }) {
  /** @type {{ state: State }} */
  const { state } = await ask("state", { query: { at: seq - 1 } });
  const { command, waiting } = state.requests[args.request];
  return shareOf(command, args.character ?? waiting.find((id) => events.some(({ data }) => data.character === id)));
}
