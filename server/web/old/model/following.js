// Reads that follow the table. However fast it plays, each has one request under way at most, and rests between two.

import { complain } from "../../src/kit/notices";
import { era } from "../../src/model/following";
export { versionOfDuel } from "../../src/model/following";
import { journal } from "./journal.js";
import { changed, table } from "./table.js";

const REST_MS = 2000;

/**
 * Gives a function for a view to call as it draws. That returns the latest answer to `question`, if one has come, and
 * asks again when `version` has moved.
 * @template Question, Answer
 * @param {(question: Question) => Promise<Answer>} load
 * @returns {(question: Question, version: unknown) => Answer | undefined}
 */
export function following(load, restMs = REST_MS) {
  /** @type {{ key: string, answer: Answer } | undefined} */
  let held;
  let [askedKey, askedVersion, isBusy, isResting, hasFailed, timer] = ["", "", false, false, false, 0];

  /** What may pass by itself is asked again after the rest. @param {import("../link/http.js").Problem} problem */
  function fail(problem) {
    if (!hasFailed) complain(problem);
    hasFailed = true;
    if (problem.inconclusive || problem.status === 429) askedVersion = "";
  }

  /** @param {Question} question @param {string} key */
  async function refresh(question, key) {
    isBusy = true;
    await load(question).then((answer) => ([held, hasFailed] = [{ key, answer }, false]), fail);
    [isBusy, isResting] = [false, true];
    clearTimeout(timer);
    timer = setTimeout(() => ((isResting = false), changed()), restMs);
    changed();
  }

  return (question, version) => {
    const [key, now] = [[question, era.value], version].map((value) => JSON.stringify(value));
    const isUrgent = key !== askedKey || (!hasFailed && journal.recent.at(-1)?.author === table.me);
    if (!isBusy && (key !== askedKey || now !== askedVersion) && (isUrgent || !isResting)) {
      [askedKey, askedVersion] = [key, now];
      refresh(question, key);
    }
    return held?.key === key ? held.answer : undefined;
  };
}

