// What this browser remembers, and checks against the server. `client/checking.py` does the same in Python.

import { computed } from "@preact/signals";
import { equal, isMap, type Json } from "../kit/json";
import { device } from "../kit/storage";
import { raise } from "../model/alarms";
import { drawnDice, recompute } from "../model/proof";
import { PINNED_DIGITS, seqIn } from "../model/signatures";
import { isStaff, myself, table } from "../model/table";
import type { Order } from "../protocol/commands";
import type { Die, Entry } from "../protocol/entries";
import { forgetThePast, isOwnKey, ownDevices, past, remember, signCommand, type Signed } from "./device";
import { type Call, campaignId, randomId } from "./http";
import { screen } from "./screening";
import { tickOff } from "./witnessing";

/** An entry, and the commitment just after it. */
export type Position = { seq: number; hash: string; commitment: string };
export type Sent = Order & { id: string; commitment: string; signature?: Signed };
/** `command` is there if the entry shows it in part. */
type Answer = { sent: Sent; entry: Entry; command?: Json };
/** With the commitment that it used, and the start of its signature. */
type OwnRoll = Position & { id: string; type: string; signed?: string; isResent: boolean };
type Ask = (path: string, call?: Call) => Promise<Json>;

const ROLLS_REMEMBERED = 500;
const ENTRIES_HEARD = 100;
const SECRECY = ["public", "private", "blind"];
const ADDED: Record<string, string> = { "campaign.configure": "defaults", roll: "saved", "table.define": "secret" };
const NAMES = ["name", "alias"];
const STEM_CHARS = 113;
const TAKEN_DOWN = "[…";
const SPACES = [
  ..."\t\n\v\f\r\x1c\x1d\x1e\x1f \x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000",
  ..."\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a",
];

/** `refused` is the last command, if it was refused. */
export const memory: { position: Position; refused?: Sent } = { position: { seq: 0, hash: "", commitment: "" } };

/** The stream may bring an entry before the reply does, or after. */
let heard: Entry[] = [];
const unheard: Map<number, Answer> = new Map();

const ROLLS = `rolls.${campaignId}`;
/** By member. It holds no words, which may be erased. */
const allRolls = computed<Record<string, OwnRoll[] | undefined>>(() => device.get(ROLLS) ?? {});
const rolls = () => allRolls.peek()[table.me.value] ?? [];

function changeRolls(change: (held: OwnRoll[]) => OwnRoll[]) {
  // Read afresh, since another tab may have rolled a moment ago.
  const held = device.get(ROLLS) ?? {};
  device.set(ROLLS, { ...held, [table.me.value]: change(held[table.me.value] ?? []).slice(-ROLLS_REMEMBERED) });
}

/**
 * Starts from the server's word, when a page opens or its position is lost. It says whether the log has lost any
 * entry that this browser saw, and raises that alarm. `known` is the evidence, if the caller already has some.
 */
export async function startAfresh(ask: Ask, known?: Json) {
  heard = [];
  const { id, seq, hash, commitment, devices } = await ask("me");
  [table.me.value, ownDevices.value] = [id, devices];
  memory.position = { seq, hash, commitment };
  const head = `${seq}:${hash}`;
  const lost = known ?? (await lostPin(ask, past().head === head ? [] : Object.values(past())));
  if (lost) loseHistory({ seq: seq + 1 }, { ...lost, head });
  remember({ head });
}

/** The first of those that the log does not hold, with what it has in its place. */
export async function lostPin(ask: Ask, pins: string[]) {
  const found = await Promise.all(
    pins.map(async (pin) => {
      const [logged]: Entry[] = (await ask("entries", { query: { after: seqIn(pin) - 1, limit: 1 } })).entries;
      return logged && [`${logged.seq}:${logged.hash}`, followsOf(logged)].includes(pin) ? [] : { pin, logged };
    }),
  );
  return found.flat()[0];
}

const signedWith = ({ signature }: { signature?: { value: string } }) => signature?.value.slice(0, PINNED_DIGITS);
const followsOf = (entry: Entry) => entry.signature && `${entry.seq}:${signedWith(entry)}`;

/** A witness's signature feeds the dice, so one on a player's roll could only be the host's doing. */
const isSignedAs = (signed: string | undefined, entry: Entry) =>
  signedWith(entry) === signed && (!entry.witness || isStaff());

/** The member's new one, if this is their own roll, seen or blind, or a renewal of the seeds. */
export function commitmentIn(entry: Entry) {
  if (entry.hidden || (entry.author === table.me.value && entry.proof)) return entry.next_commitment;
  return entry.command.type === "seeds.renew"
    ? String(entry.command.args.commitments[table.me.value] ?? "")
    : undefined;
}

