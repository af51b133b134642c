// The dice proof of docs/audit.md, worked out again from the revealed seed.

const WORD = 2 ** 32;

/** Browsers withhold `crypto.subtle` on plain HTTP. */
export const canRecompute = () => Boolean(crypto.subtle);

/** Dice that a correction kept were proved by the entry that drew them. @param {Entry} entry */
export const drawnDice = (entry) => entry.dice.filter((die) => die.source === "server" && !die.from_seq);

/** @param {string} campaign @param {Entry} entry @param {NonNullable<Entry["proof"]>} proof */
export async function recompute(campaign, entry, proof) {
  const seed = Uint8Array.from(proof.seed.match(/../g) ?? [], (pair) => parseInt(pair, 16));
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", seed));
  const commitment = Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");
  const stream = words(seed, `greffier-dice-v1\n${campaign}\n${entry.command.id}\n`);
  const dice = drawnDice(entry);
  /** @type {number[]} */
  const faces = [];
  for (const { sides } of dice) faces.push(await face(stream, sides));
  return { faces, sound: commitment === proof.commitment && dice.every((die, index) => die.face === faces[index]) };
}

/** @param {Uint8Array<ArrayBuffer>} seed @param {string} prefix @returns {AsyncGenerator<number, never>} */
async function* words(seed, prefix) {
  const key = await crypto.subtle.importKey("raw", seed, { name: "HMAC", hash: "SHA-256" }, false, ["sign"]);
  for (let index = 0; ; index++) {
    const block = new DataView(await crypto.subtle.sign("HMAC", key, new TextEncoder().encode(prefix + index)));
    for (let offset = 0; offset < block.byteLength; offset += 4) yield block.getUint32(offset);
  }
}

/** @param {AsyncGenerator<number, never>} stream @param {number} sides */
async function face(stream, sides) {
  for (;;) {
    const { value } = await stream.next();
    // Words past the last whole multiple of `sides` would favour the low faces.
    if (value < WORD - (WORD % sides)) return (value % sides) + 1;
  }
}
