// The campaign's random tables and those of its games: one tap rolls on one.

import { useSignal } from "@preact/signals";
import { openCommand } from "../commands/open";
import { bind, FlagField } from "../forms/inputs";
import { SendingDialog } from "../forms/previews";
import { Button, IconButton } from "../kit/controls";
import { Dialog, openDialog } from "../kit/dialog";
import { t } from "../kit/language";
import { Shortlist } from "../kit/shortlist";
import { send } from "../link/outbox";
import { labelOf } from "../model/catalogue";
import { complain } from "../model/refusals";
import { byName, isStaff, live, rollsRealDice, table } from "../model/table";
import type { RandomTable } from "../protocol/state";
import { openTableEditor } from "./TableEditor";
import "./tables.css";

export const openTables = () => openDialog(<Tables />);

function Tables() {
  const tables = live.tables.value ?? {};
  const isBlind = useSignal(false);
  const drawn = useSignal<{ name: string; seq: number; text: string } | undefined>(undefined);

  function roll({ name, secret }: RandomTable) {
    const order = { type: "table.roll", args: { table: name } };
    const visibility = secret || isBlind.value ? "blind" : "public";
    if (rollsRealDice() && visibility === "public") return openCommand(order, { title: name });
    return send({ ...order, visibility }).then(({ seq, rolls, text = "" }) => {
      drawn.value = { name, seq, text: rolls?.[0] ? `${rolls[0].faces.join(", ")} → ${rolls[0].verdict}` : text };
    }, complain);
  }

  const names = byName(tables);
  return (
    <Dialog title={labelOf("tables")}>
      {!names.length && (
        <p class="muted">
          {t(
            "Rencontres, noms, butins : collez une table d’un livre, d’un tableur ou d’un forum, puis tirez d’un geste.",
            "Encounters, names, loot: paste a table from a book, a spreadsheet or a forum, then roll on it in one tap.",
          )}
        </p>
      )}
      <Shortlist label={t("Chercher une table", "Find a table")} ids={names} textOf={String}>
        {(some) => (
          <ul class="list random-tables">
            {some.map((name) => (
              <li key={name} data-key={name}>
                <Row listed={tables[name]} onRoll={() => table.sending.peek() || roll(tables[name])} />
                <div aria-live="polite">
                  {drawn.value?.name === name && (
                    <p class="drawn" key={drawn.value.seq}>
                      {drawn.value.text}
                    </p>
                  )}
                </div>
              </li>
            ))}
          </ul>
        )}
      </Shortlist>
      {isStaff() && names.length > 0 && (
        <FlagField label={t("Tirer à l’insu des joueurs", "Roll unseen by players")} {...bind(isBlind)} />
      )}
      {isStaff() && (
        <div class="inline">
          <Button look={!names.length && "primary"} icon="plus" onClick={() => openTableEditor()}>
            {t("Nouvelle table", "New table")}
          </Button>
        </div>
      )}
    </Dialog>
  );
}

function Row({ listed, onRoll }: { listed: RandomTable; onRoll: () => unknown }) {
  const { name, text, secret, system } = listed;
  return (
    <div class="random-table">
      <Button icon="die" onClick={onRoll}>
        <span>
          <span class="unseen">{t("Tirer :", "Roll:")}</span> {name}{" "}
          {secret && <span class="badge">{t("secrète", "secret")}</span>}
        </span>
      </Button>
      {system && !isStaff() && (
        <IconButton icon="lens" label={t(`Lire : ${name}`, `Read: ${name}`)} onClick={() => openText(name, text)} />
      )}
      {isStaff() && (
        <IconButton
          icon="quill"
          label={t(`Modifier : ${name}`, `Edit: ${name}`)}
          onClick={() => openTableEditor(listed)}
        />
      )}
      {isStaff() && !system && (
        <IconButton icon="bin" label={t(`Retirer : ${name}`, `Remove: ${name}`)} onClick={() => openRemoval(name)} />
      )}
    </div>
  );
}

const openText = (name: string, text?: string) =>
  openDialog(
    <Dialog title={name}>
      <p class="as-pasted">{text}</p>
    </Dialog>,
  );

const openRemoval = (name: string) =>
  openDialog(
    <SendingDialog title={name} order={{ type: "table.remove", args: { table: name } }} label={t("Retirer", "Remove")}>
      <p>{t(`Retirer la table « ${name} » ?`, `Remove the table “${name}”?`)}</p>
    </SendingDialog>,
  );
