// What the whole table shares: the scene, its fights and duels, and each game's panels.

import { openCommand } from "../dialogs/command.js";
import { button, h } from "../kit/dom.js";
import { say } from "../../src/kit/language";
import { commandOf } from "../../src/model/catalogue";
import { definableGames } from "../../src/model/definition";
import { cast, games, isGm, mayRule, owns, shown } from "../model/table.js";
import { drawParts, drawPlainly } from "../screen/parts.js";
import { scopeOf } from "../screen/scope.js";
import { boardView } from "./board.js";
import { duelPanels } from "./duels.js";
import { turnsView } from "./turns.js";
import { rulesView } from "./rules.js";

/** A button that opens a command's form. @param {string} type @param {Json} [args] @param {string} [look] */
export const commandButton = (type, args = {}, look = "") =>
  button(say(commandOf(type).caption), () => openCommand({ type, args }), look);

/**
 * @param {string | undefined} current The character whose sheet is open.
 * @param {(id: string) => void} open
 * @param {boolean} isWhole Above a sheet, a fight shows only its head.
 */
export function stage(current, open, isWhole) {
  const panels = games().flatMap((game) => {
    if (game.screen.defined_by) return [];
    const mine = [current ?? "", ...cast()].find((id) => owns(id) && shown().characters[id].system === game.key);
    const scope = scopeOf(game, isGm() ? undefined : mine);
    return game.screen.table.length ? drawParts(game.screen.table, scope) : drawPlainly("shared", scope);
  });
  const [bare, framed] = [true, false].map((wanted) => panels.filter((part) => isBare(part) === wanted));
  return h(
    "div.stage",
    {},
    heading(),
    turnsView(open, isWhole),
    games().map((game) => boardView(game, open, isWhole)),
    duelPanels(),
    framed.map((part) => h("div.panel", {}, part)),
    bare,
    definableGames().map(rulesView),
  );
}

/** A run of buttons and words needs no frame. @param {HTMLElement} part */
const isBare = (part) => Boolean(part.firstElementChild?.matches(".inline"));

function heading() {
  const { session, scene } = shown();
  const controls =
    mayRule() &&
    h(
      "div.inline",
      {},
      !session && commandButton("session.start", {}, "quiet"),
      commandButton("scene.start", {}, "quiet"),
    );
  const titles = h("div", {}, session && h("p.kicker", {}, session.title), scene?.title && h("h2", {}, scene.title));
  return (session || scene?.title || controls) && h("div.scene", {}, titles, controls);
}
