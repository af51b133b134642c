// Values before and after, under the name of whoever they belong to.

import type { ComponentChildren } from "preact";
import { type Children, classes } from "../kit/controls";
import { t, typeset } from "../kit/language";
import type { Change } from "../protocol/changes";

/** A longer value would squeeze the columns of a phone. */
const SHORT_VALUE = 10;

type Props = { rows: readonly Change[]; more?: number; headed?: boolean };

/** `more` counts the rows that were left out. `headed` shows the titles of the columns. */
export function Changes({ rows, more, headed }: Props) {
  if (!rows.length) return null;
  const subjects = [...new Set(rows.map(({ subject }) => subject))];
  const ofTheTable = subjects.length > 1 && t("La partie", "The table");
  return (
    <ChangeTable headed={headed}>
      {subjects.map((subject) => (
        <ChangeGroup heading={subject ?? ofTheTable} rows={rows.filter((row) => row.subject === subject)} />
      ))}
      {Boolean(more) && (
        <tfoot>
          <tr>
            <td colSpan={3}>{t(`… et ${more} de plus`, `… and ${more} more`)}</td>
          </tr>
        </tfoot>
      )}
    </ChangeTable>
  );
}

export const ChangeTable = ({ headed, look, children }: { headed?: boolean; look?: string } & Children) => (
  <table class={classes("changes", look)}>
    {headed && (
      <thead>
        <tr>
          <td />
          <th scope="col">{t("Avant", "Before")}</th>
          <th scope="col">{t("Après", "After")}</th>
        </tr>
      </thead>
    )}
    {children}
  </table>
);

type GroupProps = { heading?: ComponentChildren; rows: readonly Change[]; look?: string };

export const ChangeGroup = ({ heading, rows, look }: GroupProps) => (
  <tbody class={look}>
    {heading && (
      <tr class="whose">
        <th scope="rowgroup" colSpan={3}>
          {heading}
        </th>
      </tr>
    )}
    {rows.map((row) => (
      <ChangeRow row={row}>{typeset(row.label)}</ChangeRow>
    ))}
  </tbody>
);

/** Its children say what the row is about. */
export function ChangeRow({ row: { from, to, uncertain }, children }: { row: Change } & Children) {
  const before = from && <span class="was">{typeset(from)}</span>;
  const after = (from || to || uncertain) && (
    <>
      {from && <span class="arrow">{" →\u00a0"}</span>}
      {uncertain ? <i>{t("selon les dés", "new dice")}</i> : <b>{typeset(to ?? "—")}</b>}
    </>
  );
  if (!after || [from, to].some((value = "") => value.length > SHORT_VALUE))
    return (
      <tr class="change">
        <td colSpan={3}>
          <div class="long">
            <span>{children} </span>
            <span>
              {before}
              {after}
            </span>
          </div>
        </td>
      </tr>
    );
  return (
    <tr class="change">
      <th scope="row">{children} </th>
      <td class="from">{before}</td>
      <td class="to">{after}</td>
    </tr>
  );
}
