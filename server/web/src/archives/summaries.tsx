// Writing a session's summary: as it ends, or later.

import { type Signal, useSignal } from "@preact/signals";
import { useState } from "preact/hooks";
import { FormDialog } from "../forms/form";
import { bind, TextField } from "../forms/inputs";
import { Closed, openDialog } from "../kit/dialog";
import { say, t } from "../kit/language";
import { send } from "../link/outbox";
import { commandOf } from "../model/catalogue";
import { live, table } from "../model/table";
import type { Session } from "../protocol/state";

export const openSessionEnd = () => openDialog(<Ending />);
export const openSummary = (session: Session) => openDialog(<Summarising session={session} />);

const SummaryField = ({ summary }: { summary: Signal<string | undefined> }) => (
  <TextField label={t("Résumé", "Summary")} path="summary" rows={7} {...bind(summary)}>
    <p class="muted">
      {t(
        "Toute la table le lira à son retour, et en tête du compte rendu. Il se modifie dans les Archives.",
        "The whole table reads it on coming back, and at the top of the report. It can be changed in the Archives.",
      )}
    </p>
  </TextField>
);

function Ending() {
  const [session] = useState(live.session.peek());
  const summary = useSignal<string | undefined>(undefined);
  const label = say(commandOf("session.end").caption);
  const lent = Object.values(live.characters.value).flatMap(({ name, lent_by }) => (lent_by ? [name] : []));
  if (!session) return <Closed because={t("Aucune séance n’est en cours.", "No session is open.")} />;

  // If another GM has ended it meanwhile, what was typed is still its summary.
  const isOver = live.session.value?.id !== session.id && !table.sending.value;
  const end = () => send({ type: "session.end", args: { summary: summary.value } });
  const save = () =>
    summary.value && send({ type: "session.summarise", args: { session: session.id, summary: summary.value } });
  return (
    <FormDialog title={label} buttons={[isOver ? { label: t("Enregistrer", "Save"), run: save } : { label, run: end }]}>
      <p>{t(`Que retenir de « ${session.title} » ?`, `What happened in “${session.title}”?`)}</p>
      <SummaryField summary={summary} />
      {isOver && <p class="notice">{t("Cette séance est déjà terminée.", "This session has already ended.")}</p>}
      {!isOver && lent.length > 0 && (
        <p class="notice">{t(`Fin du prêt : ${lent.join(", ")}.`, `Back from loan: ${lent.join(", ")}.`)}</p>
      )}
    </FormDialog>
  );
}

function Summarising({ session }: { session: Session }) {
  const summary = useSignal(session.summary);
  const run = () =>
    summary.value !== session.summary &&
    send({ type: "session.summarise", args: { session: session.id, summary: summary.value ?? "" } });
  return (
    <FormDialog title={session.title} buttons={[{ label: t("Enregistrer", "Save"), run }]}>
      <SummaryField summary={summary} />
    </FormDialog>
  );
}
