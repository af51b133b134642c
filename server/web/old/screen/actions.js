// What a game's `Action` does for this viewer, if anything.

import { openCommand, sendAtOnce } from "../dialogs/command.js";
import { withChance } from "../dialogs/odds.js";
import { say } from "../../src/kit/language";
import { complain } from "../../src/kit/notices";
import { send } from "../../src/link/outbox";
import { commandOf } from "../../src/model/catalogue";
import { cast, controls, isGm, mayAct, mayAdminister } from "../model/table.js";
import { caption, read, resolve } from "./scope.js";

/** Taps on a gauge's small buttons come faster than their answers. @type {Promise<unknown>} */
let queued = Promise.resolve();

/** @param {string} type */
export function maySend(type) {
  const { role, args, for_moderators } = commandOf(type);
  const needsCharacter = args.required?.some((/** @type {string} */ name) => name.startsWith("character"));
  if (!for_moderators) return mayAdminister();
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
  const among = Object.entries(action.among ?? {}).map(([name, path]) => [
    name,
    (read(path, scope) ?? []).map((/** @type {string} */ value) => ({ value, label: value })),
  ]);
  const options = Object.fromEntries(among);
  return {
    queue: () => (queued = queued.then(() => send(order)).catch(complain)),
    label: action.at_once ? withChance(label, order) : label,
    /** @param {() => void} [history] */
    run: (history) =>
      action.at_once
        ? sendAtOnce(order, label)
        : openCommand(order, { title: subject ?? label, history, asks: { options } }),
  };
}
