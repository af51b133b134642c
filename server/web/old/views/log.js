// The log, newest first. It holds a few pages, and fetches the next as the reader nears either end.

import { openCommand } from "../dialogs/command.js";
import { openFreeRoll } from "../dialogs/free-roll.js";
import { button, h } from "../kit/dom.js";
import { iconButton } from "../kit/icons.js";
import { dayOf, t } from "../../src/kit/language";
import { morph } from "../kit/morph.js";
import { complain } from "../../src/kit/notices";
import { journal, showLatest, showNewer, showOlder } from "../model/journal.js";
import { isGm, mayAct, shown } from "../model/table.js";
import { entryView } from "./entry.js";

const TYPING_MS = 300;

export function logPane() {
  const [tools, list] = [h("div.inline"), h("ol.entries")];
  const present = button(t("Revenir au présent", "Back to the present"), backToPresent, "primary.floating");
  const [newer, older] = [
    pager(t("Entrées plus récentes", "Newer entries"), showNewer),
    pager(t("Entrées plus anciennes", "Older entries"), showOlder),
  ];
  const empty = h("p.muted.centred", {}, t("Aucune entrée ne correspond.", "No entry matches."));
  const pages = h(
    "div.pages",
    { tabindex: 0, role: "group", "aria-label": t("Entrées", "Entries") },
    newer,
    list,
    older,
    empty,
  );
  const title = t("Journal", "Log");
  const node = h(
    "section.log",
    { "aria-label": title },
    h("header", {}, h("h2", {}, title), searchBox(), tools),
    pages,
    present,
  );

  const drawEntries = entriesIn(list);

  function backToPresent() {
    showLatest().then(() => pages.scrollTo(0, 0), complain);
  }

  function draw() {
    newer.hidden = present.hidden = !journal.hasNewer;
    older.hidden = !journal.hasOlder;
    empty.hidden = !journal.search || journal.entries.length > 0;
    morph(
      tools,
      mayAct() && [
        iconButton("quill", t("Écrire une note", "Write a note"), () => openCommand({ type: "note", args: {} })),
        iconButton("die", t("Lancer des dés", "Roll dice"), openFreeRoll),
      ],
    );
    keepingPlace(pages, drawEntries);
  }

  return { node, draw };
}

/** Only the entries that may read otherwise are drawn again: the rest cost a phone more than all else. @param {HTMLElement} list */
function entriesIn(list) {
  /** @type {{ entries: Set<Entry>, setting: unknown[] }} */
  let drawn = { entries: new Set(), setting: [] };
  return () => {
    const { contests, campaign, systems } = shown();
    const setting = [contests, campaign, systems, mayAct(), isGm()];
    const isAlike = setting.every((each, index) => each === drawn.setting[index]);
    const rows = new Map([...list.children].map((row) => [row.getAttribute("data-key"), row]));
    /** @param {Entry} entry */
    const row = (entry) => (isAlike && drawn.entries.has(entry) && rows.get(String(entry.seq))) || entryView(entry);
    morph(list, withDays([...journal.entries].reverse(), row));
    drawn = { entries: new Set(journal.entries), setting };
  };
}

/** @param {Entry[]} entries @param {(entry: Entry) => Child} row */
function withDays(entries, row) {
  let last = dayOf(new Date().toISOString());
  return entries.map((entry) => {
    const day = entry.hidden ? last : dayOf(entry.at);
    const heading = day !== last && h("li.day", { "data-key": day }, day);
    last = day;
    return [heading, row(entry)];
  });
}

/**
 * Whoever has scrolled down keeps their line while entries come and go above it.
 * @param {HTMLElement} pane
 * @param {() => void} redraw
 */
function keepingPlace(pane, redraw) {
  const isAtPresent = pane.scrollTop === 0 && !journal.hasNewer;
  const top = isAtPresent ? Infinity : pane.getBoundingClientRect().top;
  const anchor = isAtPresent
    ? undefined
    : [...pane.querySelectorAll(".entry")].find((entry) => entry.getBoundingClientRect().bottom > top);
  const before = anchor?.getBoundingClientRect().top ?? 0;
  redraw();
  if (anchor?.isConnected) pane.scrollTop += anchor.getBoundingClientRect().top - before;
}

/**
 * A button that also presses itself when it is scrolled into sight.
 * @param {string} label
 * @param {() => Promise<void>} load
 */
function pager(label, load) {
  const press = () => load().catch(complain);
  const node = button(label, press, "quiet", { hidden: true });
  new IntersectionObserver((sightings) => sightings.at(-1)?.isIntersecting && press()).observe(node);
  return node;
}

function searchBox() {
  const label = t("Chercher", "Search");
  const input = h("input", { type: "search", placeholder: label, "aria-label": label, maxlength: 120 });
  let timer = 0;
  input.oninput = () => {
    clearTimeout(timer);
    timer = setTimeout(() => {
      journal.search = input.value.trim();
      showLatest().catch(complain);
    }, TYPING_MS);
  };
  return input;
}
