// The chance shown on a one-tap button, once the server has worked it out.

import { useEffect, useState } from "preact/hooks";
import { merge } from "../kit/json";
import { percent } from "../kit/language";
import { versionOfDuel } from "../model/following";
import { ask, live, table } from "../model/table";
import type { Odds, Order } from "../protocol/commands";

/** A move may have dozens of targets, and previews are rate-limited. */
const MOST_QUEUED = 12;

/** Previews go one at a time, so that they leave room in the member's queue for what the player asks. */
const queue = { last: Promise.resolve(), waiting: new Set<object>() };

/** A move in a duel owes nothing to the other duels, or each entry of a forum would set all its members asking. */
function versionOf({ args: { duel } }: Order) {
  return duel ? [versionOfDuel(duel), live.systems.value, live.scene.value] : table.seq.value;
}

export function Chance({ order }: { order: Order }) {
  const key = JSON.stringify(order);
  const [known, setKnown] = useState<{ key?: string; odds?: Odds }>({});

  useEffect(() => {
    if (queue.waiting.size >= MOST_QUEUED) return setKnown({});
    const ticket = {};
    queue.waiting.add(ticket);
    queue.last = queue.last.then(async () => {
      if (!queue.waiting.has(ticket)) return;
      const preview = await ask("preview", { body: merge({}, order) }).catch(() => undefined);
      if (queue.waiting.delete(ticket)) setKnown({ key, odds: preview?.odds });
    });
    return () => void queue.waiting.delete(ticket);
  }, [key, JSON.stringify(versionOf(order))]);

  const headline = known.key === key && known.odds?.headline;
  return headline ? (
    <>
      {" "}
      <small title={headline.label}>
        {known.odds!.estimate && "≈ "}
        {percent(headline.chance)}
      </small>
    </>
  ) : null;
}
