// One move: its prompt, and a button for each choice.

import { openAnswer, openCommand, sendAtOnce } from "../dialogs/command.js";
import { disputesOf, openDispute } from "../dialogs/disputes.js";
import { withChance } from "../dialogs/odds.js";
import { button, h } from "../kit/dom.js";
import { iconButton } from "../kit/icons.js";
import { equal } from "../../src/kit/json";
import { say, t, typeset } from "../../src/kit/language";
import { commandOf, gameOfCommand } from "../../src/model/catalogue";
import { peekEntry } from "../model/journal.js";
import { dismiss, waiting } from "../model/moves.js";
import { changed } from "../model/table.js";
import { waitOf } from "./wait.js";

let tick = 0;

/** @param {Move} move */
export function moveView(move) {
  const isOthers = waiting.others.includes(move);
  const contested = move.entry && peekEntry(move.entry);
  const buttons = move.entry
    ? contested &&
      disputesOf(contested).map((type) => button(say(commandOf(type).caption), () => openDispute(type, contested)))
    : move.choices.map((choice) => choiceButton(move, choice, isOthers));
  return h(
    `div.prompt.${isOthers ? "awaited" : ""}`,
    { "data-key": move.id, role: "group", "aria-label": move.prompt },
    h(
      "header",
      {},
      h("h3", {}, typeset(move.prompt)),
      countdown(move),
      optionsButton(move),
      move.optional && iconButton("close", t("Ignorer", "Dismiss"), () => dismiss(move)),
    ),
    move.duel && !move.optional && waitOf(move.duel),
    contested && h("p.line", {}, typeset(contested.text)),
    h("div.inline", {}, buttons),
  );
}

/** @param {Move} move @param {MoveChoice} choice @param {boolean} isOthers */
function choiceButton(move, choice, isOthers) {
  const { label, command, needs, notices } = choice;
  const isAlike = command.type === move.choices[0].command.type && !needs;
  const look = !isOthers && (isAlike || choice === move.choices[0]) ? "primary" : "";
  if (needs || notices) return button(label, () => openChoice(move, choice), look);
  const text = gameOfCommand(command.type) || command.type === "answer" ? withChance(label, command) : label;
  return button(text, () => sendAtOnce(command, move.prompt), look);
}

/** The whole form behind the leading one-tap buttons, for a skill, a secret or real dice. @param {Move} move */
function optionsButton(move) {
  const [leading] = move.choices;
  const hasOptions = move.choices.some(({ command, may_add }) => may_add || command.type === "answer");
  if (leading.needs || !hasOptions) return undefined;
  return iconButton("settings", t("Détails et options", "Details and options"), () => openChoice(move, leading));
}

/** What sets a choice apart from its like, such as its target, can be changed in the form. @param {Move} move @param {MoveChoice} choice */
function openChoice(move, { label, command: { type, args }, needs = [], options, may_add = [] }) {
  const title = move.prompt;
  if (type === "answer") return openAnswer({ type, args }, { title });
  const alike = move.choices.filter((other) => other.command.type === type && !other.needs && !needs.length);
  const varying = alike.flatMap(({ command }) =>
    Object.keys({ ...args, ...command.args }).filter((name) => !equal(command.args[name], args[name])),
  );
  const open = [...needs, ...may_add, ...varying];
  const settled = Object.fromEntries(Object.entries(args).filter(([name]) => !open.includes(name)));
  return openCommand(
    { type, args: settled },
    { title, asks: { open, needs, options, start: args, label: needs.length ? label : undefined } },
  );
}

/** @param {Move} move */
function countdown({ at, seconds }) {
  if (!seconds) return undefined;
  const left = Math.min(Math.max(Math.ceil(seconds - (Date.now() - Date.parse(at)) / 1000), 0), seconds);
  clearTimeout(tick);
  if (left) tick = setTimeout(changed, 1000);
  const text = `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`;
  return h("b.countdown", { role: "timer" }, left ? text : t("Temps écoulé", "Time is up"));
}
