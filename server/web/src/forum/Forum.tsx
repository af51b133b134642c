// The tab for play by post: the staff's desk, duels present and past, and the standings.

import { signal } from "@preact/signals";
import { useLayoutEffect, useState } from "preact/hooks";
import { Button, Panel } from "../kit/controls";
import { t } from "../kit/language";
import { useFollowing } from "../model/following";
import { isStaff, table } from "../model/table";
import { Desk } from "./Desk";
import { DuelList, Loading, PAGE_ROWS, Pager, readStandings, scoreOf, Sharing } from "./lists";
import { openRecord } from "./Record";

const NONE_ENDED = t("Aucun duel n’est encore terminé.", "No duel has ended yet.");
const TITLES = {
  desk: t("Bureau", "Desk"),
  live: t("En cours", "Under way"),
  past: t("Passés", "Past"),
  standings: t("Classement", "Standings"),
};

type Section = keyof typeof TITLES;

/** It outlasts a visit to another tab. Choosing a section again goes back to its first page. */
const chosen = signal<{ section?: Section; visit: number }>({ visit: 0 });

export function Forum() {
  const sections = (Object.keys(TITLES) as Section[]).filter((section) => section !== "desk" || isStaff());
  const { section, visit } = chosen.value;
  const current = sections.find((each) => each === section) ?? sections[0];
  return (
    <>
      <div class="sections">
        {sections.map((each) => (
          <Button
            key={each}
            aria-pressed={each === current}
            onClick={() => (chosen.value = { section: each, visit: visit + 1 })}
          >
            {TITLES[each]}
          </Button>
        ))}
      </div>
      <div class="rows" data-key={current} key={`${current} ${visit}`}>
        {current === "desk" && <Desk />}
        {current === "live" && (
          <Panel title={t("Duels en cours", "Duels under way")}>
            <DuelList filters={{ status: "live" }} ifEmpty={t("Aucun duel n’est en cours.", "No duel is under way.")} />
          </Panel>
        )}
        {current === "past" && (
          <Panel title={t("Duels passés", "Past duels")}>
            <DuelList filters={{ status: "ended" }} ifEmpty={NONE_ENDED}>
              {(before) => <Sharing query={{ before }} path="duels" />}
            </DuelList>
          </Panel>
        )}
        {current === "standings" && <Standings />}
      </div>
    </>
  );
}

function Standings() {
  const [offset, setOffset] = useState(0);
  const page = useFollowing(readStandings, { offset, limit: PAGE_ROWS }, table.seq.value);
  const isPastTheEnd = offset > 0 && page?.standings.length === 0;
  useLayoutEffect(() => void (isPastTheEnd && setOffset(offset - PAGE_ROWS)), [isPastTheEnd, offset]);
  return (
    <Panel title={TITLES.standings}>
      <Sharing query={{ of: "standings", offset }} path="standings" />
      {!page || isPastTheEnd ? (
        <Loading />
      ) : page.standings.length ? (
        <ul class="list">
          {page.standings.map((each) => (
            <li class="listed" key={each.character} data-key={each.character}>
              <span class="rank">{each.rank}</span>
              <button type="button" class="row-link" onClick={() => openRecord(each.character, each.name)}>
                <b>
                  {each.name}
                  {each.retired && <small>{t(" (hors jeu)", " (retired)")}</small>}
                </b>
                <span>{scoreOf(each)}</span>
              </button>
            </li>
          ))}
        </ul>
      ) : (
        <p class="empty">{NONE_ENDED}</p>
      )}
      <Pager
        back={offset > 0 && (() => setOffset(offset - PAGE_ROWS))}
        forth={Boolean(page?.more) && (() => setOffset(offset + PAGE_ROWS))}
      />
    </Panel>
  );
}
