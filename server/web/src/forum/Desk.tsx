// The staff's desk: contests, sheets to approve, and duels by how long they have waited.

import { useSignal } from "@preact/signals";
import { useLayoutEffect, useState } from "preact/hooks";
import { openDuel } from "../duels/open";
import { duelStatus } from "../duels/status";
import { Sheet } from "../sheets/Sheet";
import { span, thisMinute, Wait } from "../duels/Wait";
import { Changes } from "../disputes/Changes";
import { disputesOf, openDispute } from "../disputes/open";
import { Quote } from "../disputes/Quote";
import { FormDialog } from "../forms/form";
import { bind, TextField } from "../forms/inputs";
import { Button, type Children, Panel } from "../kit/controls";
import { Closed, Dialog, openDialog } from "../kit/dialog";
import { say, t } from "../kit/language";
import { send } from "../link/outbox";
import { commandOf } from "../model/catalogue";
import { useFollowing } from "../model/following";
import { characterOf, duelTitle, live, table } from "../model/table";
import type { DeskContest, DeskDuel, DeskSheet } from "../protocol/forum";
import type { ListedDuel } from "../protocol/state";
import { DuelButton, Loading, Pager } from "./lists";
import { Verdicts, whatChanged } from "./Review";
import { isDeskOpen, readDesk, useCounted } from "./tab";

type Tray = "contests" | "sheets" | "duels";

const ROWS = 10;

export function Desk() {
  /** Once staff turn a page, that list is shown alone. */
  const [{ tray, offset }, setPage] = useState<{ tray: Tray; offset: number }>({ tray: "contests", offset: 0 });
  const desk = useFollowing(readDesk, { offset, limit: ROWS }, [table.seq.value, thisMinute()]);
  const isPastTheEnd = offset > 0 && desk?.[tray].length === 0;

  useCounted(desk);
  useLayoutEffect(() => {
    isDeskOpen.value = true;
    return () => void (isDeskOpen.value = false);
  }, []);
  useLayoutEffect(() => {
    if (isPastTheEnd) setPage({ tray, offset: Math.max(Math.ceil(desk.counts[tray] / ROWS) - 1, 0) * ROWS });
  }, [desk]);

  if (!desk || isPastTheEnd) return <Loading />;
  const { contests, sheets, duels, overdue } = desk.counts;
  const late = overdue ? t(`, dont ${overdue} en retard`, `, ${overdue} overdue`) : "";

  function list(name: Tray, title: string, ifEmpty: string, rows: Children["children"][]) {
    const turn = (by: number) => () => setPage({ tray: name, offset: offset + by });
    if (offset && tray !== name) return null;
    return (
      <Panel title={title}>
        {rows.length ? <ul class="list">{rows}</ul> : <p class="muted">{ifEmpty}</p>}
        <Pager back={offset > 0 && turn(-ROWS)} forth={desk!.counts[name] > offset + ROWS && turn(ROWS)} />
      </Panel>
    );
  }

  return (
    <>
      {list(
        "contests",
        t(`Contestations (${contests})`, `Contests (${contests})`),
        t("Personne ne conteste rien.", "Nobody contests anything."),
        desk.contests.map((contest) => <ContestRow key={contest.id} contest={contest} />),
      )}
      {live.campaign.value.options.approved_sheets &&
        list(
          "sheets",
          t(`Fiches à valider (${sheets})`, `Sheets to approve (${sheets})`),
          t("Aucune fiche n’attend.", "No sheet is waiting."),
          desk.sheets.map((sheet) => <SheetRow key={sheet.character} sheet={sheet} />),
        )}
      {list(
        "duels",
        t(`Duels en attente (${duels}${late})`, `Waiting duels (${duels}${late})`),
        t("Aucun duel n’est en cours.", "No duel is under way."),
        desk.duels.map((duel) => <DuelRow key={duel.id} duel={duel} />),
      )}
    </>
  );
}

function ContestRow({ contest: { id, reason, entry, member_name } }: { contest: DeskContest }) {
  const name = member_name ?? t("Un ancien membre", "A former member");
  return (
    <li class="listed case" data-key={id}>
      <b>{t(`${name} conteste l’entrée n°\u00a0${entry.seq}`, `${name} contests entry ${entry.seq}`)}</b>
      <blockquote>{reason}</blockquote>
      <Quote entry={entry} brief />
      <div class="inline verdicts">
        {disputesOf(entry).map((type) => (
          <Button key={type} onClick={() => openDispute(type, entry)}>
            {say(commandOf(type).caption)}
          </Button>
        ))}
      </div>
    </li>
  );
}

function SheetRow({ sheet }: { sheet: DeskSheet }) {
  const { character, name, system, since, review, member_name, changes, duels } = sheet;
  const waited = t(`en attente depuis ${span(since)}`, `waiting for ${span(since)}`);
  return (
    <li class="listed case" data-key={character}>
      <p>
        <b>{name}</b>
        <small>{[member_name, whatChanged(review, system), waited].filter(Boolean).join(" · ")}</small>
      </p>
      <Changes rows={changes.map((row) => ({ ...row, subject: undefined }))} />
      {duels.map((duel) => (
        <HeldDuel key={duel.id} duel={duel} />
      ))}
      <div class="inline">
        <Button onClick={() => openDialog(<Reading id={character} />)}>{t("Lire la fiche", "Read the sheet")}</Button>
        <Verdicts character={character} review={review} />
      </div>
    </li>
  );
}

function HeldDuel({ duel }: { duel: ListedDuel }) {
  const title = duelTitle(duel);
  return (
    <button type="button" class="row-link" onClick={() => openDuel(duel.id)}>
      <span class="notice">
        {duel.status === "open"
          ? t(`En plein duel : ${title}`, `In mid-duel: ${title}`)
          : t(`Défi en cours : ${title}`, `Open challenge: ${title}`)}
      </span>
    </button>
  );
}

/** It closes once the sheet has had its answer. */
function Reading({ id }: { id: string }) {
  const character = characterOf(id);
  if (character?.review?.status !== "submitted") return <Closed />;
  return (
    <Dialog title={character.name}>
      <Sheet id={id} />
    </Dialog>
  );
}

const DuelRow = ({ duel }: { duel: DeskDuel }) => (
  <li class="listed" data-key={duel.id}>
    <DuelButton duel={duel}>{` · ${duel.member_name ?? t("sans joueur", "no player")}`}</DuelButton>
    {duel.choices.length > 0 && (
      <Button look={duel.overdue && "primary"} onClick={() => openDialog(<Decision duel={duel} />)}>
        {t("Trancher", "Decide")}
      </Button>
    )}
  </li>
);

function Decision({ duel }: { duel: DeskDuel }) {
  const reason = useSignal<string | undefined>(undefined);
  const buttons = duel.choices.map(({ label, command: { type, args } }) => ({
    label,
    run: () => send({ type, args: { ...args, reason: reason.value } }),
  }));
  return (
    <FormDialog title={duelTitle(duel)} look="ruling" buttons={buttons}>
      <div>
        <p class="turn">{duelStatus(duel)}</p>
        <Wait duel={duel} />
      </div>
      <p class="muted">
        {t(
          "Rien ne se passe tant que vous ne décidez pas. Votre décision figurera dans le duel, et pourra être annulée.",
          "Nothing happens until you decide. Your decision goes in the duel’s record, and can be undone.",
        )}
      </p>
      <TextField label={t("Motif (facultatif)", "Reason (optional)")} path="reason" {...bind(reason)} />
    </FormDialog>
  );
}
