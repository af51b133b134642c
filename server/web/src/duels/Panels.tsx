// The open duels: a panel each, or one line each when there are many.

import { computed } from "@preact/signals";
import { Button, Panel } from "../kit/controls";
import { t } from "../kit/language";
import { lazy } from "../kit/later";
import { Shortlist } from "../kit/shortlist";
import { steadyList } from "../kit/signals";
import { duelOf, duelTitle, games, isForum, isReplaying, myCharacters, shown } from "../model/table";
import { openDuel } from "./open";
import { Sides } from "./Sides";
import { duelStatus } from "./status";
import { WaitOf } from "./Wait";

const FEW = 2;
const MOST_PANELS = 12;

const Results = lazy(() => import("./Results"), "Results");

const open = steadyList(() => Object.keys(shown.duels.value));

/** At a table, everyone follows the few duels that there are. In a forum they would bury one's own sheet. */
const showsAll = computed(() => !isForum() && open.value.length <= FEW);

/** The viewer's own, then the others if they show too. */
const inFull = steadyList(() => {
  const [duels, mine] = [shown.duels.value, myCharacters()];
  const own = open.value.filter((id) => duels[id].characters.some((character) => mine.includes(character)));
  return [...new Set([...own, ...(showsAll.value ? open.value : [])])].slice(0, MOST_PANELS);
});

export const DuelPanels = () => (
  <>
    {inFull.value.map((id) => (
      <DuelPanel key={id} id={id} />
    ))}
    {games().some((game) => game.has_duels) && !isReplaying() && <Results />}
  </>
);

function DuelPanel({ id }: { id: string }) {
  const duel = duelOf(id);
  return duel ? (
    <div class="panel duel" data-key={id}>
      <Sides id={id} duel={duel} />
      <Button look="quiet" onClick={() => openDuel(id)}>
        {t("Ouvrir le duel", "Open the duel")}
      </Button>
      <WaitOf duel={id} />
    </div>
  ) : null;
}

export function DuelList() {
  const ids = open.value;
  if (!ids.length || showsAll.value) return null;
  return (
    <Panel title={t(`Duels en cours (${ids.length})`, `Open duels (${ids.length})`)}>
      <Shortlist label={t("Chercher un duel", "Find a duel")} ids={ids} textOf={(id) => duelTitle(duelOf(id)!)}>
        {(some) => some.map((id) => <DuelLine key={id} id={id} />)}
      </Shortlist>
    </Panel>
  );
}

function DuelLine({ id }: { id: string }) {
  const duel = duelOf(id);
  return duel ? (
    <button type="button" class="stat" data-key={id} onClick={() => openDuel(id)}>
      <span class="name">
        {duelTitle(duel)} <small>{duelStatus(duel)}</small>
      </span>
    </button>
  ) : null;
}
