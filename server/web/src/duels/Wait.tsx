// How long a duel has waited, and until when it may.

import { signal } from "@preact/signals";
import { dayOf, t, timeOf } from "../kit/language";
import { useFollowing, versionOfDuel } from "../model/following";
import { duelOf, isForum, isReplaying } from "../model/table";
import type { ListedDuel } from "../protocol/state";
import { listedDuel } from "./reads";

const MINUTE_MS = 60_000;

const minutes = signal(0);
setInterval(() => minutes.value++, MINUTE_MS);

/** Its readers are drawn again each minute. */
export const thisMinute = () => minutes.value;

/** From now, either way. */
export function span(instant: string) {
  thisMinute();
  const minutes = Math.floor(Math.abs(Date.now() - Date.parse(instant)) / MINUTE_MS);
  const hours = Math.floor(minutes / 60);
  if (hours >= 48) return `${Math.floor(hours / 24)}\u00a0${t("jours", "days")}`;
  return hours ? `${hours}\u00a0h` : `${Math.max(minutes, 1)}\u00a0min`;
}

export function Wait({ duel: { since, deadline, reminded, held_by, contested, names } }: { duel: ListedDuel }) {
  if (!since) return null;
  const isOverdue = deadline && Date.parse(deadline) < Date.now();
  const due = deadline && t(`${dayOf(deadline)} à ${timeOf(deadline)}`, `${dayOf(deadline)}, ${timeOf(deadline)}`);
  const [held, entries] = [held_by?.map((id) => names[id]).join(", "), contested?.join(", ")];
  const said = [
    t(`En attente depuis ${span(since)}`, `Waiting for ${span(since)}`),
    due && !isOverdue && t(`à jouer avant le ${due}`, `due by ${due}`),
    reminded && t(`rappel du staff il y a ${span(reminded)}`, `reminded by staff ${span(reminded)} ago`),
  ];
  return (
    <span class="wait">
      {isOverdue && <Badge look="late" text={t(`En retard de ${span(deadline)}`, `${span(deadline)} overdue`)} />}
      {held && <Badge text={t(`Suspendu, fiche non validée : ${held}`, `On hold, sheet not approved: ${held}`)} />}
      {entries && <Badge text={t(`Contestation en cours : n° ${entries}`, `Awaiting a ruling: entry ${entries}`)} />}
      {said.filter(Boolean).join(" · ")}
    </span>
  );
}

const Badge = ({ text, look = "" }: { text: string; look?: string }) => (
  <>
    <span class={`badge ${look}`}>{text}</span>{" "}
  </>
);

/** For a duel of the table's state, in a campaign that is run as a forum. */
export const WaitOf = ({ duel }: { duel: string }) =>
  isForum() && !isReplaying() && duelOf(duel) ? <FollowedWait duel={duel} /> : null;

function FollowedWait({ duel }: { duel: string }) {
  const listed = useFollowing(listedDuel, duel, versionOfDuel(duel));
  return listed ? <Wait duel={listed} /> : null;
}
