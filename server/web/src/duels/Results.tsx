// A duel that has just ended keeps a panel, with its result and its last turn to copy, until it is put away or play moves on.

import { computed } from "@preact/signals";
import { Button, IconButton } from "../kit/controls";
import { t } from "../kit/language";
import { keyed, steadyList } from "../kit/signals";
import { device } from "../kit/storage";
import { copyExtract } from "../log/sharing";
import { useFollowing } from "../model/following";
import { journal } from "../model/journal";
import { duelTitle, isForum, live, myCharacters, table } from "../model/table";
import type { Entry } from "../protocol/entries";
import type { ListedDuel } from "../protocol/state";
import { openDuel } from "./open";
import { listedDuels, turnsOf } from "./reads";
import { Status } from "./Sides";

const MOST = 3;
const REMEMBERED = 20;
/** At a table, play has moved on after so many entries. In a forum those are other people's, so days count. */
const ENTRIES_KEPT = 30;
const KEPT_MS = 14 * 24 * 3600 * 1000;
const MOVING_ON = ["scene.start", "scene.end", "session.start"];

const shelf = () => `duels-seen.${table.me.value}`;
const seen = (): number[] => device.get(shelf()) ?? [];
const putAway = ({ seq }: ListedDuel) => device.set(shelf(), [...seen(), seq].slice(-REMEMBERED));

const isFighting = keyed((id) => Object.values(live.duels.value).some(({ characters }) => characters.includes(id)));
const lastAmendment = computed(() => journal.recent.value.filter(({ changed }) => changed).at(-1)?.seq);
const lastBreak = computed(
  () =>
    journal.recent.value
      .filter(({ command, status }) => status === "standing" && MOVING_ON.includes(command?.type))
      .at(-1)?.seq ?? 0,
);
const isLeftBehind = keyed((seq) => lastBreak.value > Number(seq) || table.seq.value > Number(seq) + ENTRIES_KEPT);

/** The duels whose end the viewer would be shown. */
const followed = steadyList(() => {
  const [duels, mine] = [live.duels.value, myCharacters()];
  return Object.keys(duels).filter((id) => !isForum() || duels[id].characters.some((each) => mine.includes(each)));
});

/** One may begin and end while the link is down, and so never be among those that are followed. */
const lastEnding = computed(() => {
  const isEnded = ({ on }: { on: string }) => on.startsWith("duel:") && !live.duels.value[on.slice("duel:".length)];
  const isWanted = (entry: Entry) => !isForum() || myCharacters().some((id) => JSON.stringify(entry).includes(id));
  return journal.recent.value.filter((entry) => entry.events?.some(isEnded) && isWanted(entry)).at(-1)?.seq;
});

async function fetchLatest(characters: readonly string[] | null) {
  const queries = characters?.map((character) => ({ character, limit: 1 })) ?? [{ limit: MOST }];
  const found = await Promise.all(queries.map((query) => listedDuels({ status: "ended", ...query })));
  return found.flat().filter((duel, rank, all) => all.findIndex(({ id }) => id === duel.id) === rank);
}

/** The latest first. Only each fighter's last duel counts. */
export function Results() {
  const whose = isForum() ? myCharacters().slice(0, MOST) : null;
  const ended = useFollowing(fetchLatest, whose, [followed.value, lastEnding.value, lastAmendment.value], 0) ?? [];
  const isSuperseded = (duel: ListedDuel) =>
    duel.characters.some(
      (id) =>
        (!whose || whose.includes(id)) &&
        (isFighting(id) || ended.some((other) => other.seq > duel.seq && other.characters.includes(id))),
    );
  const isOld = ({ at, seq }: ListedDuel) =>
    Date.now() - Date.parse(at) > KEPT_MS || (!whose && isLeftBehind(String(seq)));
  return (
    <>
      {ended
        .filter((duel) => duel.fought && !seen().includes(duel.seq) && !isSuperseded(duel) && !isOld(duel))
        .map((duel) => (
          <Result key={duel.id} duel={duel} />
        ))}
    </>
  );
}

function Result({ duel }: { duel: ListedDuel }) {
  const lastTurn = useFollowing(turnsOf, duel.id, [duel.seq, lastAmendment.value])?.turns.at(-1);
  return (
    <div class="panel duel ended" data-key={duel.id}>
      <h3>{duelTitle(duel)}</h3>
      <IconButton icon="close" label={t("Ranger ce duel", "Put this duel away")} onClick={() => putAway(duel)} />
      <Status duel={duel} />
      <div class="inline">
        {lastTurn && (
          <Button icon="copy" onClick={() => copyExtract({ duel: duel.id, ...lastTurn })}>
            {t("Copier le dernier tour", "Copy the last turn")}
          </Button>
        )}
        <Button look="quiet" onClick={() => openDuel(duel.id)}>
          {t("Ouvrir le duel", "Open the duel")}
        </Button>
      </div>
    </div>
  );
}
