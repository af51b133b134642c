// Looking at an earlier moment. The server says how things stood for this viewer, so nothing is worked out here.

import { batch, signal } from "@preact/signals";
import { t } from "../kit/language";
import type { Layouts } from "../protocol/layouts";
import type { Session, State } from "../protocol/state";
import { nameTheErased } from "./erased";
import { showLatest } from "./journal";
import { layoutsInSight, takePastLayouts } from "./layouts";
import { complain } from "./refusals";
import { ask, table } from "./table";

const STEP_MS = 1400;

type Span = Pick<Session, "title" | "first" | "last">;

export const replay = {
  span: signal<Span | undefined>(undefined),
  /** Where the handle is. The table follows as fast as the server answers. */
  position: signal(0),
  playing: signal(false),
};
const { span, position, playing } = replay;

let isSeeking = false;
let timer = 0;

export function startReplay(chosen: Span) {
  span.value = chosen;
  return seek(chosen.first);
}

export function stopReplay() {
  pause();
  span.value = undefined;
  show(undefined);
  showLatest().catch(complain);
}

function show(moment?: { seq: number; state: State; layouts?: Layouts }) {
  batch(() => {
    table.past.value = moment && { ...moment, state: nameTheErased(moment.state) };
    takePastLayouts(moment);
  });
}

export async function seek(seq: number) {
  position.value = seq;
  if (isSeeking) return;
  isSeeking = true;
  try {
    while (span.value && table.past.value?.seq !== position.value) {
      const moment = await ask("state", { query: { at: position.value, layouts: layoutsInSight() } });
      if (span.value) show(moment);
      await showLatest();
    }
  } catch (error) {
    pause();
    complain(error as Error);
  } finally {
    isSeeking = false;
  }
}

/** An entry outside the session opens the whole campaign. */
export function goTo(wanted: number) {
  const seq = Math.min(Math.max(wanted, 1), table.seq.value);
  if (!span.value || seq < span.value.first || seq > span.value.last) span.value = wholeCampaign();
  pause();
  return seek(seq);
}

export const wholeCampaign = (): Session => ({
  id: "",
  title: t("Toute la campagne", "The whole campaign"),
  at: "",
  first: 1,
  last: table.seq.value,
});

export async function play() {
  if (!span.value) return;
  const { first, last } = span.value;
  playing.value = true;
  await seek(position.value < last ? position.value + 1 : first);
  clearTimeout(timer);
  if (playing.value && position.value < last) timer = setTimeout(play, STEP_MS);
  else pause();
}

export function pause() {
  clearTimeout(timer);
  playing.value = false;
}
