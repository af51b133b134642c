// The part of the journal that is in memory: a bounded window that slides by pages, and the latest entries.

import { batch, signal } from "@preact/signals";
import type { Json } from "../kit/json";
import { recognise } from "../link/checking";
import type { Entry } from "../protocol/entries";
import { ask, isReplaying, table } from "./table";

const PAGE = 50;
const WINDOW = 4 * PAGE;

export const journal = {
  /** What the log shows, oldest first. */
  entries: signal<Entry[]>([]),
  /** The end of the journal, wherever the window is. */
  recent: signal<Entry[]>([]),
  hasOlder: signal(false),
  hasNewer: signal(false),
  search: signal(""),
  /** False until the first page is asked for, and again when something may have been missed. */
  isSound: signal(false),
};
const { entries: window, recent, hasOlder, hasNewer, search, isSound } = journal;

/** Goes up whenever the window is replaced, so that the answer to an earlier question is dropped. */
let epoch = 0;

async function read(query: Json): Promise<{ entries: Entry[]; more: boolean }> {
  const found = await ask("entries", { query });
  found.entries.forEach(recognise);
  return found;
}

const page = (query: Json) => read({ limit: PAGE, text: search.value, at: table.past.value?.seq, ...query });
const isLive = () => !search.value && !isReplaying();

/** Where two have one `seq`, the later wins. */
const inOrder = (entries: Entry[]) =>
  entries.every((entry, rank) => rank === 0 || entries[rank - 1].seq < entry.seq)
    ? entries
    : [...new Map(entries.map((e) => [e.seq, e])).values()].sort((a, b) => a.seq - b.seq);

function loseTrack(problem: Error): never {
  isSound.value = false;
  throw problem;
}

export async function showLatest() {
  const [asked, head] = [++epoch, table.past.value?.seq ?? table.seq.value];
  isSound.value = true;
  const { entries, more } = await page({ before: head + 1 }).catch(loseTrack);
  if (asked !== epoch) return;
  const since = isLive() ? recent.value.filter((entry) => entry.seq > head) : [];
  batch(() => {
    [window.value, hasOlder.value, hasNewer.value] = [[...entries, ...since], more, false];
    if (isLive()) recent.value = window.value;
  });
}

export async function showOlder() {
  const asked = epoch;
  const { entries, more } = await page({ before: window.value[0].seq });
  if (asked !== epoch) return;
  const all = inOrder([...entries, ...window.value]);
  [window.value, hasOlder.value] = [all.slice(0, WINDOW), more];
  hasNewer.value ||= all.length > WINDOW;
}

export async function showNewer() {
  const asked = epoch;
  const { entries, more } = await page({ after: window.value.at(-1)?.seq });
  if (asked !== epoch) return;
  if (more) extend(entries);
  else await showLatest();
}

function extend(entries: Entry[]) {
  const all = inOrder([...window.value, ...entries]);
  window.value = all.slice(-WINDOW);
  hasOlder.value ||= all.length > WINDOW;
}

export function record(entry: Entry) {
  recent.value = inOrder([...recent.value, entry]).slice(-PAGE);
  if (!hasNewer.value && isLive()) extend([entry]);
  if (entry.changed) rereadChanged(new Set(entry.changed)).catch(() => (isSound.value = false));
}

async function rereadChanged(stale: Set<number>) {
  const [inWindow, atEnd] = [window, recent].map((held) =>
    held.value.map(({ seq }) => seq).filter((seq) => stale.has(seq)),
  );
  await reread(inWindow);
  await reread(atEnd.filter((seq) => !inWindow.includes(seq)));
}

/** A page at a time, since an undo may retell a whole fight. They must be in order. */
async function reread(seqs: number[]) {
  while (seqs.length) {
    const [first] = seqs;
    const last = Math.max(...seqs.filter((seq) => seq < first + WINDOW));
    const { entries } = await read({ after: first - 1, limit: last - first + 1 });
    const swap = (entry: Entry) => entries[entry.seq - first] ?? entry;
    recent.value = recent.value.map(swap);
    if (!isReplaying()) window.value = window.value.map(swap);
    seqs = seqs.filter((seq) => seq > last);
  }
}

/** After the server could not resume, or words were taken down: nothing that was held can be trusted. */
export function forget() {
  epoch++;
  window.value = recent.value = [];
  hasOlder.value = hasNewer.value = isSound.value = false;
}

export const fetchEntry = async (seq: number): Promise<Entry> => (await ask(`entries/${seq}`)).entry;

/** Follows amendments, for as long as the log holds that entry. */
export const asItStands = (entry: Entry) => window.value.find(({ seq }) => seq === entry.seq) ?? entry;

export const isSecret = (entry: Entry) => entry.visibility !== "public" && !entry.revealed;
