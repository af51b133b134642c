// Which entries and moves concern the viewer in person.

import { fetchEntry, journal } from "../model/journal";
import { isStaff, live, table } from "../model/table";
import type { Entry } from "../protocol/entries";
import type { Move } from "../protocol/moves";

const RULINGS = ["undo", "correct", "reroll", "uphold"];

export const isMine = (entry: Entry) =>
  entry.hidden ? Boolean(entry.next_commitment) : entry.author === table.me.value;

/** Staff read every whisper, but are addressed only by a player's that names nobody else. */
export function isWhisperToMe(entry: Entry) {
  if (entry.hidden || isMine(entry) || entry.status !== "standing") return false;
  if (entry.command.type !== "note" || entry.visibility === "public") return false;
  return entry.to?.length ? entry.to.includes(table.me.value) : isStaff();
}

const isMyRoll = (entry: Entry) =>
  !entry.hidden && (isMine(entry) || live.characters.value[entry.command.args.character]?.owner === table.me.value);

/** Ask before the entry's patch is applied, since that closes the contest. */
export async function ruledOn(entry: Entry): Promise<"contest" | "roll" | undefined> {
  if (entry.hidden || isMine(entry) || !RULINGS.includes(entry.command.type)) return undefined;
  const target: number = entry.command.args.entry;
  const reached: number[] = [target, ...(entry.result?.undone ?? [])];
  const contests = Object.values(live.contests.value);
  if (contests.some(({ member, entry }) => member === table.me.value && reached.includes(entry))) return "contest";
  const held = journal.recent.value.filter(({ seq }) => reached.includes(seq));
  if (!held.some(({ seq }) => seq === target)) held.push(await fetchEntry(target));
  return held.some(isMyRoll) ? "roll" : undefined;
}

/** Ending one's turn is optional, but it is how the turn order says that the turn has come. */
export const isAwaited = ({ optional, choices }: Move) =>
  !optional || choices.some(({ command }) => command.type === "turns.pass");
