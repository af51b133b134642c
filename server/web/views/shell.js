// The table's frame. On a wide screen the log stands beside the open tab; on a phone it is a tab of its own.

import { fill, h } from "../kit/dom.js";
import { icon } from "../kit/icons.js";
import { t } from "../kit/language.js";
import { morph } from "../kit/morph.js";
import { countDue, waiting } from "../model/moves.js";
import { cast, changed, isGm, mayAct, myself, nameOf, owns, shown, table } from "../model/table.js";
import { alarmView } from "./alarms.js";
import { archivesView, loadArchives } from "./archives.js";
import { backstage } from "./backstage.js";
import { castView } from "./cast.js";
import { digestView } from "./digest.js";
import { dock } from "./dock.js";
import { forumBadge, forumView, hasForum } from "./forum.js";
import { logPane } from "./log.js";
import { masthead } from "./masthead.js";
import { recruiting } from "./recruiting.js";
import { sheetView } from "./sheet.js";
import { shortlist } from "./shortlist.js";
import { stage } from "./stage.js";
import { timeline } from "./timeline.js";

/** @typedef {"sheet" | "cast" | "log" | "forum" | "chart" | "settings"} Tab */

const wide = matchMedia("(min-width: 60rem)");
wide.onchange = changed;

/** @type {Tab | undefined} */
let chosenTab;
let chosenCharacter = "";
const fewOfMine = shortlist(t("Chercher parmi vos personnages", "Find one of your characters"));

const homeTab = () => (myself()?.role === "player" ? "sheet" : "cast");
const currentTab = () => (chosenTab === "log" && wide.matches ? undefined : chosenTab) ?? homeTab();
const currentCharacter = () => (shown().characters[chosenCharacter] ? chosenCharacter : cast().find(owns));

/** @param {Tab} tab @param {string} [character] */
function go(tab, character) {
  chosenTab = tab;
  // A player who has looked at someone else's sheet comes back to their own.
  chosenCharacter = character ?? (isGm() || owns(chosenCharacter) ? chosenCharacter : "");
  if (tab === "chart") loadArchives();
  document.querySelector(".pane")?.scrollTo(0, 0);
  changed();
}

/** @param {string} id */
const openSheet = (id) => go("sheet", id);

/** @returns {() => void} Draws it as the table now stands. */
export function mountShell() {
  const [title, alarm, tabs, status] = [
    h("div"),
    h("div"),
    h("nav.tabs", { "aria-label": t("Table", "Table") }),
    h("p.status", { role: "status" }),
  ];
  const [content, log, replay, next] = [h("div.content"), logPane(), timeline(), dock(() => go("log"))];
  const main = h("main", {}, h("div.pane", {}, content), next.node, log.node);
  const page = /** @type {HTMLElement} */ (document.getElementById("page"));
  page.className = "table";
  fill(page, masthead(title), alarm, status, replay.node, tabs, main);

  return () => {
    const [tab, due] = [currentTab(), countDue(waiting.moves)];
    document.title = `${due ? `(${due}) ` : ""}${table.live.campaign.name} · Greffier`;
    main.dataset.tab = tab;
    morph(title, h("h1", {}, table.live.campaign.name), h("p", {}, myself()?.name));
    morph(alarm, alarmView());
    morph(status, !table.connected && offline());
    morph(tabs, tabButtons(tab));
    morph(content, h("div.rows", { "data-key": tab }, tab !== "log" && digestView(), view(tab)));
    next.draw();
    replay.draw();
    log.draw();
  };
}

function offline() {
  const pending = table.sending
    ? t(" Votre action partira dès son retour.", " Your action will go as soon as it is back.")
    : "";
  return t("Hors ligne : la liaison se rétablit toute seule.", "Offline: the link will come back by itself.") + pending;
}

/** @param {Tab} current */
function tabButtons(current) {
  /** @type {[Tab, string | false][]} */
  const tabs = [
    ["sheet", (myself()?.role === "player" || Boolean(currentCharacter())) && t("Fiche", "Sheet")],
    ["cast", t("Table", "Table")],
    ["log", !wide.matches && t("Journal", "Log")],
    ["forum", hasForum() && "Forum"],
    ["chart", t("Archives", "Archives")],
    ["settings", t("Coulisses", "Backstage")],
  ];
  return tabs.map(
    ([tab, label]) =>
      label &&
      h(
        "button",
        { type: "button", "data-key": tab, "aria-current": tab === current && "page", onclick: () => go(tab) },
        icon(tab),
        label,
        tab === "forum" && forumBadge(tab === current),
      ),
  );
}

/** @param {Tab} tab @returns {Child} */
function view(tab) {
  if (tab === "log") return undefined;
  if (tab === "forum" && hasForum()) return forumView();
  if (tab === "chart") return archivesView(() => go("cast"));
  if (tab === "settings") return backstage();
  const character = currentCharacter();
  if (tab === "sheet" && character)
    return [stage(character, openSheet, false), switcher(character), sheetView(character)];
  return tab === "sheet" && mayAct() && !isGm()
    ? recruiting(openSheet)
    : [stage(character, openSheet, true), castView(openSheet)];
}

/** For whoever plays several characters. @param {string} current */
function switcher(current) {
  const mine = cast().filter(owns);
  /** @param {string} id */
  const tab = (id) =>
    h(
      "button.button",
      { type: "button", "aria-pressed": String(id === current), onclick: () => openSheet(id) },
      nameOf(id),
    );
  return mine.length > 1 && fewOfMine(mine, nameOf, (some) => h("div.inline", {}, some.map(tab)));
}
