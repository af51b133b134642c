// The tab for play by post: the staff's desk, duels present and past, and the standings.

import { openRecord } from "../dialogs/record.js";
import { button, h, panel } from "../kit/dom.js";
import { t } from "../../src/kit/language";
import { following } from "../model/following.js";
import { ask, games, isForum, isGm, table } from "../model/table.js";
import { deskCount, deskView, resetDesk } from "./desk.js";
import { loading, PAGE_ROWS, pagedDuels, pager, scoreOf, shareButtons } from "./results.js";

const NONE_ENDED = t("Aucun duel n’est encore terminé.", "No duel has ended yet.");
const TITLES = {
  desk: t("Bureau", "Desk"),
  live: t("En cours", "Under way"),
  past: t("Passés", "Past"),
  standings: t("Classement", "Standings"),
};

/** @typedef {keyof typeof TITLES} Section */

const live = pagedDuels({ status: "live" }, t("Aucun duel n’est en cours.", "No duel is under way."));
const past = pagedDuels({ status: "ended" }, NONE_ENDED);
const standings = following((offset) => ask("standings", { query: { offset, limit: PAGE_ROWS } }));

/** @type {Section | undefined} */
let chosen;
let offset = 0;

/** @returns {Section[]} */
const sections = () => [...(isGm() ? /** @type {const} */ (["desk"]) : []), "live", "past", "standings"];
const current = () => chosen ?? sections()[0];

export const hasForum = () => !table.past && (isForum() || games().some(({ screen }) => screen.fighter.length));

/** On the tab, for staff. @param {boolean} isOpen */
export function forumBadge(isOpen) {
  const count = isGm() && deskCount(isOpen && current() === "desk");
  return Boolean(count) && h("span.count", {}, " ", count);
}

export function forumView() {
  const section = current();
  const buttons = sections().map((each) =>
    button(TITLES[each], () => ((chosen = each), resetDesk()), "", { "aria-pressed": String(each === section) }),
  );
  return [h("div.sections", {}, buttons), h("div.rows", { "data-key": section }, content(section))];
}

/** @param {Section} section @returns {Child} */
function content(section) {
  if (section === "desk") return deskView();
  if (section === "live") return panel(t("Duels en cours", "Duels under way"), live.draw());
  if (section === "past")
    return panel(t("Duels passés", "Past duels"), shareButtons({ before: past.before() }, "duels"), past.draw());
  return panel(TITLES.standings, shareButtons({ of: "standings", offset }, "standings"), standingsView());
}

/** @returns {Child} */
function standingsView() {
  const page = standings(offset, table.seq);
  if (!page) return loading();
  if (offset && !page.standings.length) return ((offset -= PAGE_ROWS), standingsView());
  const rows = page.standings.map((/** @type {Json} */ each) =>
    h(
      "li.listed",
      { "data-key": each.character },
      h("span.rank", {}, each.rank),
      h(
        "button.row-link",
        { type: "button", onclick: () => openRecord(each.character, each.name) },
        h("b", {}, each.name, each.retired && h("small", {}, t(" (hors jeu)", " (retired)"))),
        h("span", {}, scoreOf(each)),
      ),
    ),
  );
  return [
    rows.length ? h("ul.list", {}, rows) : h("p.empty", {}, NONE_ENDED),
    pager(offset > 0 && (() => (offset -= PAGE_ROWS)), page.more && (() => (offset += PAGE_ROWS))),
  ];
}
