// What the whole table shares: the scene, each game's panels, the duels, and the rolls that are awaited.

import { openCommand, sendAtOnce } from "../dialogs/command.js";
import { button, h } from "../kit/dom.js";
import { say, t } from "../kit/language.js";
import { commandOf } from "../model/catalogue.js";
import { cast, games, isGm, mayRule, nameOf, owns, plays, shown } from "../model/table.js";
import { drawParts, drawPlainly } from "../screen/parts.js";
import { scopeOf } from "../screen/scope.js";
import { duelPanels } from "./duels.js";
import { describe } from "./prompts.js";

/** A button that opens a command's form. @param {string} type @param {Json} [args] @param {string} [look] */
export const commandButton = (type, args = {}, look = "") =>
  button(say(commandOf(type).caption), () => openCommand({ type, args }), look);

/** @param {string} [current] The character whose sheet is open. */
export function stage(current) {
  const panels = games().flatMap((game) => {
    const mine = [current ?? "", ...cast()].find((id) => owns(id) && shown().characters[id].system === game.key);
    const scope = scopeOf(game, isGm() ? undefined : mine);
    return game.screen.table.length ? drawParts(game.screen.table, scope) : drawPlainly("shared", scope);
  });
  const [bare, framed] = [true, false].map((wanted) => panels.filter((part) => isBare(part) === wanted));
  return h(
    "div.stage",
    {},
    heading(),
    duelPanels(),
    framed.map((part) => h("div.panel", {}, part)),
    bare,
    awaited(),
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

/** Requests that wait for someone else. The GM may answer in their place. */
function awaited() {
  return Object.entries(shown().requests).map(([request, asked]) => {
    const others = asked.waiting.filter((character) => !plays(character));
    const withdraw = say(commandOf("request.cancel").caption);
    const lines = others.map((character) => {
      const title = describe(asked, character);
      const answer = () => sendAtOnce({ type: "answer", args: { request, character } }, title);
      return h(
        "div.inline",
        {},
        h("p.line", {}, h("b", {}, nameOf(character)), ` · ${title}`),
        mayRule() && button(t("Lancer à sa place", "Roll for them"), answer, "quiet"),
      );
    });
    const cancel =
      mayRule() && button(withdraw, () => sendAtOnce({ type: "request.cancel", args: { request } }, withdraw), "quiet");
    const conclude =
      mayRule() &&
      asked.characters.length > 0 &&
      !asked.waiting.length &&
      commandButton("request.conclude", { request });
    return (
      (lines.length > 0 || cancel) &&
      h(
        "div.panel.awaited",
        { "data-key": request },
        h("p.kicker", {}, t("Jet attendu", "Roll awaited")),
        lines,
        conclude,
        cancel,
      )
    );
  });
}
