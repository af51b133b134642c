// Renaming a part. The server makes every formula and reference follow.

import { typeset } from "../kit/language";
import type { Problem } from "../link/http";
import { withoutPath } from "../model/refusals";
import { ask } from "../model/table";
import type { Definition } from "../protocol/definitions";
import { idOf, partsIn, patched, rebased } from "./draft";
import type { NewName, Workshop } from "./workshop";

export function noteName({ newNames }: Workshop, id: string, typed?: NewName) {
  newNames.value = patched(newNames.value, { [id]: typed });
}

async function rename(workshop: Workshop, id: string) {
  const [typed, sent] = [workshop.newNames.value[id], workshop.draft.value.game];
  const [field, part] = partsIn(sent).find(([, each]) => idOf(each) === id) ?? [];
  const name = typed?.name.trim();
  if (!name || !part || name === part.name) return noteName(workshop, id, undefined);
  const settle = (left?: NewName) => workshop.newNames.value[id] === typed && noteName(workshop, id, left);
  try {
    const reply = await ask(`systems/${workshop.game.key}/renaming`, { body: { game: sent, field, name } });
    const [now, takeBack] = [workshop.draft.value, workshop.takeBack.value];
    const following = (game: Definition) => rebased(game, sent, reply.game) as Definition;
    workshop.replace({ ...now, game: following(now.game) });
    workshop.takeBack.value =
      takeBack?.draft.game === sent ? { ...takeBack, draft: { ...now, game: following(sent) } } : undefined;
    settle(undefined);
  } catch (error) {
    // A fault elsewhere in the draft is shown at its place, and the name waits until it is mended.
    const isOurs = !/^game\b/.test((error as Problem).field) || (error as Problem).field === `game.${field}.name`;
    settle({ name: typed.name, refusal: isOurs ? typeset(withoutPath(error as Problem)) : undefined });
  }
}

/** Sends the names that are waiting, but for the one that is being typed. */
export function followNames(workshop: Workshop) {
  const typing = (document.activeElement as HTMLElement | null)?.dataset.naming;
  const waiting = Object.keys(workshop.newNames.value).filter((id) => id !== typing);
  for (const id of waiting) followName(workshop, id);
  return workshop.renaming.queue;
}

export function followName(workshop: Workshop, id: string) {
  workshop.renaming.queue = workshop.renaming.queue.then(() => rename(workshop, id));
}
