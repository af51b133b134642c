// Asking the server what a draft means, whenever the draft or its trial changes.

import { batch } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import type { Problem } from "../link/http";
import { withoutPath } from "../model/refusals";
import { ask } from "../model/table";
import type { Definition, Explanation, Fault } from "../protocol/definitions";
import { follow, idOf, partsIn, patched } from "./draft";
import { followNames } from "./renaming";
import { trialOf } from "./trial/asked";
import type { Workshop } from "./workshop";

const TYPING_MS = 200;
const RETRY_MS = 3000;

export const faultOf = (problem: Problem): Fault => ({
  field: /^game\./.test(problem.field) ? problem.field.slice("game.".length) : "",
  code: problem.code,
  detail: withoutPath(problem),
});

function file(workshop: Workshop, game: Definition, told: Explanation) {
  const { sentences } = told;
  if (sentences) {
    const byId = partsIn(game).map(([path, part]) => [idOf(part), sentences[path]]);
    workshop.sentences.value = Object.fromEntries(byId);
  } else if (told.fault && workshop.isBlank(told.fault)) {
    const unfinished = follow(game, told.fault.field).owner;
    workshop.sentences.value = patched(workshop.sentences.value, { [idOf(unfinished)]: undefined });
  }
  // The lists to pick from outlast a draft that cannot be read.
  workshop.told.value = sentences ? told : { ...workshop.told.value, cautions: [], trial: undefined };
  workshop.blame(told.fault);
}

/** With `leadsToFault`, the fault that the draft opens with is brought into sight. */
export function useExplanation(workshop: Workshop, leadsToFault: boolean) {
  const { game } = workshop.draft.value;
  const [body, delay] = [{ game, trial: trialOf(workshop) }, useRef(0)];
  const mustLead = useRef(leadsToFault);

  useEffect(() => {
    let isLatest = true;
    async function look() {
      try {
        const told: Explanation = await ask(`systems/${workshop.game.key}/explanation`, { body });
        if (!isLatest) return;
        batch(() => file(workshop, game, told));
        if (!told.fault) followNames(workshop);
        else if (mustLead.current) workshop.reveal(told.fault);
        mustLead.current = false;
      } catch (error) {
        if (!isLatest) return;
        const problem = error as Problem;
        workshop.blame(faultOf(problem));
        if (problem.inconclusive || problem.status === 429) timer = setTimeout(look, RETRY_MS);
      }
    }
    let timer = setTimeout(look, delay.current);
    delay.current = TYPING_MS;
    return () => {
      isLatest = false;
      clearTimeout(timer);
    };
  }, [game, JSON.stringify(body.trial)]);
}
