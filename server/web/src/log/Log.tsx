// The log, newest first. It holds a few pages, and fetches the next as the reader nears either end.

import { openFreeRoll, openNote } from "../commands/open";
import { useSignal } from "@preact/signals";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { Button, IconButton } from "../kit/controls";
import { dayOf, t } from "../kit/language";
import { memo } from "../kit/memo";
import { journal, showLatest, showNewer, showOlder } from "../model/journal";
import { isLogInSight } from "../model/navigation";
import { complain } from "../model/refusals";
import { isReplaying, mayAct, table } from "../model/table";
import type { Entry } from "../protocol/entries";
import { EntryRow } from "./Entry";

const TYPING_MS = 300;
/** About a screenful. The others follow as many at a time, so that no frame is long. */
const ROWS_AT_ONCE = 10;
const BETWEEN_ROWS_MS = 120;

/** Out of sight it is empty, and an entry costs it nothing. */
export const Log = () => (
  <section class="log" aria-label={t("Journal", "Log")} data-head={table.seq}>
    {isLogInSight.value && <OpenLog />}
  </section>
);

function OpenLog() {
  const pages = useRef<HTMLDivElement>(null);
  const backToPresent = () => showLatest().then(() => pages.current?.scrollTo(0, 0), complain);
  // Whoever comes back starts from the present.
  useEffect(() => () => void (journal.hasNewer.peek() && backToPresent()), []);
  return (
    <>
      <header>
        <h2>{t("Journal", "Log")}</h2>
        <SearchBox />
        {mayAct() && (
          <div class="inline">
            <IconButton icon="quill" label={t("Écrire une note", "Write a note")} onClick={() => openNote()} />
            <IconButton icon="die" label={t("Lancer des dés", "Roll dice")} onClick={() => openFreeRoll()} />
          </div>
        )}
      </header>
      <Pages key={`${isReplaying()} ${journal.search.value}`} pages={pages} />
      {journal.hasNewer.value && (
        <Button look="primary floating" onClick={backToPresent}>
          {t("Revenir au présent", "Back to the present")}
        </Button>
      )}
    </>
  );
}

type Pane = { current: HTMLDivElement | null };

function Pages({ pages }: { pages: Pane }) {
  const entries = journal.entries.value;
  const limit = useRowLimit(entries.length);
  const headWhenOpened = useRef(table.seq.peek()).current;
  const onScroll = useKeptPlace(pages);

  const rows = [];
  let newerDay = new Date().toDateString();
  for (const entry of entries.slice(-limit).reverse()) {
    const day = entry.hidden ? newerDay : localDay(entry);
    if (day !== newerDay) rows.push(<Day key={`${day} ${entry.seq}`} at={entry.at} />);
    rows.push(<Row key={entry.seq} entry={entry} lands={entry.seq > headWhenOpened} />);
    newerDay = day;
  }

  return (
    <div ref={pages} class="pages" tabIndex={0} role="group" aria-label={t("Entrées", "Entries")} onScroll={onScroll}>
      {journal.hasNewer.value && <Pager label={t("Entrées plus récentes", "Newer entries")} load={showNewer} />}
      <ol class="entries">{rows}</ol>
      {journal.hasOlder.value && limit >= entries.length && (
        <Pager label={t("Entrées plus anciennes", "Older entries")} load={showOlder} />
      )}
      {journal.search.value !== "" && entries.length === 0 && (
        <p class="muted centred">{t("Aucune entrée ne correspond.", "No entry matches.")}</p>
      )}
    </div>
  );
}

const Row = memo(EntryRow);
const Day = memo(({ at }: { at: string }) => <li class="day">{dayOf(at)}</li>);

const days = new WeakMap<Entry, string>();

function localDay(entry: Entry) {
  if (!days.has(entry)) days.set(entry, new Date(entry.at).toDateString());
  return days.get(entry)!;
}

/** How many of the newest rows to draw. There is no limit once the first page is whole. */
function useRowLimit(count: number) {
  const limit = useSignal(ROWS_AT_ONCE);
  const now = limit.value;
  useEffect(() => {
    if (now === Infinity || count === 0) return;
    const next = now + ROWS_AT_ONCE;
    const timer = setTimeout(
      () => (limit.value = next < journal.entries.peek().length ? next : Infinity),
      BETWEEN_ROWS_MS,
    );
    return () => clearTimeout(timer);
  }, [now, count === 0]);
  return now;
}

/** Whoever has scrolled down keeps their line while entries come and go above it. At the top, nothing is measured. */
function useKeptPlace(pages: Pane) {
  const hasScrolled = useRef(false);
  const pane = hasScrolled.current || journal.hasNewer.peek() ? pages.current : null;
  const top = pane?.getBoundingClientRect().top ?? 0;
  const anchor = [...(pane?.querySelectorAll(".entry") ?? [])].find((row) => row.getBoundingClientRect().bottom > top);
  const before = anchor?.getBoundingClientRect().top ?? 0;
  useLayoutEffect(() => {
    if (pane && anchor?.isConnected) pane.scrollTop += anchor.getBoundingClientRect().top - before;
  });
  return () => (hasScrolled.current = (pages.current?.scrollTop ?? 0) > 0);
}

/** A button that also presses itself when it is scrolled into sight. */
function Pager({ label, load }: { label: string; load: () => Promise<void> }) {
  const button = useRef<HTMLButtonElement>(null);
  const press = () => load().catch(complain);
  useEffect(() => {
    const watcher = new IntersectionObserver((sightings) => sightings.at(-1)?.isIntersecting && press());
    watcher.observe(button.current!);
    return () => watcher.disconnect();
  }, []);
  return (
    <button ref={button} type="button" class="button quiet" onClick={press}>
      {label}
    </button>
  );
}

function SearchBox() {
  const [label, timer] = [t("Chercher", "Search"), useRef(0)];
  function search(text: string) {
    journal.search.value = text.trim();
    showLatest().catch(complain);
  }
  return (
    <input
      type="search"
      placeholder={label}
      aria-label={label}
      maxLength={120}
      defaultValue={journal.search.peek()}
      onInput={({ currentTarget: { value } }) => {
        clearTimeout(timer.current);
        timer.current = setTimeout(() => search(value), TYPING_MS);
      }}
    />
  );
}
