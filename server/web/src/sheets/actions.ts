// The actions of a layout: which of them this viewer may use, and what they do.

import { openCommand, sendAtOnce } from "../commands/open";
import { maySend } from "../commands/rights";
import { send } from "../link/outbox";
import { complain } from "../model/refusals";
import { controls } from "../model/table";
import type { Action, Part } from "../protocol/layouts";

export const mayRun = ({ command, character }: Action) => maySend(command.type) && (!character || controls(character));

/** Without the actions that `may` refuses, nor the groups that this leaves empty. */
export function usable(parts: Part[], may: (action: Action) => boolean): Part[] {
  const kept = (action?: Action) => (action && may(action) ? action : undefined);
  return parts.flatMap((part): Part[] => {
    if (part.kind === "action") return may(part) ? [part] : [];
    const beside = part.beside?.filter(may);
    if (part.kind === "group") {
      const inner = usable(part.parts, may);
      return inner.length || beside?.length ? [{ ...part, parts: inner, beside }] : [];
    }
    const steps = part.kind === "gauge" && { down: kept(part.down), up: kept(part.up) };
    return [{ ...part, ...steps, action: kept(part.action), beside }];
  });
}

/** `title` heads its form, which may offer the `history` of the value that was tapped. */
export function run(action: Action, title = action.label, history?: () => void) {
  const { command, without = [], among = {} } = action;
  if (action.at_once) return sendAtOnce(command, action.label);
  const args = { ...command.args, ...Object.fromEntries(without.map((name) => [name, null])) };
  const options = Object.entries(among).map(([name, values]) => [
    name,
    values.map((value) => ({ value, label: value })),
  ]);
  openCommand(
    { type: command.type, args },
    { title, history, about: title === action.label ? undefined : action.label, among: Object.fromEntries(options) },
  );
}

let queued: Promise<unknown> = Promise.resolve();

/** Taps on a gauge's small buttons come faster than their answers. */
export function queue({ command }: Action) {
  queued = queued.then(() => send(command)).catch(complain);
}
