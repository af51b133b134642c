// What the server says that the viewer can do now, and which of those moves is in front.

import { tab } from "../kit/storage.js";
import { changed, mayAct, table } from "./table.js";

export const waiting = {
  /** @type {Move[]} */
  moves: [],
  /** @type {Move[]} For a GM: what the table waits for from the players. */
  others: [],
};

let chosen = "";

/** @returns {string[]} */
const dismissed = () => tab.get(`dismissed.${table.me}`) ?? [];

/** A new move comes to the front, since it is often a defence. @param {Move[]} moves @param {Move[]} [others] */
export function takeMoves(moves, others = []) {
  if (moves.some(({ id }) => !waiting.moves.some((move) => move.id === id))) chosen = "";
  Object.assign(waiting, { moves, others });
}

/** The viewer's own first. */
export function openMoves() {
  const gone = dismissed();
  return mayAct() ? [...waiting.moves.filter(({ id }) => !gone.includes(id)), ...waiting.others] : [];
}

/** @param {Move[]} open @returns {Move | undefined} */
export const currentMove = (open) => open.find(({ id }) => id === chosen) ?? open[0];

/** @param {Move[]} moves */
export const countDue = (moves) => moves.filter(({ optional }) => !optional).length;

/** @param {Move} move */
export function choose({ id }) {
  chosen = id;
  changed();
}

/** @param {Move} move An optional one. */
export function dismiss({ id }) {
  const stillOpen = dismissed().filter((other) => waiting.moves.some((move) => move.id === other));
  tab.set(`dismissed.${table.me}`, [...stillOpen, id]);
  changed();
}
