// A fight at a glance: a row for each fighter, as the game lays it out, with what the table waits for from them.

import { button, h } from "../kit/dom.js";
import { typeset } from "../../src/kit/language";
import { choose, currentMove, openMoves } from "../model/moves.js";
import { cast, hasPlayer, nameOf, shown } from "../model/table.js";
import { drawParts } from "../screen/parts.js";
import { caption, isShown, scopeOf } from "../screen/scope.js";

const MOST_ROWS = 40;

/** @param {Game} game @param {(id: string) => void} open @param {boolean} isWhole If not, only its head. */
export function boardView(game, open, isWhole) {
  const { board } = game.screen;
  const scope = scopeOf(game);
  if (!board || !isShown(board, scope)) return undefined;
  const title = caption(board.caption, scope);
  const fighters = isWhole ? firstOnBoard(game, board) : [];
  const moves = openMoves();
  return h(
    "section.panel.board",
    { "data-key": game.key, "aria-label": title },
    h("div.scene", {}, h("h2", {}, title), h("div.inline", {}, drawParts(board.head, scope))),
    isWhole &&
      h(
        "ul",
        { "--columns": board.columns.length },
        fighters.map((id) => row(id, game, board, moves, open)),
      ),
  );
}

/** It stops at the last row, since each sheet that it reads may have to be fetched. @param {Game} game @param {Board} board */
function firstOnBoard(game, board) {
  const [all, found] = [cast(), /** @type {string[]} */ ([])];
  for (const id of [...all.filter(hasPlayer), ...all.filter((id) => !hasPlayer(id))]) {
    if (found.length < MOST_ROWS && isOnBoard(id, game, board)) found.push(id);
  }
  return found;
}

/** @param {string} id @param {Game} game @param {Board} board */
function isOnBoard(id, game, { leaving_out }) {
  const { system, offstage } = shown().characters[id];
  return system === game.key && !offstage && !leaving_out.some((when) => isShown({ when }, scopeOf(game, id)));
}

/** @param {string} id @param {Game} game @param {Board} board @param {Move[]} moves @param {(id: string) => void} open */
function row(id, game, { columns }, moves, open) {
  const move = moves.find(({ character }) => character === id);
  const isCurrent = Boolean(move) && move === currentMove(moves);
  const scope = scopeOf(game, id);
  return h(
    `li.${hasPlayer(id) ? "played" : ""}.${isCurrent ? "current" : ""}`,
    { "data-key": id },
    h("button.title", { type: "button", onclick: () => open(id) }, nameOf(id)),
    columns.map((column) => h("div.cell", {}, drawParts([column], scope))),
    h(
      "div.pending",
      {},
      move && button(h("span", {}, typeset(move.prompt)), () => choose(move), "quiet", { title: move.prompt }),
    ),
  );
}
