// What the server says that the viewer can do now, and which of those moves is in front.

import { batch, computed, signal } from "@preact/signals";
import { equal } from "../kit/json";
import { steadyList } from "../kit/signals";
import { tab } from "../kit/storage";
import type { Move } from "../protocol/moves";
import { mayAct, table } from "./table";

export const waiting = {
  moves: signal<Move[]>([]),
  /** For staff: what the table waits for from the players. */
  others: signal<Move[]>([]),
};

const chosen = signal("");

const shelf = () => `dismissed.${table.me.value}`;
const dismissed = (): string[] => tab.get(shelf()) ?? [];

/** A move that has not changed stays the same object, so that it is not drawn again. */
function keeping(held: Move[], fresh: Move[]) {
  const known = new Map(held.map((move) => [move.id, move]));
  return fresh.map((move) => (equal(known.get(move.id), move) ? known.get(move.id)! : move));
}

/** A new move comes to the front, since it is often a defence. */
export function takeMoves(moves: Move[], others: Move[] = []) {
  batch(() => {
    if (moves.some(({ id }) => !waiting.moves.value.some((move) => move.id === id))) chosen.value = "";
    waiting.moves.value = keeping(waiting.moves.value, moves);
    waiting.others.value = keeping(waiting.others.value, others);
  });
}

/** The viewer's own first. */
export const openMoves = steadyList(() => {
  const gone = dismissed();
  return mayAct() ? [...waiting.moves.value.filter(({ id }) => !gone.includes(id)), ...waiting.others.value] : [];
});

export const currentMove = computed<Move | undefined>(
  () => openMoves.value.find(({ id }) => id === chosen.value) ?? openMoves.value[0],
);

export const countDue = (moves: readonly Move[]) => moves.filter(({ optional }) => !optional).length;

export const choose = ({ id }: Move) => void (chosen.value = id);

/** For an optional one. */
export function dismiss({ id }: Move) {
  const stillOpen = dismissed().filter((other) => waiting.moves.value.some((move) => move.id === other));
  tab.set(shelf(), [...stillOpen, id]);
}
