// A private note to chosen members.

import { useSignal } from "@preact/signals";
import { FormDialog } from "../forms/form";
import { bind, TextField } from "../forms/inputs";
import { ChipsField } from "../forms/pickers";
import { Audience, usePreview } from "../forms/previews";
import { openDialog } from "../kit/dialog";
import { t } from "../kit/language";
import { Problem } from "../link/http";
import { send } from "../link/outbox";
import { labelOf } from "../model/catalogue";
import { otherPeople } from "./manner";

function Whisper({ start }: { start: string[] }) {
  const [ticked, text] = [useSignal(start), useSignal<string | undefined>(undefined)];
  const options = otherPeople();
  const to = ticked.value.filter((id) => options.some(({ value }) => value === id));
  const order = { type: "note", args: { text: text.value }, visibility: "private", to };
  const { preview } = usePreview(to.length ? { ...order, args: { text: "…" } } : undefined);

  function run() {
    if (to.length) return send(order);
    throw new Problem({ field: "to", detail: t("Choisissez à qui chuchoter.", "Choose whom to whisper to.") });
  }

  return (
    <FormDialog
      title={t("Chuchoter", "Whisper")}
      focus={(dialog) => dialog.querySelector<HTMLElement>(start.length ? "textarea" : "form input")}
      buttons={[{ label: t("Envoyer", "Send"), run }]}
      summary={
        <div class="ahead" aria-live="polite">
          <Audience order={order} preview={preview} />
        </div>
      }
    >
      <ChipsField label={t("À qui ?", "To whom?")} path="to" look="addressees" options={options} {...bind(ticked)}>
        {!options.length && (
          <p class="muted">{t("Personne d’autre n’est à cette table.", "Nobody else is at this table.")}</p>
        )}
      </ChipsField>
      <TextField label={labelOf("text")} path="text" rows={3} required {...bind(text)} />
    </FormDialog>
  );
}

export const openWhisper = (to: string[] = []) => openDialog(<Whisper start={to} />);
