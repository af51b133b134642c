// The dice proof of docs/audit.md, worked out again from the revealed seed.

import { hmac, sha256 } from "../kit/sha256.js";

const WORD = 2 ** 32;

/** Dice that a correction kept were proved by the entry that drew them. @param {Entry} entry */
export const drawnDice = (entry) => entry.dice.filter((die) => die.source === "server" && !die.from_seq);

/** @param {string} campaign @param {Entry} entry @param {NonNullable<Entry["proof"]>} proof */
export function recompute(campaign, entry, proof) {
  const seed = Uint8Array.from(proof.seed.match(/../g) ?? [], (pair) => parseInt(pair, 16));
  const commitment = Array.from(sha256(seed), (byte) => byte.toString(16).padStart(2, "0")).join("");
  const stream = words(seed, `greffier-dice-v1\n${campaign}\n${entry.command.id}\n`);
  const dice = drawnDice(entry);
  // No word of the stream suits a die with no side, or with more than it has values.
  const faces = dice.map(({ sides }) => (sides >= 1 && sides <= WORD ? face(stream, sides) : NaN));
  return { faces, sound: commitment === proof.commitment && dice.every((die, index) => die.face === faces[index]) };
}

/** @param {Uint8Array} seed @param {string} prefix @returns {Generator<number, never>} */
function* words(seed, prefix) {
  for (let index = 0; ; index++) {
    const block = new DataView(hmac(seed, new TextEncoder().encode(prefix + index)).buffer);
    for (let offset = 0; offset < block.byteLength; offset += 4) yield block.getUint32(offset);
  }
}

/** @param {Generator<number, never>} stream @param {number} sides */
function face(stream, sides) {
  for (;;) {
    const { value } = stream.next();
    // Words past the last whole multiple of `sides` would favour the low faces.
    if (value < WORD - (WORD % sides)) return (value % sides) + 1;
  }
}