/** It never moves past entries that it has missed, unless this one settles the commitment. */
export function advance(entry: Entry) {
  const [held, commitment] = [memory.position, commitmentIn(entry)];
  if (entry.seq === held.seq + 1 || (entry.seq > held.seq && commitment))
    memory.position = { seq: entry.seq, hash: entry.hash, commitment: commitment || held.commitment };
  remember({ head: `${entry.seq}:${entry.hash}` });
}

/**
 * The id and the salt are drawn after the commitment is known, or the server could pick a seed to suit them.
 * A command that was refused is sent again as it was, so that refusing it does not bring other dice.
 */
export function seal(order: Order, resends = 0): Sent {
  const { refused, position } = memory;
  const bare = (sealed: Json) => ({ ...sealed, id: undefined, commitment: undefined, signature: undefined });
  const [asked, last] = JSON.parse(JSON.stringify([bare(order), refused && bare(refused)]));
  const { commitment } = position;
  memory.refused = undefined;
  if (refused && equal(asked, last)) {
    if (refused.commitment === commitment) return refused;
    resends = Math.max(resends, (refused.signature?.resent ?? 0) + 1);
  }
  const command = { ...asked, id: randomId() };
  return { ...command, commitment, ...(maySign() && { signature: signCommand(command, commitment, resends) }) };
}

export const maySign = () => myself()?.role !== "spectator";

/** Throws its alarm unless the reply is right. */
export function checkAnswer(answer: Answer, isResent: boolean) {
  const { sent, entry } = answer;
  const { seq, hash } = entry;
  advance(entry);
  if (!isWhatWasSent(answer, entry)) throw raise("command", answer);
  const signed = signedWith(sent);
  if (entry.signature?.value !== sent.signature?.value || !isSignedAs(signed, entry)) throw raise("signature", answer);
  if (!entry.hidden && !diceFollow(sent, entry)) throw raise("dice", answer);
  // Naming a secret entry would show whose it is.
  if (entry.visibility === "public") remember({ follows: followsOf(entry) });
  if (entry.proof || entry.next_commitment) {
    const roll = { seq, hash, id: sent.id, type: sent.type, commitment: sent.commitment, signed, isResent };
    changeRolls((held) => [...held.filter((other) => other.seq !== seq), roll]);
  }
  const logged = heard.filter((other) => other.seq === seq).at(-1);
  if (logged) compare(answer, logged);
  else unheard.set(seq, answer);
}

/** For each entry of the stream. */
export function hear(entry: Entry) {
  const answer = unheard.get(entry.seq);
  unheard.delete(entry.seq);
  // What this browser has sent is compared with its answer, which tells more.
  const isAwaited =
    answer || (table.sending.peek() && entry.author === table.me.value && isOwnKey(entry.signature?.key));
  if (!isAwaited) screen(entry, heard);
  heard = [...heard.slice(1 - ENTRIES_HEARD), entry];
  advance(entry);
  if (answer) compare(answer, entry);
  else recognise(entry);
}

/** For any entry that the server gives: if one of this browser's rolls was there, it must still be. */
export function recognise(entry: Entry) {
  tickOff(entry);
  const roll = rolls().find(({ seq }) => seq === entry.seq);
  if (!roll) return undefined;
  if (roll.hash !== entry.hash) return loseHistory(roll, { logged: entry });
  const isSame = entry.hidden || (entry.command.id === roll.id && entry.proof && diceFollow(roll, entry));
  return isSame && isSignedAs(roll.signed, entry) ? roll : disown(entry, { roll });
}

/** A blind roll may have been revealed between the two. */
function compare(answer: Answer, logged: Entry) {
  const told = answer.entry;
  const rolled = ({ proof, dice, witness }: Entry) => [
    witness?.value,
    proof?.seed,
    proof?.commitment,
    dice.map((d) => [d.sides, d.face, d.source]),
  ];
  const hasSameDice = told.hidden
    ? logged.hidden || diceFollow(answer.sent, logged)
    : logged.hidden
      ? told.revealed
      : equal(rolled(logged), rolled(told));
  const hasSameSignature = equal(logged.signature, told.signature) && isSignedAs(signedWith(told), logged);
  const isSame = hasSameDice && hasSameSignature && logged.next_commitment === told.next_commitment;
  if (logged.hash !== told.hash) loseHistory(told, { ...answer, logged });
  else if (!(isSame && (logged.hidden || isWhatWasSent(answer, logged)))) disown(logged, answer);
}

