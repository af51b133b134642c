// What this browser checks of every entry of the stream, whoever sent it.

import { raise } from "../model/alarms";
import { drawnDice, recompute } from "../model/proof";
import { seqIn, signaturesMatch } from "../model/signatures";
import { table } from "../model/table";
import type { Device, Entry } from "../protocol/entries";
import { isOwnKey, noteDevice } from "./device";
import { campaignId } from "./http";

/** `heard` are the entries just before it. */
export function screen(entry: Entry, heard: Entry[]) {
  if (entry.hidden) return;
  const { signature, witness, command } = entry;
  const me = table.me.value;
  const own = [entry.author === me && signature, witness?.member === me && witness].flatMap((by) => by || []);
  own.forEach(noteDevice);
  if (entry.author === me && command.type === "device.enrol") noteDevice(entry.events[0].data as Device);

  const saw = (head: string) => heard.every(({ seq, hash }) => seq !== seqIn(head) || head === `${seq}:${hash}`);
  if (![signature, witness].every((by) => !by || saw(by.head)) || !hasItsDice(entry)) raise("log", { entry });
  // A signature takes too long to check them all, so each device guards its own key, once the entry is on screen.
  else if (own.length) setTimeout(() => signaturesMatch(entry, isOwnKey) || raise("log", { entry }));
}

function hasItsDice(entry: Entry) {
  const { proof, signature, witness, dice } = entry;
  const drawn = drawnDice(entry);
  if (entry.command.type !== "correct" && dice.some((die) => die.from_seq)) return false;
  if (dice.some(({ source }) => source !== "server") && entry.assurance !== "entered") return false;
  if (!drawn.length) return true;
  const earned = signature ? (witness ? "witnessed" : "signed") : "server";
  if (!proof || (drawn.length === dice.length && entry.assurance !== earned)) return false;
  return (!signature || signature.commitment === proof.commitment) && recompute(campaignId, entry, proof).sound;
}
