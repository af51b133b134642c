// What the lists of a forum share: a duel's row, turning pages, and taking a list to the forum.

import type { ComponentChildren } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { openDuel } from "../duels/open";
import { copyResults, Permalink } from "../log/sharing";
import { duelStatus } from "../duels/status";
import { Wait } from "../duels/Wait";
import { Button, type Children } from "../kit/controls";
import type { Json } from "../kit/json";
import { dayOf, t } from "../kit/language";
import { useFollowing } from "../model/following";
import { ask, duelTitle, table } from "../model/table";
import type { Standing, Standings } from "../protocol/forum";
import type { ListedDuel } from "../protocol/state";

export const PAGE_ROWS = 20;

export const readStandings = (query: Json): Promise<Standings> => ask("standings", { query });
const readDuels = (query: Json): Promise<{ duels: ListedDuel[]; more: boolean }> => ask("duels", { query });

export const Loading = () => <p class="muted">{t("Le greffier cherche…", "The clerk is looking…")}</p>;

export function scoreOf({ wins = 0, losses = 0, draws = 0 }: Standing) {
  const fr = `${wins} victoire${wins > 1 ? "s" : ""}, ${losses} défaite${losses > 1 ? "s" : ""}`;
  const en = `${wins} win${wins === 1 ? "" : "s"}, ${losses} loss${losses === 1 ? "" : "es"}`;
  return t(fr, en) + (draws ? t(`, ${draws} sans vainqueur`, `, ${draws} with no winner`) : "");
}

/** Its children follow the duel's status. */
export function DuelButton({ duel, children }: { duel: ListedDuel } & Children) {
  const isOver = duel.status === "ended";
  const nothing = duel.fought ? t("Sans vainqueur", "No winner") : t("Défi sans suite", "Challenge not taken up");
  return (
    <button type="button" class="row-link" onClick={() => openDuel(duel.id)}>
      <b>{duelTitle(duel)}</b>
      <span>
        {isOver && !duel.winner ? nothing : duelStatus(duel)}
        {children}
        {isOver && <small>{` · ${dayOf(duel.at)}`}</small>}
      </span>
      <Wait duel={duel} />
    </button>
  );
}

type Turn = (() => unknown) | false;

export function Pager({ back, forth }: { back: Turn; forth: Turn }) {
  const turning = (turn: () => unknown) => (event: { currentTarget: Element }) => {
    event.currentTarget.closest(".pane, dialog")?.scrollTo(0, 0);
    turn();
  };
  if (!back && !forth) return null;
  return (
    <div class="inline centred">
      {back && <Button onClick={turning(back)}>{t("Page précédente", "Previous page")}</Button>}
      {forth && <Button onClick={turning(forth)}>{t("Page suivante", "Next page")}</Button>}
    </div>
  );
}

type ListProps = {
  filters: Json;
  ifEmpty: string;
  /** What goes above the list, from where its page begins. */
  children?: (before?: number) => ComponentChildren;
};

export function DuelList({ filters, ifEmpty, children }: ListProps) {
  /** Where each page after the first begins. */
  const [starts, setStarts] = useState<number[]>([]);
  const page = useFollowing(readDuels, { ...filters, before: starts.at(-1), limit: PAGE_ROWS }, table.seq.value);
  const back = () => setStarts(starts.slice(0, -1));
  const isPastTheEnd = starts.length > 0 && page?.duels.length === 0;
  useLayoutEffect(() => void (isPastTheEnd && back()), [isPastTheEnd, starts]);
  return (
    <>
      {children?.(starts.at(-1))}
      {!page || isPastTheEnd ? (
        <Loading />
      ) : page.duels.length ? (
        <ul class="list">
          {page.duels.map((duel) => (
            <li class="listed" key={duel.id} data-key={duel.id}>
              <DuelButton duel={duel} />
            </li>
          ))}
        </ul>
      ) : (
        <p class="empty">{ifEmpty}</p>
      )}
      <Pager
        back={starts.length > 0 && back}
        forth={!!page?.more && (() => setStarts([...starts, page.duels.at(-1)!.seq]))}
      />
    </>
  );
}

/** `query` is for `results`, and `path` is that of its public page. */
export const Sharing = ({ query, path }: { query: Json; path: string }) => (
  <div class="inline">
    <Button onClick={() => copyResults(query)}>{t("Copier en BBCode", "Copy as BBCode")}</Button>
    <Permalink path={path} />
  </div>
);
