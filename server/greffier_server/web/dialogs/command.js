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
import { commandOf, gameOfCommand, shareOf } from "../model/catalogue.js";
import { isGm, mayEnterDice, nameOf, plays, table } from "../model/table.js";
import { oddsPanel } from "./odds.js";

/** @typedef {"first" | "second" | "never"} Asking Where the GM's "ask the player" stands among the buttons. */
/** @typedef {{ title?: string, history?: () => void, problem?: Problem }} Opening */

/** Unlike housekeeping, play can be secret and may take dice. @param {string} type */
const isPlay = (type) => Boolean(gameOfCommand(type)) || ["answer", "roll", "note"].includes(type);

const rollsRealDice = () => mayEnterDice() && Boolean(device.get("real-dice"));

/** In one tap. A refusal opens the form, so that it can be read and acted on. @param {Order} order @param {string} title */
export async function sendAtOnce(order, title) {
  const open = order.type === "answer" ? openAnswer : openCommand;
  if (rollsRealDice() && isPlay(order.type)) return open(order, { title });
  try {
    await send(merge({}, order));
  } catch (problem) {
    if (!(problem instanceof Problem)) throw problem;
    open(order, { title, problem });
  }
}

/** Given arguments are settled, but for lists, which the form starts from. @param {Order} order @param {Opening} [opening] */
export function openCommand({ type, args }, opening = {}) {
  const { caption, gm_args, player_choices, group, role, args: schema } = commandOf(type);
  const fixed = Object.fromEntries(Object.entries(args).filter(([, value]) => !Array.isArray(value)));
  const game = gameOfCommand(type);
  const field = schemaField(schema, args, { game, type, fixed, only: (name) => isGm() || !gm_args.includes(name) });
  const read = () => ({ type, args: merge({}, { ...fixed, ...field.read() }) });
  const isAskable = isGm() && isPlay(type) && (group || "character" in schema.properties);
  /** A GM mostly asks players for their rolls, and rolls for the rest. @param {boolean} drawsDice @returns {Asking} */
  function asking(drawsDice) {
    const { character } = read().args;
    if (!isAskable || !(drawsDice || player_choices.length)) return "never";
    return role === "player" && (group || (character && !plays(character))) ? "first" : "second";
  }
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
  const { type } = request.command;
  const { schema, args: asked } = shareOf(request.command, args.character);
  const fixed = { ...asked, character: args.character };
  const field = schemaField(
    schema,
    {},
    { game: gameOfCommand(type), type, fixed, only: (name) => commandOf(type).player_choices.includes(name) },
  );
  const read = () => ({ type: "answer", args: { ...args, args: field.read() } });
  return openOrderForm(read, field, [nameOf(args.character), request.note].filter(Boolean), opening);
}

/**
 * @param {() => Order} read
 * @param {Field} field
 * @param {Child[]} about
 * @param {Opening} opening
 * @param {(drawsDice: boolean) => Asking} [asking]
 */
function openOrderForm(read, field, about, { title = "", history, problem }, asking = () => "never") {
  const manner = mannerFields();
  const odds = oddsPanel(read, arrange);
  const request = () => ({ type: "request", args: { command: read(), note: manner.note.read() } });
  const opened = openForm(title, {
    content: [
      about.length > 0 && h("p.muted", {}, about.join(" · ")),
      odds.node,
      field.node,
      isPlay(read().type) && manner.node,
    ],
    fields: { "": field, "command.args": field, dice: manner.dice, note: manner.note },
    buttons: [
      {
        label: t("Valider", "Confirm"),
        run: () => send({ ...read(), visibility: manner.visibility.read(), dice: faces(manner.dice.read()) }),
      },
      {
        label: t("Demander le jet", "Ask for the roll"),
        run: () => send({ ...request(), visibility: manner.visibility.read() }),
      },
    ],
    links:
      history && button([icon("history"), t("Historique de cette valeur", "History of this value")], history, "quiet"),
  });

  /** Only a preview tells whether a command draws dice. @param {boolean} drawsDice */
  function arrange(drawsDice) {
    const [[doIt, askIt], place] = [opened.controls, asking(drawsDice)];
    doIt.textContent = drawsDice ? t("Lancer", "Roll") : t("Valider", "Confirm");
    doIt.classList.toggle("primary", place !== "first");
    askIt.classList.toggle("primary", place === "first");
    askIt.hidden = manner.note.node.hidden = place === "never";
    // Enter presses whichever comes first.
    if (place === "first" && !doIt.previousSibling) doIt.before(askIt);
    if (place !== "first" && doIt.previousSibling) doIt.after(askIt);
  }

  arrange(read().type === "roll" || commandOf(read().type).group);
  field.node.addEventListener("input", odds.refresh);
  opened.dialog.addEventListener("close", odds.stop);
  if (problem) opened.blame(problem);
  return opened;
}

function mannerFields() {
  const visibility = choiceOf(t("Qui le voit", "Who sees it"), [
    { value: "public", label: t("Toute la table", "The whole table") },
    { value: "private", label: t("Privé : le joueur et le MJ", "Private: the player and the GM") },
    { value: "blind", label: t("À l’aveugle : le MJ seul", "Blind: the GM alone") },
  ]);
  const dice = freeText(t("Vrais dés, dans l’ordre", "Real dice, in order"), "", { examples: ["6 4 8"] });
  const note = freeText(t("Un mot pour le joueur", "A word for the player"));
  const summary = mayEnterDice() ? t("Secret et vrais dés", "Secrecy and real dice") : t("Secret", "Secrecy");
  const fields = h("div.fields", {}, visibility.node, mayEnterDice() && dice.node, note.node);
  return {
    node: h("details", { open: rollsRealDice() }, h("summary", {}, summary), fields),
    dice,
    note,
    visibility,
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
