// Whether there is a forum's tab, and its badge: all that the first screen needs of it.

import { signal } from "@preact/signals";
import { useLayoutEffect } from "preact/hooks";
import { thisMinute } from "../duels/Wait";
import { useFollowing } from "../model/following";
import { ask, games, isForum, isReplaying, isStaff, table } from "../model/table";
import type { Desk } from "../protocol/forum";

const COUNT_REST_MS = 15_000;

export const hasForum = () => !isReplaying() && (isForum() || games().some((game) => game.has_duels));

/** The desk reads the counts itself while it is in sight. */
export const isDeskOpen = signal(false);
const due = signal(0);

/** Puts on the tab how many things call for a ruling. */
export function useCounted(desk?: Desk) {
  useLayoutEffect(() => {
    if (desk) due.value = desk.counts.contests + desk.counts.sheets + desk.counts.overdue;
  }, [desk]);
}

export const readDesk = (query: { offset?: number; limit: number }): Promise<Desk> => ask("desk", { query });

function Counter() {
  useCounted(useFollowing(readDesk, { limit: 1 }, [table.seq.value, thisMinute()], COUNT_REST_MS));
  return null;
}

export const ForumBadge = () =>
  isStaff() ? (
    <>
      {!isDeskOpen.value && <Counter />}
      {due.value > 0 && <span class="count"> {due.value}</span>}
    </>
  ) : null;
