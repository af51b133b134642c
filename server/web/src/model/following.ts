// Reads that follow the table. However fast it plays, each has one request under way at most, and rests between two.

import { signal } from "@preact/signals";
import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import { keyed } from "../kit/signals";
import type { Problem } from "../link/http";
import type { Entry } from "../protocol/entries";
import { fetchEntry, journal } from "./journal";
import { complain } from "./refusals";
import { live, table } from "./table";

const REST_MS = 2000;

/** Goes up when words are masked or erased, or the position is lost: no earlier answer may be shown again. */
export const era = signal(0);

type Asked = { key: string; version: string; phase: "idle" | "busy" | "resting"; hasFailed: boolean };

/** The latest answer to `question`, if one has come. It is asked again when `version` moves. */
export function useFollowing<Question, Answer>(
  load: (question: Question) => Promise<Answer>,
  question: Question,
  version: unknown,
  restMs = REST_MS,
): Answer | undefined {
  const [key, now] = [JSON.stringify([question, era.value]), JSON.stringify([version])];
  const [held, setHeld] = useState<{ key: string; answer: Answer } | undefined>(undefined);
  const [asked, setAsked] = useState<Asked>({ key: "", version: "", phase: "idle", hasFailed: false });

  function succeed(answer: Answer) {
    setHeld({ key, answer });
    setAsked({ key, version: now, phase: "resting", hasFailed: false });
  }

  /** What may pass by itself is asked again after the rest. */
  function fail(problem: Problem) {
    if (!asked.hasFailed) complain(problem);
    const mayPass = problem.inconclusive || problem.status === 429;
    setAsked({ key, version: mayPass ? "" : now, phase: "resting", hasFailed: true });
  }

  useLayoutEffect(() => {
    if (asked.phase === "busy" || (key === asked.key && now === asked.version)) return;
    const isOwnDoing = !asked.hasFailed && journal.recent.peek().at(-1)?.author === table.me.peek();
    if (asked.phase === "resting" && key === asked.key && !isOwnDoing) return;
    setAsked({ ...asked, phase: "busy" });
    load(question).then(succeed, fail);
  }, [key, now, asked]);

  useEffect(() => {
    if (asked.phase !== "resting") return;
    const timer = setTimeout(() => setAsked({ ...asked, phase: "idle" }), restMs);
    return () => clearTimeout(timer);
  }, [asked]);

  return held?.key === key ? held.answer : undefined;
}

const lastAmendmentOf = keyed(
  (seq) => journal.recent.value.filter(({ changed }) => changed?.includes(Number(seq))).at(-1)?.seq,
);

/** An entry as it now stands, once it has come. */
export const useEntry = (seq: number) => useFollowing(fetchEntry, seq, lastAmendmentOf(String(seq)));

const texts = new WeakMap<Entry, string>();

function mayConcern(entry: Entry, ids: string[]) {
  if (!texts.has(entry)) texts.set(entry, JSON.stringify(entry));
  return entry.hidden || entry.changed || ids.some((id) => texts.get(entry)!.includes(id));
}

/** It moves with each entry that may concern a duel or its fighters. */
export const versionOfDuel = keyed((id) => {
  const ids = [id, ...(live.duels.value[id]?.characters ?? [])];
  const last = journal.recent.value.filter((entry) => entry.seq <= table.seq.value && mayConcern(entry, ids)).at(-1);
  return JSON.stringify([last?.seq, live.campaign.value.options, Object.keys(live.contests.value)]);
});
