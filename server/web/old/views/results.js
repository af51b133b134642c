// What the lists of a forum share: a duel's row, turning pages, and taking a list to the forum.

import { openDuel } from "../dialogs/duel.js";
import { copyResults, permalink } from "../dialogs/sharing.js";
import { button, h } from "../kit/dom.js";
import { dayOf, t } from "../../src/kit/language";
import { following } from "../model/following.js";
import { ask, changed, duelTitle, table } from "../model/table.js";
import { duelStatus } from "./fighters.js";
import { waitView } from "./wait.js";

export const PAGE_ROWS = 20;

export const loading = () => h("p.muted", {}, t("Le greffier cherche…", "The clerk is looking…"));

/** @param {Json} score */
export function scoreOf({ wins = 0, losses = 0, draws = 0 }) {
  const fr = `${wins} victoire${wins > 1 ? "s" : ""}, ${losses} défaite${losses > 1 ? "s" : ""}`;
  const en = `${wins} win${wins === 1 ? "" : "s"}, ${losses} loss${losses === 1 ? "" : "es"}`;
  return t(fr, en) + (draws ? t(`, ${draws} sans vainqueur`, `, ${draws} with no winner`) : "");
}

/** @param {ListedDuel} duel @param {Child} [more] After its status. */
export function duelButton(duel, more) {
  const isOver = duel.status === "ended";
  const nothing = duel.fought ? t("Sans vainqueur", "No winner") : t("Défi sans suite", "Challenge not taken up");
  return h(
    "button.row-link",
    { type: "button", onclick: () => openDuel(duel.id) },
    h("b", {}, duelTitle(duel)),
    h(
      "span",
      {},
      isOver && !duel.winner ? nothing : duelStatus(duel),
      more,
      isOver && h("small", {}, ` · ${dayOf(duel.at)}`),
    ),
    waitView(duel),
  );
}

/** Where to go when a list has shrunk to end before the page in sight. @param {number} count @param {number} rows */
export const lastPage = (count, rows) => Math.max(Math.ceil(count / rows) - 1, 0) * rows;

/** @param {(() => unknown) | false} back @param {(() => unknown) | false} forth */
export function pager(back, forth) {
  /** @param {() => unknown} turn @returns {(event: Event) => void} */
  const turning = (turn) => (event) => {
    /** @type {Element} */ (event.target).closest(".pane, dialog")?.scrollTo(0, 0);
    turn();
    changed();
  };
  return h(
    "div.inline.centred",
    {},
    back && button(t("Page précédente", "Previous page"), turning(back)),
    forth && button(t("Page suivante", "Next page"), turning(forth)),
  );
}

/** A list that keeps its page from one drawing to the next. @param {Json} filters @param {string} ifEmpty */
export function pagedDuels(filters, ifEmpty) {
  const follow = following((before) => ask("duels", { query: { ...filters, before, limit: PAGE_ROWS } }));
  /** @type {number[]} Where each page after the first begins. */
  const starts = [];
  const before = () => starts.at(-1) ?? "";

  /** @returns {Child} */
  function draw() {
    /** @type {{ duels: ListedDuel[], more: boolean } | undefined} */
    const page = follow(before(), table.seq);
    if (!page) return loading();
    if (starts.length && !page.duels.length) return (starts.pop(), draw());
    const rows = page.duels.map((duel) => h("li.listed", { "data-key": duel.id }, duelButton(duel)));
    return [
      rows.length ? h("ul.list", {}, rows) : h("p.empty", {}, ifEmpty),
      pager(
        starts.length > 0 && (() => starts.pop()),
        page.more && (() => starts.push(page.duels[rows.length - 1].seq)),
      ),
    ];
  }
  return { draw, before };
}

/** @param {Json} query For `results`. @param {string} path Of its public page. */
export const shareButtons = (query, path) =>
  h(
    "div.inline",
    {},
    button(t("Copier en BBCode", "Copy as BBCode"), () => copyResults(query)),
    permalink(path),
  );
