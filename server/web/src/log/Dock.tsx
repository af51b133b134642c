// Under the thumb: what has just happened, and the next move.

import { Prompt } from "../moves/Prompt";
import { Button } from "../kit/controls";
import { say, t } from "../kit/language";
import { commandOf } from "../model/catalogue";
import { choose, currentMove, openMoves, waiting } from "../model/moves";
import { isLogInSight } from "../model/navigation";
import { nameOf } from "../model/table";
import type { Move } from "../protocol/moves";
import { Strip } from "./Strip";

const MOST_CHIPS = 30;

export const Dock = () => (
  <section class="dock" aria-label={t("À vous de jouer", "Your move")}>
    {!isLogInSight.value && <Strip />}
    <Prompts />
  </section>
);

function Prompts() {
  const move = currentMove.value;
  return (
    <div class="prompts">
      {move && (
        <>
          <h2 class="unseen">{t("On vous attend", "Waiting for you")}</h2>
          <Queue />
          <Prompt key={move.id} move={move} />
        </>
      )}
    </div>
  );
}

const kindOf = ({ choices }: Move) => say(commandOf(choices[0].command.type).caption);

function Queue() {
  const moves = openMoves.value;
  if (moves.length < 2) return null;
  const isForOne = moves.every(({ character }) => character === moves[0].character);
  /** A move goes by its character. Among several of one character it goes by its kind, and failing that its prompt. */
  function labelOf(move: Move) {
    if (move.entry) return t(`Contestation n° ${move.entry}`, `Contest of entry ${move.entry}`);
    if (!move.character) return move.prompt;
    const rivals = moves.filter((other) => other !== move && other.character === move.character);
    if (!rivals.length) return nameOf(move.character);
    if (rivals.some((other) => kindOf(other) === kindOf(move))) return move.prompt;
    return isForOne ? kindOf(move) : `${nameOf(move.character)} · ${kindOf(move)}`;
  }
  return (
    <div class="queue" role="group" aria-label={t("Autres actions en attente", "Other waiting moves")}>
      {moves.slice(0, MOST_CHIPS).map((move) => (
        <Button
          key={move.id}
          look={waiting.others.value.includes(move) && "awaited"}
          data-key={move.id}
          aria-pressed={move === currentMove.value}
          title={move.prompt}
          aria-label={labelOf(move) === kindOf(move) ? `${kindOf(move)}. ${move.prompt}` : undefined}
          onClick={() => choose(move)}
        >
          {labelOf(move)}
        </Button>
      ))}
      {moves.length > MOST_CHIPS && <small>+{moves.length - MOST_CHIPS}</small>}
    </div>
  );
}
