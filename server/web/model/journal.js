// The part of the journal that is in memory: a bounded window that slides by pages, and the latest entries.

import { recognise } from "../link/checking.js";
import { ask, changed, table } from "./table.js";

const PAGE = 50;
const WINDOW = 4 * PAGE;

export const journal = {
  /** @type {Entry[]} What the log shows, oldest first. */
  entries: [],
  /** @type {Entry[]} The end of the journal, wherever the window is. */
  recent: [],
  hasOlder: false,
  hasNewer: false,
  search: "",
  /** False until the first page has come, and again when something may have been missed. */
  isSound: false,
};

/** Goes up whenever the window is replaced, so that the answer to an earlier question is dropped. */
let epoch = 0;
/** @type {Map<number, Entry | undefined>} */
const fetched = new Map();

/** @param {Json} query @returns {Promise<{ entries: Entry[], more: boolean }>} */
async function read(query) {
  const found = await ask("entries", { query });
  found.entries.forEach(recognise);
  return found;
}

/** @param {Json} query */
const page = (query) => read({ limit: PAGE, text: journal.search, at: table.past?.seq, ...query });

/** @param {Entry[]} entries Where two have one `seq`, the later wins. */
const inOrder = (entries) => [...new Map(entries.map((e) => [e.seq, e])).values()].sort((a, b) => a.seq - b.seq);

export async function showLatest() {
  const [asked, head] = [++epoch, table.past?.seq ?? table.seq];
  const { entries, more } = await page({ before: head + 1 });
  if (asked !== epoch) return;
  const isLive = !journal.search && !table.past;
  const since = isLive ? journal.recent.filter((entry) => entry.seq > head) : [];
  Object.assign(journal, { entries: [...entries, ...since], hasOlder: more, hasNewer: false, isSound: true });
  if (isLive) journal.recent = journal.entries;
  changed();
}

export async function showOlder() {
  const asked = epoch;
  const { entries, more } = await page({ before: journal.entries[0].seq });
  if (asked !== epoch) return;
  const all = inOrder([...entries, ...journal.entries]);
  Object.assign(journal, { entries: all.slice(0, WINDOW), hasOlder: more });
  journal.hasNewer ||= all.length > WINDOW;
  changed();
}

export async function showNewer() {
  const asked = epoch;
  const { entries, more } = await page({ after: journal.entries.at(-1)?.seq });
  if (asked !== epoch) return;
  if (!more) return showLatest();
  extend(entries);
  changed();
}

/** @param {Entry[]} entries */
function extend(entries) {
  const all = inOrder([...journal.entries, ...entries]);
  journal.entries = all.slice(-WINDOW);
  journal.hasOlder ||= all.length > WINDOW;
}

/** @param {Entry} entry */
export async function record(entry) {
  journal.recent = inOrder([...journal.recent, entry]).slice(-PAGE);
  if (!journal.hasNewer && !journal.search && !table.past) extend([entry]);
  const stale = new Set(entry.changed);
  for (const seq of stale) fetched.delete(seq);
  const [shown, recent] = [journal.entries, journal.recent].map((held) =>
    held.map(({ seq }) => seq).filter((seq) => stale.has(seq)),
  );
  await reread(shown);
  await reread(recent.filter((seq) => !shown.includes(seq)));
}

/** A page at a time, since an undo may retell a whole fight. @param {number[]} seqs In order. */
async function reread(seqs) {
  while (seqs.length) {
    const [first] = seqs;
    const last = Math.max(...seqs.filter((seq) => seq < first + WINDOW));
    const { entries } = await read({ after: first - 1, limit: last - first + 1 });
    /** @param {Entry} entry */
    const swap = (entry) => entries[entry.seq - first] ?? entry;
    journal.recent = journal.recent.map(swap);
    if (!table.past) journal.entries = journal.entries.map(swap);
    changed();
    seqs = seqs.filter((seq) => seq > last);
  }
}

/** After the server could not resume, or words were taken down: nothing that was held can be trusted. */
export function forget() {
  epoch++;
  Object.assign(journal, { entries: [], recent: [], hasOlder: false, hasNewer: false, isSound: false });
  fetched.clear();
}

/** @param {number} seq @returns {Promise<Entry>} */
export const fetchEntry = async (seq) => (await ask(`entries/${seq}`)).entry;

/** For a view, which cannot wait: it is drawn again when the entry comes. @param {number} seq */
export function peekEntry(seq) {
  if (!fetched.has(seq)) {
    fetched.set(seq, undefined);
    fetchEntry(seq).then(
      (entry) => (fetched.set(seq, entry), changed()),
      () => fetched.delete(seq),
    );
  }
  return fetched.get(seq);
}

/** The latest standing entry that passes a test, at the moment shown. @param {(entry: Entry) => boolean} test */
export function latest(test) {
  const entries = table.past ? journal.entries : journal.recent;
  return entries.filter((entry) => entry.status === "standing" && test(entry)).at(-1);
}

/** Whether any entry after `seq` may be about a character or a duel. @param {string} id @param {number} seq */
export function mayConcern(id, seq) {
  const since = journal.recent.filter((entry) => entry.seq > seq && entry.seq <= table.seq);
  const concerns = (/** @type {Entry} */ entry) => entry.hidden || entry.changed || JSON.stringify(entry).includes(id);
  return since.length < table.seq - seq || since.some(concerns);
}

/** @param {Entry} entry */
export const isSecret = (entry) => entry.visibility !== "public" && !entry.revealed;
