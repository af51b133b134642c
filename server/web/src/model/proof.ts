// The dice proof of docs/audit.md, worked out again from the revealed seed.

import { hmac } from "@noble/hashes/hmac.js";
import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex } from "@noble/hashes/utils.js";
import type { Entry } from "../protocol/entries";

const WORD = 2 ** 32;

/** Dice that a correction kept were proved by the entry that drew them. */
export const drawnDice = (entry: Entry) => entry.dice.filter((die) => die.source === "server" && !die.from_seq);

export function recompute(campaign: string, entry: Entry, proof: NonNullable<Entry["proof"]>) {
  const seed = Uint8Array.from(proof.seed.match(/../g) ?? [], (pair) => parseInt(pair, 16));
  const commitment = bytesToHex(sha256(seed));
  const signatures = [entry.signature, entry.witness].flatMap((by) => by?.value ?? []);
  const stream = words(seed, ["greffier-dice-v1", campaign, entry.command.id, ...signatures, ""].join("\n"));
  const dice = drawnDice(entry);
  // No word of the stream suits a die with no side, or with more than it has values.
  const faces = dice.map(({ sides }) => (sides >= 1 && sides <= WORD ? face(stream, sides) : NaN));
  return { faces, sound: commitment === proof.commitment && dice.every((die, index) => die.face === faces[index]) };
}

function* words(seed: Uint8Array, prefix: string): Generator<number, never> {
  for (let index = 0; ; index++) {
    const block = new DataView(hmac(sha256, seed, new TextEncoder().encode(prefix + index)).buffer);
    for (let offset = 0; offset < block.byteLength; offset += 4) yield block.getUint32(offset);
  }
}

function face(stream: Generator<number, never>, sides: number) {
  for (;;) {
    const { value } = stream.next();
    // Words past the last whole multiple of `sides` would favour the low faces.
    if (value < WORD - (WORD % sides)) return (value % sides) + 1;
  }
}
