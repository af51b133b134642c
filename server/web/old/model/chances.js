// The chance of success shown on one-tap buttons. A view cannot wait, so it is drawn again when the answer comes.

import { merge } from "../../src/kit/json";
import { versionOfDuel } from "./following.js";
import { ask, changed, table } from "./table.js";

/** A GM may face hundreds of prompts, and previews are rate-limited. */
const MOST_PER_ENTRY = 12;

/** @type {Map<string, { version: string, chance?: number }>} */
let current = new Map();
let previous = current;
let seq = 0;
/** One at a time, so that they leave room in the member's queue for what the player asks. */
let asking = Promise.resolve();

/** A move in a duel owes nothing to the other duels, or each entry of a forum would set all its members asking. @param {Order} order */
function versionOf({ args: { duel } }) {
  const { duels, systems, scene } = table.live;
  return JSON.stringify(duels[duel] ? [versionOfDuel(duel), systems, scene] : table.seq);
}

/** @param {Order} order @returns {number | undefined} */
export function peekChance(order) {
  if (seq !== table.seq) [seq, previous, current] = [table.seq, current, new Map()];
  const key = JSON.stringify(order);
  if (!current.has(key) && current.size < MOST_PER_ENTRY) {
    const [earlier, version] = [previous.get(key), versionOf(order)];
    const known = earlier?.version === version ? earlier : { version, chance: earlier?.chance };
    current.set(key, known);
    if (known !== earlier)
      asking = asking.then(async () => {
        if (known !== (current.get(key) ?? previous.get(key))) return;
        const preview = await ask("preview", { body: merge({}, order) }).catch(() => undefined);
        if (!preview) known.version = "";
        if (known.chance !== preview?.odds?.success) changed();
        known.chance = preview?.odds?.success;
      });
  }
  return current.get(key)?.chance;
}
