// Pasting a random table, and seeing how the server reads it before it is saved.

import { useSignal } from "@preact/signals";
import { bind, FlagField, Labelled, TextField } from "../forms/inputs";
import { drafted, SendingDialog, usePreview } from "../forms/previews";
import { classes } from "../kit/controls";
import { openDialog } from "../kit/dialog";
import { fold, t } from "../kit/language";
import { labelOf } from "../model/catalogue";
import { readable } from "../model/erased";
import { live } from "../model/table";
import type { RandomTable } from "../protocol/state";

type Reading = { die: string; rows: { low: number; high: number; text: string }[] };

const EXAMPLE = t("1-3 [[2d4]] loups\n4-5 Un colporteur\n6 Rien", "1-3 [[2d4]] wolves\n4-5 A pedlar\n6 Nothing");

/** With a table, to change it. */
export const openTableEditor = (edited?: RandomTable) => openDialog(<TableEditor edited={edited} />);

function TableEditor({ edited }: { edited?: RandomTable }) {
  const name = useSignal(edited?.name);
  const text = useSignal(edited?.text ?? "");
  const secret = useSignal(Boolean(edited?.secret));
  const order = { type: "table.define", args: { name: name.value, text: text.value, secret: secret.value } };
  const foresight = usePreview(text.value.trim() ? drafted(order) : undefined);
  const { preview, problem, isFresh } = foresight;
  const namesake =
    !edited && Object.keys(live.tables.value ?? {}).find((each) => fold(each) === fold(name.value ?? ""));
  return (
    <SendingDialog
      title={edited?.name ?? t("Nouvelle table", "New table")}
      label={t("Enregistrer", "Save")}
      order={order}
      // Its entry is always the GM's alone, which the form's own words explain better than a preview's.
      foresight={{ ...foresight, preview: undefined }}
      foreseen={isFresh && problem?.status !== 409 ? problem : undefined}
    >
      {!edited && <TextField label={labelOf("name")} path="name" required {...bind(name)} />}
      {namesake && (
        <p class="notice">{t(`Elle remplacera « ${namesake} ».`, `It will take the place of “${namesake}”.`)}</p>
      )}
      <Labelled
        label={t("Résultats, un par ligne", "Rows, one on each line")}
        path="text"
        required
        control={(attributes) => (
          <textarea
            {...attributes}
            rows={7}
            placeholder={EXAMPLE}
            value={text.value}
            onInput={(event) => (text.value = event.currentTarget.value)}
          />
        )}
      />
      <small class="muted">
        {t(
          "Collez-la telle quelle, avec ou sans numéros. [[2d4]] lance des dés, et [[Butin]] tire sur la table Butin. Les joueurs ne lisent que les résultats tirés devant eux.",
          "Paste it as it is, with or without numbers. [[2d4]] rolls dice, and [[Loot]] draws from the table Loot. Players read only the rows that are drawn in their sight.",
        )}
      </small>
      <FlagField
        label={t("Secrète : les joueurs ne peuvent pas y tirer", "Secret: players cannot roll on it")}
        {...bind(secret)}
      />
      {preview?.result && <AsRead {...(preview.result as Reading)} isStale={!isFresh} />}
    </SendingDialog>
  );
}

function AsRead({ die, rows, isStale }: Reading & { isStale: boolean }) {
  const count = rows.length;
  return (
    <table class={classes("as-read", isStale && "stale")}>
      <caption aria-live="polite">
        {t(
          `Lue ainsi : ${die}, ${count} résultat${count > 1 ? "s" : ""}`,
          `Read as: ${die}, ${count} row${count > 1 ? "s" : ""}`,
        )}
      </caption>
      <tbody>
        {rows.map(({ low, high, text }) => (
          <tr key={low}>
            <th scope="row">{low === high ? low : `${low}–${high}`}</th>
            <td>{readable(text)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
