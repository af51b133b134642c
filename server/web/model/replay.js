// Looking at an earlier moment. The server says how things stood for this viewer, so nothing is worked out here.

import { t } from "../kit/language.js";
import { complain } from "../kit/notices.js";
import { showLatest } from "./journal.js";
import { ask, changed, table } from "./table.js";

const STEP_MS = 1400;

export const replay = {
  /** @type {{ title: string, first: number, last: number } | undefined} */
  span: undefined,
  /** Where the handle is. The table follows as fast as the server answers. */
  position: 0,
  playing: false,
};

let isSeeking = false;
let timer = 0;

/** @param {{ title: string, first: number, last: number }} span */
export function startReplay(span) {
  replay.span = span;
  return seek(span.first);
}

export function stopReplay() {
  pause();
  replay.span = table.past = undefined;
  showLatest().catch(complain);
}

/** @param {number} position */
export async function seek(position) {
  replay.position = position;
  changed();
  if (isSeeking) return;
  isSeeking = true;
  try {
    while (replay.span && table.past?.seq !== replay.position) {
      const moment = await ask("state", { query: { at: replay.position } });
      if (replay.span) table.past = moment;
      await showLatest();
    }
  } catch (error) {
    pause();
    complain(/** @type {Error} */ (error));
  } finally {
    isSeeking = false;
  }
}

/** An entry outside the session opens the whole campaign. @param {number} seq */
export function goTo(seq) {
  const position = Math.min(Math.max(seq, 1), table.seq);
  if (!replay.span || position < replay.span.first || position > replay.span.last) replay.span = wholeCampaign();
  pause();
  return seek(position);
}

/** @returns {Session} */
export const wholeCampaign = () => ({
  id: "",
  title: t("Toute la campagne", "The whole campaign"),
  at: "",
  first: 1,
  last: table.seq,
});

export async function play() {
  const { span } = replay;
  if (!span) return;
  replay.playing = true;
  await seek(replay.position < span.last ? replay.position + 1 : span.first);
  clearTimeout(timer);
  if (replay.playing && replay.position < span.last) timer = setTimeout(play, STEP_MS);
  else pause();
}

export function pause() {
  clearTimeout(timer);
  replay.playing = false;
  changed();
}
