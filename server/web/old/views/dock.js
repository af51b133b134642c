// Under the thumb: what has just happened, and the next move.

import { button, h } from "../kit/dom.js";
import { t } from "../../src/kit/language";
import { morph } from "../kit/morph.js";
import { gameOfCommand } from "../../src/model/catalogue";
import { latest } from "../model/journal.js";
import { choose, currentMove, openMoves, waiting } from "../model/moves.js";
import { isForum, nameOf, owns, shown, table } from "../model/table.js";
import { badges, effectViews, rollViews } from "./entry.js";
import { moveView } from "./move.js";

const STRIP_ROLLS = 2;
const MOST_CHIPS = 30;
const OUTCOMES = ["roll", "request.conclude", "request.lapse", "undo"];

/** @param {() => void} openLog */
export function dock(openLog) {
  const [strip, prompts] = [h("div.strip"), h("div.prompts")];
  const node = h("section.dock", { "aria-label": t("À vous de jouer", "Your move") }, strip, prompts);
  function draw() {
    const moves = openMoves();
    const current = currentMove(moves);
    morph(strip, outcome(openLog));
    morph(
      prompts,
      current && [h("h2.unseen", {}, t("On vous attend", "Waiting for you")), chips(moves, current), moveView(current)],
    );
  }
  return { node, draw };
}

/** A move goes by its character, unless that has several. @param {Move[]} moves @param {Move} current */
function chips(moves, current) {
  /** @param {Move} move */
  function chip(move) {
    const isAlone = move.character && moves.every((other) => other === move || other.character !== move.character);
    const look = waiting.others.includes(move) ? "awaited" : "";
    const state = { "data-key": move.id, "aria-pressed": String(move === current), title: move.prompt };
    return button(h("span", {}, isAlone ? nameOf(move.character ?? "") : move.prompt), () => choose(move), look, state);
  }
  const label = t("Autres actions en attente", "Other waiting moves");
  const untold = moves.length - MOST_CHIPS;
  return (
    moves.length > 1 &&
    h(
      "div.queue",
      { role: "group", "aria-label": label },
      moves.slice(0, MOST_CHIPS).map(chip),
      untold > 0 && h("small", {}, `+${untold}`),
    )
  );
}

/** @param {Entry} entry */
function isOutcome({ rule, command, dice, result }) {
  const type = rule ?? command.type;
  return dice.length > 0 || OUTCOMES.includes(type) || Boolean(gameOfCommand(type) || result.cut_short);
}

/** In a forum, the latest roll is most often a stranger's. @returns {(entry: Entry) => boolean} */
function concernsViewer() {
  const { characters, duels } = shown();
  const isTheirs = (/** @type {unknown} */ id) =>
    typeof id === "string" && (id in characters ? owns(id) : duels[id]?.characters?.some(owns));
  return ({ author, events }) =>
    author === table.me ||
    events.some(({ on, data }) => [on.split(":")[1], ...Object.values(data ?? {})].some(isTheirs));
}

/** @param {() => void} openLog */
function outcome(openLog) {
  const concerns = isForum() ? concernsViewer() : () => true;
  const entry = latest((each) => isOutcome(each) && concerns(each));
  if (!entry) return undefined;
  const rolls = entry.rolls.length <= STRIP_ROLLS && h("div.tiles", {}, rollViews(entry).slice(0, entry.rolls.length));
  const told = effectViews(entry);
  const lines = entry.rolls.length > STRIP_ROLLS && !told.length ? h("p.effect", {}, entry.text) : told;
  return h(
    "button",
    { type: "button", "data-key": entry.seq, onclick: openLog },
    rolls,
    h("div.effects", {}, lines, badges(entry)),
  );
}
