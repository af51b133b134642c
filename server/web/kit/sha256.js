// SHA-256 (FIPS 180-4) and its HMAC (RFC 2104). Browsers withhold their own on plain HTTP, which a home network speaks.

const BLOCK = 64;

const PRIMES = Array.from({ length: 310 }, (_, n) => n + 2).filter((n, _, all) => all.every((d) => d >= n || n % d));

/** The first 32 bits after the point. @param {number} root */
const fraction = (root) => ((root % 1) * 2 ** 32) | 0;

const ROUND_CONSTANTS = PRIMES.map((prime) => fraction(Math.cbrt(prime)));
const START = PRIMES.slice(0, 8).map((prime) => fraction(Math.sqrt(prime)));

/** @param {number} word @param {number[]} turns */
const rotations = (word, ...turns) => turns.reduce((mixed, by) => mixed ^ ((word >>> by) | (word << (32 - by))), 0);

/** @param {Iterable<number>} message */
export function sha256(message) {
  const bytes = [...message];
  const padded = new Uint8Array(Math.ceil((bytes.length + 9) / BLOCK) * BLOCK);
  const view = new DataView(padded.buffer);
  padded.set([...bytes, 0x80]);
  view.setUint32(padded.length - 4, bytes.length * 8);
  let state = START;
  for (let at = 0; at < padded.length; at += BLOCK) {
    state = compress(
      state,
      Array.from({ length: 16 }, (_, index) => view.getInt32(at + 4 * index)),
    );
  }
  return Uint8Array.from(state.flatMap((word) => [word >>> 24, word >>> 16, word >>> 8, word]));
}

/** @param {number[]} state @param {number[]} words */
function compress(state, words) {
  for (let index = 16; index < 64; index++) {
    const [far, near] = [words[index - 15], words[index - 2]];
    const mixed = (rotations(far, 7, 18) ^ (far >>> 3)) + (rotations(near, 17, 19) ^ (near >>> 10));
    words.push((words[index - 16] + words[index - 7] + mixed) | 0);
  }
  const end = words.reduce(([a, b, c, d, e, f, g, last], word, index) => {
    const first = last + rotations(e, 6, 11, 25) + ((e & f) ^ (~e & g)) + ROUND_CONSTANTS[index] + word;
    const second = rotations(a, 2, 13, 22) + ((a & b) ^ (a & c) ^ (b & c));
    return [(first + second) | 0, a, b, c, (d + first) | 0, e, f, g];
  }, state);
  return state.map((word, index) => (word + end[index]) | 0);
}

/** @param {Uint8Array} key Of one block at most. @param {Uint8Array} message */
export function hmac(key, message) {
  const padded = (/** @type {number} */ pad) => Array.from({ length: BLOCK }, (_, index) => (key[index] ?? 0) ^ pad);
  return sha256([...padded(0x5c), ...sha256([...padded(0x36), ...message])]);
}
