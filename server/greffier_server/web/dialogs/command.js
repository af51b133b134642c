// The form of any command: its odds first, then its arguments, then secrecy and real dice.

import { openForm } from "../forms/form.js";
import { freeText } from "../forms/inputs.js";
import { choiceOf } from "../forms/pickers.js";
import { schemaField } from "../forms/schema.js";
import { button, h } from "../kit/dom.js";
import { icon } from "../kit/icons.js";
import { merge } from "../kit/json.js";
import { say, t } from "../kit/language.js";
import { device } from "../kit/storage.js";
import { Problem } from "../link/http.js";
import { send } from "../link/outbox.js";
import { commandOf, gameOfCommand } from "../model/catalogue.js";
import { isGm, mayEnterDice, nameOf, plays, table } from "../model/table.js";
import { oddsPanel } from "./odds.js";

/** @typedef {{ title?: string, history?: () => void, problem?: Problem }} Opening */

export const rollsRealDice = () => mayEnterDice() && Boolean(device.get("real-dice"));

/** In one tap. A refusal opens the form, so that it can be read and acted on. @param {Order} order @param {string} title */
export async function sendAtOnce(order, title) {
  const open = order.type === "answer" ? openAnswer : openCommand;
  if (rollsRealDice()) return open(order, { title });
  try {
    await send(merge({}, order));
  } catch (problem) {
    if (!(problem instanceof Problem)) throw problem;
    open(order, { title, problem });
  }
}

/** Given arguments are settled, but for lists, which the form starts from. @param {Order} order @param {Opening} [opening] */
export function openCommand({ type, args }, opening = {}) {
  const { caption, gm_args, group, role, args: schema } = commandOf(type);
  const fixed = Object.fromEntries(Object.entries(args).filter(([, value]) => !Array.isArray(value)));
  const game = gameOfCommand(type);
  const field = schemaField(schema, args, { game, type, fixed, only: (name) => isGm() || !gm_args.includes(name) });
  const read = () => ({ type, args: merge({}, { ...fixed, ...field.read() }) });
  const isAskable = isGm() && role === "player" && (group || "character" in schema.properties);
  const asking = isAskable && !type.startsWith("character.") ? askingFor(group, fixed.character) : undefined;
  const about = [fixed.character && nameOf(fixed.character), opening.title && game && say(caption)];
  const title = opening.title ?? say(caption);
  return openOrderForm(
    read,
    field,
    about.filter((text) => text && text !== title),
    { ...opening, title },
    asking,
  );
}

/** A request, with the choices that it leaves to the player. @param {Order} order @param {Opening} opening */
export function openAnswer({ args }, opening) {
  const request = table.live.requests[args.request];
  if (!request) return undefined;
  const { type, args: asked } = request.command;
  const { player_choices, args: schema } = commandOf(type);
  const fixed = { ...asked, character: args.character };
  const field = schemaField(
    schema,
    {},
    { game: gameOfCommand(type), type, fixed, only: (name) => player_choices.includes(name) },
  );
  const read = () => ({ type: "answer", args: { ...args, args: field.read() } });
  return openOrderForm(read, field, [nameOf(args.character), request.note].filter(Boolean), opening);
}

/** A GM mostly asks players for their rolls, and rolls for the rest. @param {boolean} group @param {string} [character] */
const askingFor = (group, character) => (group || (character && !plays(character)) ? "first" : "second");

/**
 * @param {() => Order} read
 * @param {Field} field
 * @param {Child[]} about
 * @param {Opening} opening
 * @param {"first" | "second"} [asking] Where to offer the GM's "ask the player".
 */
function openOrderForm(read, field, about, { title = "", history, problem }, asking) {
  const manner = mannerFields(Boolean(asking));
  const verb = h("span", {}, t("Valider", "Confirm"));
  const odds = oddsPanel(read, (rolls) => (verb.textContent = rolls ? t("Lancer", "Roll") : t("Valider", "Confirm")));
  const roll = { label: verb, run: () => send({ ...read(), ...manner.envelope() }) };
  const ask = {
    label: t("Demander le jet", "Ask for the roll"),
    run: () =>
      send({
        type: "request",
        args: { command: read(), note: manner.note.read() },
        visibility: manner.envelope().visibility,
      }),
  };
  const opened = openForm(title, {
    content: [about.length > 0 && h("p.muted", {}, about.join(" · ")), odds.node, field.node, manner.node],
    fields: { "": field, "command.args": field, dice: manner.dice, note: asking && manner.note },
    buttons: asking === "first" ? [ask, roll] : asking ? [roll, ask] : [roll],
    links:
      history && button([icon("history"), t("Historique de cette valeur", "History of this value")], history, "quiet"),
  });
  field.node.addEventListener("input", odds.refresh);
  opened.dialog.addEventListener("close", odds.stop);
  if (problem) opened.blame(problem);
  return opened;
}

/** @param {boolean} withNote */
function mannerFields(withNote) {
  const visibility = choiceOf(t("Qui le voit", "Who sees it"), [
    { value: "public", label: t("Toute la table", "The whole table") },
    { value: "private", label: t("Privé : le joueur et le MJ", "Private: the player and the GM") },
    { value: "blind", label: t("À l’aveugle : le MJ seul", "Blind: the GM alone") },
  ]);
  const dice = freeText(t("Vrais dés, dans l’ordre", "Real dice, in order"), "", { examples: ["6 4 8"] });
  const note = freeText(t("Un mot pour le joueur", "A word for the player"));
  const summary = mayEnterDice() ? t("Secret et vrais dés", "Secrecy and real dice") : t("Secret", "Secrecy");
  const fields = h("div.fields", {}, visibility.node, mayEnterDice() && dice.node, withNote && note.node);
  return {
    node: h("details", { open: rollsRealDice() }, h("summary", {}, summary), fields),
    dice,
    note,
    envelope: () => ({ visibility: visibility.read(), dice: faces(dice.read()) }),
  };
}

/** "6 4 8", or percentile dice as they lie: "90 + 0". @param {string} [text] */
function faces(text) {
  const typed = text
    ?.replace(/\s*\+\s*/g, "+")
    .split(/[\s,;]+/)
    .filter(Boolean);
  return typed?.map((face) => (/^\d{1,4}$/.test(face) && face !== "00" ? Number(face) : face));
}
