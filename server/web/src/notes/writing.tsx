// Writing a private note.

import { useSignal } from "@preact/signals";
import { useState } from "preact/hooks";
import { FormDialog } from "../forms/form";
import { bind, TextField } from "../forms/inputs";
import { Closed, openDialog } from "../kit/dialog";
import { t } from "../kit/language";
import { send } from "../link/outbox";
import { characterOf, isStaff, keeps, nameOf, table } from "../model/table";
import type { Readers } from "../protocol/state";
import { audienceOf, notesOf, TITLES } from "./readers";

export const openNote = (character: string, readers: Readers) =>
  openDialog(<Writing character={character} readers={readers} />);

function Writing({ character, readers }: { character: string; readers: Readers }) {
  const stored = notesOf(character)?.[readers];
  const [[first], text] = [useState(stored), useSignal(stored)];
  const write = (text = "") => send({ type: "character.note", args: { character, readers, text } });
  if (!characterOf(character) || !(isStaff() || keeps(character)))
    return <Closed because={t("Cette note ne peut plus s’écrire.", "This note can no longer be written.")} />;
  return (
    <FormDialog
      title={nameOf(character)}
      focus={(dialog) => dialog.querySelector("textarea")}
      buttons={[
        { label: t("Enregistrer", "Save"), run: () => (text.value || stored) && write(text.value) },
        Boolean(stored) && { label: t("Supprimer la note", "Remove the note"), look: "quiet", run: () => write() },
      ]}
    >
      <TextField label={TITLES[readers]} path="text" rows={8} {...bind(text)}>
        <p class="muted">{audienceOf(character, readers)}</p>
      </TextField>
      {stored !== first && !table.sending.value && (
        <div class="notice" role="status">
          <b>
            {t("Cette note vient de changer. Vous remplaceriez :", "This note has just changed. You would replace:")}
          </b>
          <p class="prose">{stored ?? "—"}</p>
        </div>
      )}
    </FormDialog>
  );
}
