// Under the thumb: what has just happened, and the next move.

import { Prompt } from "../moves/Prompt";
import { Button } from "../kit/controls";
import { t } from "../kit/language";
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

function Queue() {
  const moves = openMoves.value;
  if (moves.length < 2) return null;
  /** A move goes by its character, unless that has several. */
  const labelOf = (move: Move) =>
    move.character && moves.every((other) => other === move || other.character !== move.character)
      ? nameOf(move.character)
      : move.prompt;
  return (
    <div class="queue" role="group" aria-label={t("Autres actions en attente", "Other waiting moves")}>
      {moves.slice(0, MOST_CHIPS).map((move) => (
        <Button
          key={move.id}
          look={waiting.others.value.includes(move) && "awaited"}
          data-key={move.id}
          aria-pressed={move === currentMove.value}
          title={move.prompt}
          onClick={() => choose(move)}
        >
          <span>{labelOf(move)}</span>
        </Button>
      ))}
      {moves.length > MOST_CHIPS && <small>+{moves.length - MOST_CHIPS}</small>}
    </div>
  );
}
