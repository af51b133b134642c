// The ways in which the viewer may dispute an entry, or settle a dispute.

import { findCommand, gameOfCommand } from "../model/catalogue";
import { live, mayAct, mayRule } from "../model/table";
import type { Entry } from "../protocol/entries";

export type Ruling = "uphold" | "correct" | "reroll" | "undo";

const isAmendable = (entry: Entry) => entry.status === "standing" && findCommand(entry.command.type)?.undoable;

export const contestsOf = (seq: number) => Object.values(live.contests.value).filter(({ entry }) => entry === seq);

function amendmentsOf(entry: Entry): Ruling[] {
  if (!isAmendable(entry)) return [];
  const rule = entry.rule ?? entry.command.type;
  const [game, hasDice] = [gameOfCommand(rule), entry.dice.length > 0];
  const isPlay = (game || hasDice) && entry.command.type !== "request.conclude" && game?.defined_by !== rule;
  return ([isPlay && "correct", hasDice && "reroll", "undo"] as const).filter((type) => !!type);
}

export const rulingsOn = (entry: Entry): Ruling[] => [
  ...(contestsOf(entry.seq).length ? (["uphold"] as const) : []),
  ...amendmentsOf(entry),
];

export function disputesOf(entry: Entry): (Ruling | "contest")[] {
  if (mayRule()) return rulingsOn(entry);
  return mayAct() && isAmendable(entry) ? ["contest"] : [];
}
