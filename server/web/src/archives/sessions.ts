// The sessions that stand, with their summaries.

import { computed } from "@preact/signals";
import { useState } from "preact/hooks";
import { useFollowing } from "../model/following";
import { journal } from "../model/journal";
import { ask, live, table } from "../model/table";
import type { Session } from "../protocol/state";

const lastChange = computed(
  () =>
    journal.recent.value.filter(({ changed, command }) => changed || command?.type.startsWith("session.")).at(-1)
      ?.seq ?? 0,
);

/** It moves when a session begins, ends or is summarised, or the past is amended, and not at each entry. */
export function useVersionOfThePast() {
  const [since] = useState(() => table.seq.peek());
  return [Math.max(since, lastChange.value), live.session.value?.id];
}

const load = async (): Promise<Session[]> => (await ask("sessions")).sessions.reverse();

/** The latest first, once they have come. */
export const useSessions = () => useFollowing(load, undefined, useVersionOfThePast());
