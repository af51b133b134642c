// The GM's hand on the turn order: its values, its places, and whose turn it is.

import { useSignal } from "@preact/signals";
import { AmountField, bind } from "../forms/inputs";
import { SendingDialog } from "../forms/previews";
import { Button, IconButton } from "../kit/controls";
import { Closed, Dialog, openDialog } from "../kit/dialog";
import type { IconName } from "../kit/icons";
import { say, t } from "../kit/language";
import { commandOf, labelOf } from "../model/catalogue";
import { mayRule } from "../model/table";
import { numeral } from "../sheets/spell";
import { fighterName, hasTheTurn, hasTurnOrder, isDown, isOffstage, participants, steer, valueOf } from "./fighters";
import { Offstage } from "./Row";
import { openAddition, openTurnRoll } from "./TurnRoll";

export const openArranging = () => openDialog(<Arranging />);

function Arranging() {
  if (!hasTurnOrder.value || !mayRule()) return <Closed />;
  return (
    <Dialog title={labelOf("turns")}>
      <ol class="list arranged">
        {participants.value.map((id, rank) => (
          <Place key={id} id={id} rank={rank} />
        ))}
      </ol>
      <div class="inline">
        <Button icon="die" onClick={() => openTurnRoll()}>
          {t("Lancer", "Roll")}
        </Button>
        <Button icon="plus" onClick={() => openAddition()}>
          {t("Ajouter", "Add")}
        </Button>
        <Button onClick={() => steer("turns.sort")}>{t("Trier", "Sort")}</Button>
        <Button look="quiet" onClick={() => steer("turns.end")}>
          {say(commandOf("turns.end").caption)}
        </Button>
      </div>
    </Dialog>
  );
}

function Place({ id, rank }: { id: string; rank: number }) {
  const [all, name, value] = [participants.value, fighterName(id), numeral(valueOf(id) ?? "—")];
  const control = (icon: IconName, label: string, isUseful: boolean, type: string, more = {}) => (
    <IconButton
      icon={icon}
      label={t(`${label} : ${name}`, `${label}: ${name}`)}
      disabled={!isUseful}
      onClick={() => steer(type, { participant: id, ...more })}
    />
  );
  return (
    <li data-key={id} aria-current={hasTheTurn(id) || undefined}>
      <Button
        look="rank"
        aria-label={t(`${value}, valeur : ${name}`, `${value}, value: ${name}`)}
        onClick={() => openDialog(<Value id={id} />)}
      >
        {value}
      </Button>
      <span>
        {name}
        <Offstage id={id} />
        {isDown(id) && <small> {t("hors de combat", "down")}</small>}
      </span>
      <div>
        {control("play", t("Donner la main", "Give the turn"), !hasTheTurn(id) && !isOffstage(id), "turns.give")}
        {control("up", t("Monter", "Move up"), rank > 0, "turns.move", { before: all[rank - 1] })}
        {control("down", t("Descendre", "Move down"), rank + 1 < all.length, "turns.move", { before: all[rank + 2] })}
        {control("close", t("Retirer", "Remove"), true, "turns.remove")}
      </div>
    </li>
  );
}

function Value({ id }: { id: string }) {
  const value = useSignal<number | string | undefined>(undefined);
  if (!participants.value.includes(id))
    return (
      <Closed because={t("Ce participant a quitté l’ordre du tour.", "This participant has left the turn order.")} />
    );
  return (
    <SendingDialog
      title={fighterName(id)}
      order={{ type: "turns.set", args: { participant: id, value: value.value } }}
      label={t("Enregistrer", "Save")}
    >
      <AmountField
        label={labelOf("value")}
        path="value"
        required
        placeholder={String(valueOf(id) ?? "12, 1d20+2")}
        {...bind(value)}
      />
    </SendingDialog>
  );
}
