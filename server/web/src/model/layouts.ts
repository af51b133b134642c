// The layouts that this page holds. The socket keeps them current, and a replay fetches those of its moment.

import { batch, type Signal, signal } from "@preact/signals";
import type { Json } from "../kit/json";
import { keyed } from "../kit/signals";
import type { Layout, Layouts } from "../protocol/layouts";
import { complain } from "./refusals";
import { ask, table } from "./table";

const MOST = 200;
/** Those out of sight stay watched up to this many in all, so that going back to a tab waits for nothing. */
const KEPT = 80;
const RETRY_MS = 1000;

type Held = { seq: number; layout: Layout };

const cells = new Map<string, Signal<Held | undefined>>();
/** How many screens show each watched layout, the least recently shown first. */
const watched = new Map<string, number>();
const past = signal<{ seq: number; layouts: Layouts } | undefined>(undefined);
/** While the link is up: how to speak to the server, and what it has been asked to watch. */
let link: { send: (message: Json) => void; asked: string[] } | undefined;
let isAskingSoon = false;

function cellOf(key: string) {
  if (!cells.has(key)) cells.set(key, signal(undefined));
  return cells.get(key)!;
}

/** As it is now, even during a replay. Undefined unless it is watched and has come. */
export const liveLayout = (key: string) => cellOf(key).value?.layout;

export const shownLayout = keyed((key) => (table.past.value ? past.value?.layouts[key] : liveLayout(key)));

/** Keeps it current until the function that this gives is called. */
export function watchLayout(key: string) {
  function count(by: number) {
    const screens = (watched.get(key) ?? 0) + by;
    watched.delete(key);
    watched.set(key, screens);
  }
  count(1);
  askSoon();
  return () => count(-1);
}

export const layoutsInSight = () => [...watched.keys()].filter((key) => watched.get(key)).slice(-MOST);

/** Those that come with a whole state replace what is held, even by an older entry: a backup may have been restored. */
export function takeLayoutsOfState(layouts: Layouts = {}, seq: number) {
  for (const [key, layout] of Object.entries(layouts)) {
    watched.set(key, watched.get(key) ?? 0);
    cellOf(key).value = { seq, layout };
  }
}

export function takeLayouts(layouts: Layouts = {}, seq: number) {
  for (const [key, layout] of Object.entries(layouts)) {
    const cell = cellOf(key);
    if (watched.has(key) && seq >= (cell.peek()?.seq ?? 0)) cell.value = { seq, layout };
  }
}

export function takePastLayouts(moment?: { seq: number; layouts?: Layouts }) {
  past.value = moment && { seq: moment.seq, layouts: moment.layouts ?? {} };
  askSoon();
}

/** For a hello, which names only those that are held, since it may get none back. */
export const heldLayouts = () => [...watched.keys()].filter((key) => cellOf(key).peek()).slice(-MOST);

/** `asked` are those that the hello named. */
export function startWatching(send: (message: Json) => void, asked: string[]) {
  link = { send, asked };
  askSoon();
}

export function stopWatching() {
  link = undefined;
}

/** The server refused the list, as it does if lists come too fast. */
export function watchAgain() {
  if (link) link.asked = [];
  setTimeout(askSoon, RETRY_MS);
}

function askSoon() {
  if (isAskingSoon) return;
  isAskingSoon = true;
  queueMicrotask(() => {
    isAskingSoon = false;
    askLive();
    askPast().catch(complain);
  });
}

function askLive() {
  if (!link) return;
  const { asked, send } = link;
  if (layoutsInSight().every((key) => asked.includes(key))) return;
  batch(() => {
    for (const [key, screens] of watched) {
      if (screens || watched.size <= KEPT) continue;
      watched.delete(key);
      cellOf(key).value = undefined;
    }
  });
  link.asked = [...watched.keys()].slice(-MOST);
  send({ type: "watch", layouts: link.asked });
}

async function askPast() {
  const moment = past.peek();
  const missing = moment ? layoutsInSight().filter((key) => !(key in moment.layouts)) : [];
  if (!moment || !missing.length) return;
  const { layouts } = await ask("layouts", { query: { of: missing, at: moment.seq } });
  const now = past.peek();
  if (now?.seq === moment.seq) past.value = { seq: now.seq, layouts: { ...now.layouts, ...layouts } };
  else askSoon();
}
