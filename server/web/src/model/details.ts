// In a crowded campaign most characters and duels come in brief. Those that a screen needs in full are fetched here.

import { batch, signal } from "@preact/signals";
import { equal, type Json, merge } from "../kit/json";
import { keyed } from "../kit/signals";
import type { State } from "../protocol/state";
import { nameTheErased } from "./erased";
import { ask, isReplaying, table } from "./table";

const AT_ONCE = 100;

/** What the socket says. `table.state` is this, with the details laid over it. */
const lean = signal(table.state.peek());
/** Each is kept until its brief form changes. */
const held = signal<Record<string, { seq: number; view?: Json; brief?: Json }>>({});
/** The entry at which each last changed. */
const changedAt = signal<Record<string, number>>({});
/** Anything older may have missed a change, or may hold words that were taken down. */
const followedSince = signal(0);

const wanted = new Set<string>();
let fetching: Promise<void> | undefined;

const briefOf = (id: string) => [lean.value.characters[id], lean.value.duels[id]].find((view) => view?.brief);
const isCurrent = (id: string, seq = -1) => seq >= Math.max(followedSince.value, changedAt.value[id] ?? 0);
// A link that comes back makes the screens ask again.
const isLacking = keyed(
  (id) => Boolean(briefOf(id)) && !isReplaying() && table.link.value !== "down" && !isCurrent(id, held.value[id]?.seq),
);

export function takeState(state: State, seq: number) {
  batch(() => {
    [lean.value, followedSince.value, changedAt.value] = [nameTheErased(state), seq, {}];
    show(seq);
  });
}

export function takePatch(patch: Json, seq: number, stale: string[] = []) {
  const ids = [...stale, ...Object.keys({ ...patch.characters, ...patch.duels })];
  batch(() => {
    lean.value = merge(lean.value, nameTheErased(patch));
    changedAt.value = { ...changedAt.value, ...Object.fromEntries(ids.map((id) => [id, seq])) };
    show(seq);
  });
}

/** Nothing from before this entry may be shown again. */
export function forgetDetails(seq: number) {
  [held.value, followedSince.value] = [{}, seq];
}

/** Call it while drawing a character or a duel that must be whole. */
export function need(id?: string) {
  if (!id || !isLacking(id)) return;
  wanted.add(id);
  fetching ??= Promise.resolve().then(fetchWanted);
}

async function fetchWanted() {
  try {
    while (wanted.size) {
      const ids = [...wanted].slice(0, AT_ONCE);
      const { seq, state } = await ask("state/details", { query: { of: ids } });
      nameTheErased(state);
      const fresh = ids
        .filter((id) => isCurrent(id, seq))
        .map((id) => [id, { seq, view: state.characters[id] ?? state.duels[id], brief: briefOf(id) }]);
      batch(() => {
        held.value = { ...held.value, ...Object.fromEntries(fresh) };
        show(table.seq.value);
      });
      for (const id of ids) if (!isLacking(id)) wanted.delete(id);
    }
  } catch {
    wanted.clear();
  } finally {
    fetching = undefined;
  }
}

function show(seq: number) {
  const kept = Object.entries(held.value).filter(([id, { brief }]) => brief && equal(brief, briefOf(id)));
  if (kept.length < Object.keys(held.value).length) held.value = Object.fromEntries(kept);

  function detailed(briefs: Json) {
    const known = kept.filter(([id, { view }]) => view && briefs[id]);
    return known.length ? { ...briefs, ...Object.fromEntries(known.map(([id, { view }]) => [id, view])) } : briefs;
  }

  const { characters, duels } = lean.value;
  table.state.value = { ...lean.value, characters: detailed(characters), duels: detailed(duels) };
  table.seq.value = seq;
}
