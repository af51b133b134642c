// What changed for the viewer while they were away. This device remembers the last entry that it showed them.

import { device } from "../kit/storage.js";
import { campaignId } from "../link/http.js";
import { ask, changed, table } from "./table.js";

/** A tab that was hidden or offline for less than this has not been left. */
const ABSENCE_MS = 10 * 60_000;

/** @type {Digest | undefined} */
export let digest;

/** @type {number | undefined} The entry that the greeting starts from, until it has been read. */
let after;
/** The page's first look always follows an absence. */
let lastLook = -Infinity;
let turn = 0;

const key = () => `seen.${campaignId}.${table.me}`;

/** Call it whenever the table speaks, heartbeats included, or the tab comes back. */
export function look() {
  if (document.hidden || !table.connected) return;
  const [seen, isBack] = [device.get(key()), Date.now() - lastLook > ABSENCE_MS];
  lastLook = Date.now();
  if (isBack && seen < table.seq) {
    after ??= seen;
    readDigest();
  }
  if (after === undefined && seen !== table.seq) device.set(key(), table.seq);
}

/** Again, when an entry has amended or reworded what it may tell. @param {boolean} [mustForget] */
export async function readDigest(mustForget) {
  if (mustForget) digest = undefined;
  if (after === undefined) return;
  const asked = ++turn;
  /** @type {Digest | undefined} */
  const fresh = await ask("digest", { query: { after } }).catch(() => undefined);
  // After a failure the device keeps its place, so that the next visit tells it all.
  if (asked !== turn || !fresh) return;
  const { sheets, amendments, rulings, duels, moves } = fresh;
  const newMoves = moves.filter(({ since, optional }) => since > fresh.after && !optional);
  if (![sheets, amendments, rulings, duels, newMoves].some((news) => news.length)) return closeDigest();
  digest = fresh;
  changed();
}

export function closeDigest() {
  turn++;
  digest = after = undefined;
  look();
  changed();
}
