// One duel, open or ended: its fighters, the moves that are due, and its turns to copy for a forum.

import { useState } from "preact/hooks";
import { copy } from "../kit/clipboard";
import { Button, IconButton } from "../kit/controls";
import { Dialog, openDialog } from "../kit/dialog";
import { t } from "../kit/language";
import { campaignId, tableUrl } from "../link/http";
import { CopyButtons, copyExtract, Permalink } from "../log/sharing";
import { Quote } from "../disputes/Quote";
import type { Told } from "../log/Story";
import { useFollowing, versionOfDuel } from "../model/following";
import { openMoves } from "../model/moves";
import { complain } from "../model/refusals";
import { ask, duelOf, duelTitle, isStaff, owns, table } from "../model/table";
import { Prompt } from "../moves/Prompt";
import type { Duel } from "../protocol/state";
import { useLayout } from "../sheets/layouts";
import { Parts } from "../sheets/Parts";
import { listedDuel, type Turn, turnsOf } from "./reads";
import { Sides } from "./Sides";
import { WaitOf } from "./Wait";

const ENTRIES_SHOWN = 200;

type Line = Told & { seq: number; status: string };
type Chronicle = { duel: Duel; turns: Turn[]; lines: Line[]; more: boolean };

async function fetchChronicle(id: string): Promise<Chronicle> {
  const [duel, { turns, hidden }, { entries, more }, listed] = await Promise.all([
    ask(`duels/${encodeURIComponent(id)}`),
    turnsOf(id),
    ask("entries", { query: { duel: id, before: table.seq.peek() + 1, limit: ENTRIES_SHOWN } }),
    listedDuel(id),
  ]);
  const unread = hidden
    .filter((seq) => !more || seq > entries[0].seq)
    .map((seq) => ({ seq, text: t("Une entrée cachée", "A hidden entry"), status: "muted" }));
  const lines = [...entries, ...unread].sort((one, other) => one.seq - other.seq);
  return { duel: { ...duel, names: listed?.names }, turns, lines, more };
}

export function openDuel(id: string) {
  const version = versionOfDuel(id);
  return fetchChronicle(id).then((first) => openDialog(<DuelDialog id={id} first={first} asOf={version} />), complain);
}

/** It is read again only for an entry that concerns it: a busy table would otherwise use up the reader's searches. */
function DuelDialog({ id, first, asOf }: { id: string; first: Chronicle; asOf: string }) {
  const [load] = useState(() => async (id: string) => (versionOfDuel(id) === asOf ? first : fetchChronicle(id)));
  const { duel: fetched, turns, lines, more } = useFollowing(load, id, versionOfDuel(id)) ?? first;
  const open = duelOf(id);
  const duel = open && !open.brief ? open : fetched;
  const lastTurn = turns.at(-1);
  const moves = openMoves.value.filter((move) => move.duel === id);
  return (
    <Dialog title={duelTitle(fetched)}>
      <Sides id={id} duel={duel} />
      {moves.every(({ optional }) => optional) && <WaitOf duel={id} />}
      {moves.map((move) => (
        <Prompt key={move.id} move={move} />
      ))}
      <div class="inline">
        {open && <Actions id={id} fighter={isStaff() ? undefined : duel.characters.find(owns)} />}
        <Button onClick={() => copy(tableUrl(campaignId, { duel: id }))}>
          {t("Copier le lien du duel", "Copy the duel’s link")}
        </Button>
        <Permalink path={`d/${id}`} />
      </div>
      {lastTurn && (
        <CopyButtons title={t("Copier le dernier tour", "Copy the last turn")} extract={{ duel: id, ...lastTurn }} />
      )}
      <CopyButtons title={t("Copier tout le duel", "Copy the whole duel")} extract={{ duel: id }} />
      <ol class="history">
        {turns
          .map((turn, rank) => {
            const told = lines.filter(({ seq }) => turn.after < seq && seq < turn.before);
            return (
              told.length > 0 && <TurnTold key={turn.after} duel={id} turn={turn} number={rank + 1} lines={told} />
            );
          })
          .reverse()}
      </ol>
      {more && (
        <p class="muted">
          {t(
            "Les tours plus anciens sont dans la copie de tout le duel.",
            "Earlier turns are in the copy of the whole duel.",
          )}
        </p>
      )}
    </Dialog>
  );
}

const Actions = ({ id, fighter }: { id: string; fighter?: string }) => (
  <Parts parts={useLayout(fighter ? `duel:${id}:${fighter}` : `duel:${id}`)?.parts ?? []} />
);

const TurnTold = ({ duel, turn, number, lines }: { duel: string; turn: Turn; number: number; lines: Line[] }) => (
  <li class="row">
    <div class="duel-turn">
      {lines.map((line) => (
        <div key={line.seq} class={line.status}>
          <Quote entry={line} />
        </div>
      ))}
    </div>
    <IconButton
      icon="copy"
      label={t(`Copier le tour ${number}`, `Copy turn ${number}`)}
      onClick={() => copyExtract({ duel, ...turn })}
    />
  </li>
);
