// Who changed a value, when, from what to what, and why.

import { useEffect, useState } from "preact/hooks";
import { Button } from "../kit/controls";
import { Dialog, openDialog } from "../kit/dialog";
import { dayOf, t, timeOf, typeset } from "../kit/language";
import { readable } from "../model/erased";
import { complain } from "../model/refusals";
import { ask, nameOf, table } from "../model/table";
import type { Moved } from "../protocol/changes";
import type { Quoted } from "../protocol/quotes";
import { ChangeGroup, ChangeRow, ChangeTable } from "./Changes";
import { headline } from "./Quote";
import "../css/disputes.css";

type Item = Quoted & { hidden?: true; status?: string; reason?: string; moved: Moved[] };
type Page = { history: Item[]; more: boolean };

/** `steps` is the value's path in the sheet, or none for all. */
export function openHistory(character: string, steps: string[], name: string) {
  const at = table.past.peek()?.seq ?? table.seq.peek();
  openDialog(<History character={character} field={steps.join(".")} name={name} at={at} />);
}

function History({ character, field, name, at }: { character: string; field: string; name: string; at: number }) {
  const [read, setRead] = useState<Page | undefined>(undefined);

  function load() {
    const newer = read?.history ?? [];
    ask(`characters/${character}/history`, { query: { field, before: newer.at(-1)?.seq ?? at + 1, at } }).then(
      ({ history, more }: Page) => setRead({ history: [...newer, ...history], more }),
      complain,
    );
  }

  useEffect(load, []);
  const items = read?.history.filter(({ moved }) => moved.length) ?? [];
  const isOfOneValue = field && new Set(items.flatMap(({ moved }) => moved.map(({ label }) => label))).size === 1;

  return (
    <Dialog title={t(`Historique : ${name}`, `History: ${name}`)}>
      <p class="muted">{nameOf(character)}</p>
      {items.length > 0 && (
        <ChangeTable look="ledger" headed>
          {items.map((item) =>
            isOfOneValue && item.moved.length === 1 ? (
              <tbody key={item.seq} class={item.status}>
                <ChangeRow row={item.moved[0]}>
                  <Cause item={item} />
                </ChangeRow>
              </tbody>
            ) : (
              <ChangeGroup key={item.seq} look={item.status} heading={<Cause item={item} />} rows={item.moved} />
            ),
          )}
        </ChangeTable>
      )}
      {read && !read.more && !items.length && (
        <p class="empty">{t("Rien n’a encore changé.", "Nothing has changed yet.")}</p>
      )}
      {read?.more && <Button onClick={load}>{t("Plus ancien", "Older")}</Button>}
    </Dialog>
  );
}

function Cause({ item }: { item: Item }) {
  const { hidden, at = "", author_name, reason } = item;
  if (hidden) return <span class="cause">{t("Entrée secrète", "Secret entry")}</span>;
  const what = headline(item);
  return (
    <span class="cause">
      <span>{typeset(what)}</span> {reason && !what.includes(readable(reason)) && <q>{readable(reason)}</q>}{" "}
      <small>{`${author_name} · ${dayOf(at)}, ${timeOf(at)}`}</small>
    </span>
  );
}
