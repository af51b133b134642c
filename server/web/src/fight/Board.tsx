// One board for any fight: the turn order and a game's own combat, with a row for each fighter.

import { useLayoutEffect } from "preact/hooks";
import { Button, classes, IconButton } from "../kit/controls";
import { say, t } from "../kit/language";
import { commandOf, labelOf } from "../model/catalogue";
import { watchLayout } from "../model/layouts";
import { games, isStaff, mayAct, mayRule, owns } from "../model/table";
import { useLayout } from "../sheets/layouts";
import { Parts } from "../sheets/Parts";
import { fighters, gamesInCombat, hasTurnOrder, participants, round, steer, turn } from "./fighters";
import { openArranging } from "./open";
import { Chip, Row } from "./Row";

/** Unless it is whole, it has only its head, and the turn order on one line. */
export function Board({ isWhole }: { isWhole?: boolean }) {
  const keys = games().map(({ key }) => `board:${key}`);
  useLayoutEffect(() => {
    const stops = keys.map(watchLayout);
    return () => stops.forEach((stop) => stop());
  }, [keys.join()]);

  if (!hasTurnOrder.value && !gamesInCombat.value.length) return null;
  return (
    <section class={classes("panel board", hasTurnOrder.value && "ordered")} aria-label={t("Combat", "Fight")}>
      {hasTurnOrder.value && <TurnsHead />}
      {gamesInCombat.value.map((game) => (
        <CombatHead key={game} game={game} />
      ))}
      {isWhole ? <Rows /> : hasTurnOrder.value && <Lineup />}
    </section>
  );
}

const Rows = () => (
  <ol class="rows-of-fighters">
    {fighters.value.map((id) => (
      <Row key={id} id={id} />
    ))}
  </ol>
);

/** It starts at whoever has the turn. */
function Lineup() {
  const all = participants.value;
  const first = Math.max(all.indexOf(turn.value ?? ""), 0);
  return (
    <ol class="lineup" tabIndex={0} aria-label={labelOf("turns")}>
      {[...all.slice(first), ...all.slice(0, first)].map((id) => (
        <Chip key={id} id={id} />
      ))}
    </ol>
  );
}

function CombatHead({ game }: { game: string }) {
  const board = useLayout(`board:${game}`);
  return board ? (
    <div class="scene">
      <h2>{board.title}</h2>
      <div class="inline">
        <Parts parts={board.parts} />
      </div>
    </div>
  ) : null;
}

const captionOf = (type: string) => say(commandOf(type).caption);

function TurnsHead() {
  const holder = turn.value;
  return (
    <div class="scene">
      <h2>{round.value ? `${labelOf("round")} ${round.value}` : labelOf("turns")}</h2>
      {holder && mayAct() && !isStaff() && owns(holder) && (
        <Button look="quiet" onClick={() => steer("turns.pass", { character: holder })}>
          {captionOf("turns.pass")}
        </Button>
      )}
      {mayRule() && (
        <div class="inline steering">
          <IconButton
            icon="settings"
            label={t("Modifier l’ordre du tour", "Arrange the turn order")}
            onClick={() => openArranging()}
          />
          {holder && <IconButton icon="back" label={captionOf("turns.back")} onClick={() => steer("turns.back")} />}
          <Button look="primary" data-key="next" onClick={() => steer("turns.next", { participant: holder })}>
            {holder ? captionOf("turns.next") : t("Commencer", "Begin")}
          </Button>
        </div>
      )}
    </div>
  );
}
