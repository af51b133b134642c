// One fighter on the board: its place, its conditions, its gauges, and what the table waits for from it.

import { Button, classes } from "../kit/controls";
import { say, t, typeset } from "../kit/language";
import { keyed } from "../kit/signals";
import { commandOf } from "../model/catalogue";
import { choose, currentMove, openMoves } from "../model/moves";
import { openSheet } from "../model/navigation";
import { hasPlayer } from "../model/table";
import { useLayout } from "../sheets/layouts";
import { Parts } from "../sheets/Parts";
import { numeral } from "../sheets/spell";
import { AddCondition, ConditionChips } from "./Conditions";
import { fighterName, hasTheTurn, hasTurnOrder, isCharacter, isDown, isOffstage, valueOf } from "./fighters";

/** One that play can do without, such as ending a turn, is left to the dock. */
const moveOf = keyed((id) => openMoves.value.find(({ character, optional }) => character === id && !optional));
const isInFront = keyed((id) => moveOf(id) !== undefined && moveOf(id) === currentMove.value);

const looksOf = (id: string) => classes(hasPlayer(id) && "played", isDown(id) && "down", isOffstage(id) && "offstage");

export const Offstage = ({ id }: { id: string }) =>
  isOffstage(id) ? <small> {t("en coulisses", "offstage")}</small> : null;

export function Row({ id }: { id: string }) {
  const value = valueOf(id);
  const isCurrent = hasTurnOrder.value ? hasTheTurn(id) : isInFront(id);
  return (
    <li class={looksOf(id)} data-key={id} aria-current={isCurrent || undefined}>
      {hasTurnOrder.value && <b class="place">{value === undefined ? "" : `${numeral(value)} `}</b>}
      <div class="named">
        {isCharacter(id) ? (
          <button type="button" class="title" onClick={() => openSheet(id)}>
            {fighterName(id)}
          </button>
        ) : (
          <span class="title">{fighterName(id)}</span>
        )}
        <Offstage id={id} />
        <ConditionChips id={id} />
      </div>
      {isCharacter(id) && (
        <>
          <Cells id={id} />
          <div class="pending">
            <Awaited id={id} />
            <AddCondition id={id} />
          </div>
        </>
      )}
    </li>
  );
}

function Cells({ id }: { id: string }) {
  const columns = useLayout(`row:${id}`)?.columns;
  return columns?.some((parts) => parts.length) ? (
    <div class="cells">
      {columns.map((parts) => (
        <div class="cell">
          <Parts parts={parts} />
        </div>
      ))}
    </div>
  ) : null;
}

/** A tap brings the move to the front of the dock, which has room for its whole prompt. The keyboard follows it. */
function Awaited({ id }: { id: string }) {
  const move = moveOf(id);
  if (!move) return null;
  const [what, prompt] = [say(commandOf(move.choices[0].command.type).caption), typeset(move.prompt)];
  const bringForward = () => {
    choose(move);
    requestAnimationFrame(() => document.querySelector<HTMLElement>(".dock .prompt")?.focus());
  };
  return (
    <Button look="due" title={prompt} aria-label={`${what}. ${prompt}`} onClick={bringForward}>
      {what}
    </Button>
  );
}

export function Chip({ id }: { id: string }) {
  const value = valueOf(id);
  const content = (
    <>
      {value !== undefined && <b>{numeral(value)} </b>}
      <span>{fighterName(id)}</span>
      {isDown(id) && <span class="unseen">{t(", hors de combat", ", down")}</span>}
      <Offstage id={id} />
    </>
  );
  return (
    <li class={looksOf(id)} data-key={id} aria-current={hasTheTurn(id) || undefined}>
      {isCharacter(id) ? (
        <button type="button" onClick={() => openSheet(id)}>
          {content}
        </button>
      ) : (
        <div>{content}</div>
      )}
    </li>
  );
}
