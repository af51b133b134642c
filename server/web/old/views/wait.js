// How long a duel has waited, and until when it may.

import { h } from "../kit/dom.js";
import { dayOf, t, timeOf } from "../../src/kit/language";
import { following, versionOfDuel } from "../model/following.js";
import { ask, changed, isForum, table } from "../model/table.js";

const MINUTE_MS = 60_000;

setInterval(changed, MINUTE_MS);

/** For a version that time alone must move. */
export const thisMinute = () => Math.floor(Date.now() / MINUTE_MS);

/** From now, either way. @param {string} instant */
export function span(instant) {
  const minutes = Math.floor(Math.abs(Date.now() - Date.parse(instant)) / MINUTE_MS);
  const hours = Math.floor(minutes / 60);
  if (hours >= 48) return `${Math.floor(hours / 24)}\u00a0${t("jours", "days")}`;
  return hours ? `${hours}\u00a0h` : `${Math.max(minutes, 1)}\u00a0min`;
}

/** @param {ListedDuel} duel */
export function waitView({ since, deadline, reminded, held_by, contested, names }) {
  if (!since) return undefined;
  const isOverdue = deadline && Date.parse(deadline) < Date.now();
  const due = deadline && t(`${dayOf(deadline)} à ${timeOf(deadline)}`, `${dayOf(deadline)}, ${timeOf(deadline)}`);
  const held = held_by?.map((id) => names[id]).join(", ");
  const said = [
    t(`En attente depuis ${span(since)}`, `Waiting for ${span(since)}`),
    due && !isOverdue && t(`à jouer avant le ${due}`, `due by ${due}`),
    reminded && t(`rappel du staff il y a ${span(reminded)}`, `reminded by staff ${span(reminded)} ago`),
  ];
  return h(
    "span.wait",
    {},
    isOverdue && [h("span.badge.late", {}, t(`En retard de ${span(deadline)}`, `${span(deadline)} overdue`)), " "],
    held && [
      h("span.badge", {}, t(`Suspendu, fiche non validée : ${held}`, `On hold, sheet not approved: ${held}`)),
      " ",
    ],
    contested && [
      h(
        "span.badge",
        {},
        t(`Contestation en cours : n° ${contested.join(", ")}`, `Awaiting a ruling: entry ${contested.join(", ")}`),
      ),
      " ",
    ],
    said.filter(Boolean).join(" · "),
  );
}

/** @type {Map<string, (id: string, version: unknown) => ListedDuel | undefined>} */
const followed = new Map();

/** @type {Promise<unknown>} */
let line = Promise.resolve();

/** A dozen at once would fill the member's queue of reads, and get their next one refused. @param {string} duel */
function fetchInTurn(duel) {
  const listed = line.then(async () => (await ask("duels", { query: { duel } })).duels[0]);
  line = listed.catch(() => {});
  return listed;
}

/** For a duel of the table's state, in a campaign that is run as a forum. @param {string} id */
export function waitOf(id) {
  if (table.past || !table.live.duels[id] || !isForum()) return undefined;
  const follow = followed.get(id) ?? following(fetchInTurn);
  followed.set(id, follow);
  const listed = follow(id, versionOfDuel(id));
  return listed && waitView(listed);
}
