// Past play: sessions to replay or download, and the dice statistics.

import { secretsBox, timeZone, versionIn } from "../dialogs/sharing.js";
import { openForm } from "../forms/form.js";
import { choiceOf } from "../forms/pickers.js";
import { saveFile } from "../../src/kit/clipboard";
import { button, h, panel } from "../kit/dom.js";
import { dayOf, t } from "../../src/kit/language";
import { complain } from "../../src/kit/notices";
import { journal } from "../model/journal.js";
import { startReplay, wholeCampaign } from "../model/replay.js";
import { ask, changed, table } from "../model/table.js";
import { era } from "../../src/model/following";
import { statisticsView } from "./statistics.js";

const EXTENSIONS = { html: "html", markdown: "md", bbcode: "txt", csv: "csv", text: "txt" };

/** @type {Session[]} */
let sessions = [];
/** @type {Json[] | undefined} */
let tallies;
let counted = "";
let loadedAt = 0;
let turn = 0;

/** Reading the whole journal is slow, so this runs when the tab is opened or the past is amended, and not at each entry. */
export function loadArchives() {
  loadedAt = table.seq;
  load(++turn).catch(complain);
}

/** @param {number} mine Only the latest is shown. */
async function load(mine) {
  const listed = await ask("sessions");
  if (mine !== turn) return;
  sessions = listed.sessions.reverse();
  if (counted && !sessions.some(({ id }) => id === counted)) [counted, tallies] = ["", undefined];
  changed();
  const { members } = await ask("statistics", { query: { session: counted } });
  if (mine === turn) tallies = members;
  changed();
}

export function forgetArchives() {
  const wereLoaded = tallies;
  [sessions, tallies] = [[], undefined];
  if (wereLoaded) loadArchives();
}

/** @param {() => void} showTable */
export function archivesView(showTable) {
  const whole = wholeCampaign();
  if (journal.recent.some(({ seq, changed }) => changed && seq > loadedAt && seq <= table.seq)) loadArchives();

  /** @param {Session} session */
  const row = (session) =>
    h(
      "li.listed",
      { "data-key": session.id },
      h("p", {}, h("b", {}, session.title), " ", h("small", {}, session.at && dayOf(session.at))),
      button(t("Revoir", "Replay"), () => startReplay(session).then(showTable)),
      button(t("Compte rendu", "Report"), () => openReport(session), "quiet"),
    );

  /** @param {Event} event */
  function onchange(event) {
    counted = /** @type {HTMLSelectElement} */ (event.target).value;
    loadArchives();
  }

  const options = [whole, ...sessions].map(({ id, title }) =>
    h("option", { value: id, selected: id === counted, "data-key": id }, title),
  );
  return [
    panel(t("Séances", "Sessions"), h("ul.list", {}, [...sessions, whole].map(row))),
    panel(
      t("Les dés vous en veulent-ils ?", "Do the dice hate you?"),
      h("select", { "aria-label": t("Période", "Period"), onchange }, options),
      tallies ? statisticsView(tallies) : h("p.muted", {}, t("Le greffier compte…", "The clerk is counting…")),
    ),
  ];
}

/** @param {Session} session */
function openReport({ id, title }) {
  const labels = {
    html: t("Page à lire ou imprimer", "A page to read or print"),
    markdown: "Markdown",
    bbcode: "BBCode",
    csv: "CSV",
    text: t("Texte", "Text"),
  };
  const format = choiceOf(
    "Format",
    Object.entries(labels).map(([value, label]) => ({ value, label })),
  );

  async function download() {
    /** @type {keyof typeof EXTENSIONS} */
    const chosen = format.read();
    const { view } = versionIn(node);
    // A GM reads the title even if it is masked, and a file's name travels with it.
    const name = view === "players" && table.live.campaign.masked ? t("Compte rendu", "Report") : title;
    saveFile(
      await ask("log", { query: { session: id, format: chosen, tz: timeZone, view }, read: "blob" }),
      `${name}.${EXTENSIONS[chosen]}`,
    );
  }

  const { node } = openForm(title, {
    content: [format.node, secretsBox()],
    buttons: [{ label: t("Télécharger", "Download"), run: download }],
  });
}

era.subscribe(() => queueMicrotask(forgetArchives));
