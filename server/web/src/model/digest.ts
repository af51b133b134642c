// What changed for the viewer while they were away. This device remembers the last entry that it showed them.

import { signal } from "@preact/signals";
import { device } from "../kit/storage";
import { campaignId } from "../link/http";
import type { Digest } from "../protocol/digest";
import { ask, table } from "./table";

/** A tab that was hidden or offline for less than this has not been left. */
const ABSENCE_MS = 10 * 60_000;

export const digest = signal<Digest | undefined>(undefined);

/** The entry that the greeting starts from, until it has been read. */
let after: number | undefined;
/** The page's first look always follows an absence. */
let lastLook = -Infinity;
let turn = 0;

const key = () => `seen.${campaignId}.${table.me.value}`;

/** Call it whenever the table speaks, heartbeats included, or the tab comes back. */
export function look() {
  if (document.hidden || table.link.value !== "up") return;
  const [seen, isBack] = [device.get(key()), Date.now() - lastLook > ABSENCE_MS];
  lastLook = Date.now();
  if (isBack && seen < table.seq.value) {
    after ??= seen;
    readDigest();
  }
  if (after === undefined && seen !== table.seq.value) device.set(key(), table.seq.value);
}

/** Again, when an entry has amended or reworded what it may tell. */
export async function readDigest(mustForget?: boolean) {
  if (mustForget) digest.value = undefined;
  if (after === undefined) return;
  const asked = ++turn;
  const fresh: Digest | undefined = await ask("digest", { query: { after } }).catch(() => undefined);
  // After a failure the device keeps its place, so that the next visit tells it all.
  if (asked !== turn || !fresh) return;
  const { sheets, amendments, rulings, duels, moves } = fresh;
  const newMoves = moves.filter(({ since, optional }) => since > fresh.after && !optional);
  if ([sheets, amendments, rulings, duels, newMoves].some((news) => news.length)) digest.value = fresh;
  else closeDigest();
}

export function closeDigest() {
  turn++;
  digest.value = after = undefined;
  look();
}
