// Defining and adjusting an extra gauge or counter.

import { useState } from "preact/hooks";
import { openHistory } from "../disputes/open";
import { SendingDialog } from "../forms/previews";
import { SchemaFields } from "../forms/SchemaFields";
import { Button } from "../kit/controls";
import { openDialog, useClose } from "../kit/dialog";
import type { IconName } from "../kit/icons";
import type { Json } from "../kit/json";
import { fold, t } from "../kit/language";
import { commandOf } from "../model/catalogue";
import { characterOf, mayEditSheets } from "../model/table";
import type { Extra } from "../protocol/state";
import { CommandDialog } from "./CommandDialog";

function Adjustment({ character, name }: { character: string; name: string }) {
  const [extra, close] = [characterOf(character)?.extras?.find((each) => each.name === name), useClose()];
  const link = (icon: IconName, label: string, open: () => unknown) => (
    <Button look="quiet" icon={icon} onClick={() => (close(), open())}>
      {label}
    </Button>
  );
  return (
    <CommandDialog
      order={{ type: "extra.change", args: { character, name } }}
      title={name}
      gone={!extra && t(`« ${name} » n’est plus sur la fiche.`, `“${name}” is no longer on the sheet.`)}
      placeholders={{ amount: "+2, -1d6" }}
      links={
        <div class="inline">
          {link("history", t("Historique", "History"), () => openHistory(character, ["@extras", name, "value"], name))}
          {mayEditSheets() && link("quill", t("Redéfinir", "Redefine"), () => openExtra(character, extra))}
          {mayEditSheets() && link("close", t("Retirer", "Remove"), () => openRemoval(character, name))}
        </div>
      }
    />
  );
}

export const openAdjustment = (character: string, { name }: Extra) =>
  openDialog(<Adjustment {...{ character, name }} />);

function openRemoval(character: string, name: string) {
  openDialog(
    <SendingDialog
      title={name}
      order={{ type: "extra.remove", args: { character, name } }}
      label={t("Retirer", "Remove")}
    >
      <p>{t(`Retirer « ${name} » de la fiche ?`, `Take “${name}” off the sheet?`)}</p>
    </SendingDialog>,
  );
}

function Definition({ character, extra }: { character: string; extra?: Extra }) {
  const [held, setHeld] = useState<Json>({ ...extra });
  const { name, value, maximum } = held;
  const isTaken = !extra && characterOf(character)?.extras?.some((other) => fold(other.name) === fold(name ?? ""));
  // A value that was not touched stays unsaid, since it may have moved in the meantime.
  const args = { character, name, maximum, value: value === extra?.value ? undefined : value };
  return (
    <SendingDialog
      title={extra?.name ?? t("Jauge ou compteur", "Gauge or counter")}
      order={{ type: "extra.set", args }}
      label={t("Enregistrer", "Save")}
    >
      <SchemaFields
        schema={commandOf("extra.set").args}
        only={(field) => !["character", "secret"].includes(field) && !(extra && field === "name")}
        value={held}
        onChange={setHeld}
      />
      {isTaken && (
        <p class="notice">
          {t(
            "Ce nom est déjà sur la fiche : sa définition sera remplacée.",
            "This name is already on the sheet: it will be redefined.",
          )}
        </p>
      )}
      <p class="muted">
        {t(
          "Avec un maximum, c’est une jauge ; sans, un compteur. Les dés lisent sa valeur par son nom, comme dans 1d20+@stress.",
          "With a maximum it is a gauge, and without one a counter. Dice read its value by its name, as in 1d20+@stress.",
        )}
      </p>
    </SendingDialog>
  );
}

/** With an `extra`, to redefine it. */
export const openExtra = (character: string, extra?: Extra) => openDialog(<Definition {...{ character, extra }} />);