function disown(logged: Entry, evidence: Json) {
  changeRolls((held) => held.filter(({ seq }) => seq !== logged.seq));
  return void raise("replaced", { ...evidence, logged });
}

/** Whatever followed a lost entry is lost with it. */
function loseHistory(first: { seq: number }, evidence: Json) {
  const lost = rolls().filter(({ seq }) => seq >= first.seq);
  changeRolls((held) => held.filter(({ seq }) => seq < first.seq));
  forgetThePast();
  memory.refused = undefined;
  heard = [];
  remember({ head: `${memory.position.seq}:${memory.position.hash}` });
  return void raise("history", { ...evidence, lost });
}

function isWhatWasSent({ sent, command }: Answer, entry: Entry) {
  const stored = command ?? { ...entry.command, visibility: entry.visibility, to: entry.to };
  const envelope = (of: Json) => [of.id, of.type, of.visibility ?? "public", [...new Set(of.to)].sort()];
  if (!equal(envelope(stored), envelope(sent)) || !isAlike(sent.args ?? {}, asked(sent, stored.args))) return false;
  return (
    entry.hidden ||
    (equal([entry.author, entry.command.id, entry.command.type], [table.me.value, sent.id, sent.type]) &&
      SECRECY.indexOf(entry.visibility) >= SECRECY.indexOf(sent.visibility ?? "public") &&
      isPartOf(sent.args ?? {}, asked(sent, entry.command.args)))
  );
}

/** The stored arguments, without the one that the server adds where it was left out. */
function asked({ type, args = {} }: { type: string; args?: Json }, stored: Json) {
  if (!isMap(stored)) return stored;
  return Object.fromEntries(Object.entries(stored).filter(([name]) => name !== ADDED[type] || name in args));
}

/** But for a number that tells namesakes apart, and for words that were masked or erased since. */
function isAlike(sent: unknown, stored: unknown, field = ""): boolean {
  if (isMap(sent) && isMap(stored)) {
    const keys = Object.keys(sent).sort();
    return equal(keys, Object.keys(stored).sort()) && keys.every((key) => isAlike(sent[key], stored[key], key));
  }
  if (Array.isArray(sent) && Array.isArray(stored))
    return sent.length === stored.length && sent.every((item, index) => isAlike(item, stored[index]));
  if (typeof sent !== "string" || typeof stored !== "string" || sent === stored) return sent === stored;
  if (stored.includes(TAKEN_DOWN))
    return tidied(sent).includes(tidied(stored.split(TAKEN_DOWN)[0]).replace(/[ #]+$/, ""));
  return NAMES.includes(field) && stem(sent) === stem(stored);
}

/** As the server does it. `trim` has other ideas of what a space is. */
function tidied(text: string) {
  const characters = [...text.normalize()];
  while (SPACES.includes(characters[characters.length - 1])) characters.pop();
  const first = characters.findIndex((each) => !SPACES.includes(each));
  return characters.slice(first).join("");
}

const stem = (name: string) => [...tidied(name).replace(/ \(\d+\)$/, "")].slice(0, STEM_CHARS).join("");

/** With a hidden character, a player is shown only some arguments, parts of their lists and maps, and an alias. */
function isPartOf(sent: Json, shown: Json) {
  return Object.entries(shown).every(
    ([field, value]) =>
      Object.hasOwn(sent, field) &&
      (NAMES.includes(field) || isMap(value) || Array.isArray(value) || isAlike(sent[field], value)),
  );
}

/**
 * From the faces that were entered, or else from the id and from the seed that the commitment stood for.
 * `entry`: Its id is known to be the one that was sent.
 */
function diceFollow(
  { type, commitment, dice: faces }: { type: string; commitment: string; dice?: Order["dice"] },
  entry: Entry,
) {
  const fresh = entry.dice.filter((die) => !die.from_seq || type !== "correct");
  /** Percentile and Fate dice may be entered as they lie, which is not how they are stored. */
  const shows = (die: Die, face: unknown) =>
    die.face === face || typeof face === "string" || die.marks?.includes("fate");
  if (faces)
    return faces.length === fresh.length && fresh.every((d, n) => d.source === "entered" && shows(d, faces[n]));
  if (!entry.proof) return fresh.length === 0;
  const isAllDrawn = drawnDice(entry).length === fresh.length;
  return isAllDrawn && entry.proof.commitment === commitment && recompute(campaignId, entry, entry.proof).sound;
}
