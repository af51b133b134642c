// Defining, adjusting, showing and removing a clock or a purse of the whole table.

import { useSignal } from "@preact/signals";
import { CommandDialog } from "../commands/CommandDialog";
import { bind, FlagField, NumberField, TextField } from "../forms/inputs";
import { SelectField } from "../forms/pickers";
import { SendingDialog } from "../forms/previews";
import { Button } from "../kit/controls";
import { openDialog, useClose } from "../kit/dialog";
import type { IconName } from "../kit/icons";
import { fold, t } from "../kit/language";
import { send } from "../link/outbox";
import { labelOf } from "../model/catalogue";
import { complain } from "../model/refusals";
import { live, mayRule } from "../model/table";
import type { Extra } from "../protocol/state";

type Typed = number | string | undefined;

const USUAL_SEGMENTS = 6;
const KINDS = [
  { value: true, label: t("Horloge, qui se remplit", "Clock, which fills up") },
  { value: false, label: t("Bourse ou compteur, sans limite", "Purse or counter, with no limit") },
];

function Definition({ clock }: { clock?: Extra }) {
  const name = useSignal(clock?.name);
  const hasSegments = useSignal(!clock || Boolean(clock.maximum));
  const maximum = useSignal<Typed>(clock?.maximum ?? USUAL_SEGMENTS);
  const value = useSignal<Typed>(clock?.value ?? 0);
  const secret = useSignal(false);
  const namesake = !clock && live.extras.value?.find((other) => fold(other.name) === fold(name.value ?? ""));
  const args = {
    name: name.value,
    maximum: hasSegments.value ? (maximum.value ?? USUAL_SEGMENTS) : undefined,
    // A value that was not touched stays unsaid, since it may have moved in the meantime.
    value: clock && value.value === clock.value ? undefined : (value.value ?? 0),
    secret: secret.value || undefined,
  };
  return (
    <SendingDialog
      title={clock?.name ?? t("Horloge ou bourse", "Clock or purse")}
      order={{ type: "extra.set", args }}
      label={t("Enregistrer", "Save")}
    >
      <div class="fields">
        {!clock && (
          <TextField label={labelOf("name")} path="name" placeholder={t("Alerte", "Alarm")} required {...bind(name)} />
        )}
        <SelectField label={t("Genre", "Kind")} options={KINDS} {...bind(hasSegments)} />
        {hasSegments.value && (
          <NumberField
            label="Segments"
            path="maximum"
            minimum={1}
            placeholder={String(USUAL_SEGMENTS)}
            {...bind(maximum)}
          />
        )}
        <NumberField
          label={labelOf("value")}
          path="value"
          minimum={hasSegments.value ? 0 : undefined}
          {...bind(value)}
        />
        {!clock && <FlagField label={labelOf("secret")} {...bind(secret)} />}
      </div>
      {namesake && (
        <p class="notice">
          {t(
            `« ${namesake.name} » existe déjà : sa définition et sa valeur seront remplacées.`,
            `“${namesake.name}” already exists: its definition and its value will be replaced.`,
          )}
        </p>
      )}
    </SendingDialog>
  );
}

/** With a `clock`, to redefine it. */
export const openClock = (clock?: Extra) => openDialog(<Definition clock={clock} />);

const openRemoval = (name: string) =>
  openDialog(
    <SendingDialog title={name} order={{ type: "extra.remove", args: { name } }} label={t("Retirer", "Remove")}>
      <p>{t(`Retirer « ${name} » du jeu ?`, `Take “${name}” off the table?`)}</p>
    </SendingDialog>,
  );

function Adjustment({ name }: { name: string }) {
  const [clock, close] = [live.extras.value?.find((each) => each.name === name), useClose()];
  const link = (icon: IconName, label: string, run: () => unknown) => (
    <Button look="quiet" icon={icon} onClick={() => (close(), run())}>
      {label}
    </Button>
  );
  const setSecret = (secret: boolean) => send({ type: "extra.set", args: { name, secret } }).catch(complain);
  return (
    <CommandDialog
      order={{ type: "extra.change", args: { character: null, name } }}
      title={name}
      gone={!clock && t(`« ${name} » n’est plus en jeu.`, `“${name}” is no longer on the table.`)}
      placeholders={{ amount: "+2, -1d6" }}
      links={
        mayRule() && (
          <div class="inline">
            {clock?.secret
              ? link("cast", t("Montrer aux joueurs", "Show to players"), () => setSecret(false))
              : link("lock", t("Cacher aux joueurs", "Hide from players"), () => setSecret(true))}
            {link("quill", t("Redéfinir", "Redefine"), () => openClock(clock))}
            {link("close", t("Retirer", "Remove"), () => openRemoval(name))}
          </div>
        )
      }
    />
  );
}

export const openClockAdjustment = (name: string) => openDialog(<Adjustment name={name} />);
