// In a crowded campaign most characters and duels come in brief. Those that a view needs in full are fetched here.

import { equal, merge } from "../kit/json.js";
import { ask, changed, table } from "./table.js";

const AT_ONCE = 100;

/** What the socket says. `table.live` is this, with the details laid over it. */
let lean = /** @type {State} */ ({});
/** @type {Map<string, { seq: number, view?: Json, brief?: Json }>} Each is kept until its brief form changes. */
const held = new Map();
/** @type {Map<string, number>} The entry at which each last changed. */
const changedAt = new Map();
/** @type {Set<string>} */
const wanted = new Set();
/** @type {Promise<boolean> | undefined} */
let fetching;
/** Anything older may have missed a change, or may hold words that were taken down. */
let followedSince = 0;

/** @param {string} id */
const briefOf = (id) => [lean.characters[id], lean.duels[id]].find((view) => view?.brief);

/** @param {string} id @param {number} [seq] */
const isCurrent = (id, seq = -1) => seq >= Math.max(followedSince, changedAt.get(id) ?? 0);

/** @param {State} state @param {number} seq */
export function takeState(state, seq) {
  [lean, followedSince] = [state, seq];
  changedAt.clear();
  show(seq);
}

/** @param {Json} patch @param {number} seq @param {string[]} [stale] */
export function takePatch(patch, seq, stale = []) {
  lean = merge(lean, patch);
  for (const id of [...stale, ...Object.keys({ ...patch.characters, ...patch.duels })]) changedAt.set(id, seq);
  show(seq);
}

/** @param {number} seq Nothing from before this entry may be shown again. */
export function forgetDetails(seq) {
  held.clear();
  followedSince = seq;
}

/** For a view, which cannot wait: it is drawn again when the details come. @param {string} [id] */
export function need(id) {
  if (!id || table.past || !briefOf(id) || isCurrent(id, held.get(id)?.seq)) return;
  wanted.add(id);
  fetching ??= Promise.resolve().then(fetchWanted);
}

/** @returns {Promise<boolean> | undefined} Whether they came. */
export const detailsOnTheirWay = () => fetching;

async function fetchWanted() {
  try {
    while (wanted.size) {
      const ids = [...wanted].slice(0, AT_ONCE);
      const { seq, state } = await ask("state/details", { query: { of: ids } });
      for (const id of ids) {
        wanted.delete(id);
        if (isCurrent(id, seq))
          held.set(id, { seq, view: state.characters[id] ?? state.duels[id], brief: briefOf(id) });
      }
      show(table.seq);
      changed();
    }
    return true;
  } catch {
    // The next redraw asks again, and a link that comes back makes one.
    wanted.clear();
    return false;
  } finally {
    fetching = undefined;
  }
}

/** @param {number} seq */
function show(seq) {
  for (const [id, { brief }] of held) if (!brief || !equal(brief, briefOf(id))) held.delete(id);
  const live = held.size ? { ...lean, characters: detailed(lean.characters), duels: detailed(lean.duels) } : lean;
  Object.assign(table, { live, seq });
}

/** @param {Json} briefs */
function detailed(briefs) {
  const known = [...held].filter(([id, { view }]) => view && briefs[id]);
  return known.length ? { ...briefs, ...Object.fromEntries(known.map(([id, { view }]) => [id, view])) } : briefs;
}
