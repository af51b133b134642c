// What a game's `Action` does for this viewer, if anything.

import { openCommand, sendAtOnce } from "../dialogs/command.js";
import { withChance } from "../dialogs/odds.js";
import { say } from "../kit/language.js";
import { commandOf } from "../model/catalogue.js";
import { cast, controls, isGm, mayAct } from "../model/table.js";
import { caption, resolve } from "./scope.js";

/** @param {string} type */
export function maySend(type) {
  const { role, args } = commandOf(type);
  const needsCharacter = args.required?.some((/** @type {string} */ name) => name.startsWith("character"));
  return mayAct() && (isGm() || (role === "player" && (!needsCharacter || cast().some(controls))));
}

/** @param {Action} action @param {Scope} scope @param {string} [subject] The stat that was tapped. */
export function bind(action, scope, subject) {
  const { character, duel_id: duel } = scope.values;
  if (!maySend(action.type) || (character && !controls(character))) return undefined;
  const command = commandOf(action.type);
  const implied = Object.entries({ character, duel, label: subject }).filter(
    ([name]) => name in command.args.properties,
  );
  const order = { type: action.type, args: { ...Object.fromEntries(implied), ...resolve(action.args ?? {}, scope) } };
  const label = caption(action.caption, scope) || say(command.caption);
  return {
    label: action.at_once ? withChance(label, order) : label,
    /** @param {() => void} [history] */
    run: (history) =>
      action.at_once ? sendAtOnce(order, label) : openCommand(order, { title: subject ?? label, history }),
  };
}
