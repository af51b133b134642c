// What waits for the viewer: the GM's requests, their turn in a duel, and for a GM the contests.

import { openAnswer, sendAtOnce } from "../dialogs/command.js";
import { disputesOf, openDispute } from "../dialogs/disputes.js";
import { withChance } from "../dialogs/odds.js";
import { button, h } from "../kit/dom.js";
import { say, t } from "../kit/language.js";
import { commandOf, gameOf, gameOfCommand, labelOf, shareOf, word } from "../model/catalogue.js";
import { peekEntry } from "../model/journal.js";
import { cast, games, isGm, mayAct, nameOf, plays, shown } from "../model/table.js";
import { drawParts } from "../screen/parts.js";
import { scopeOf, spell } from "../screen/scope.js";

/** @returns {HTMLElement[]} */
export function prompts() {
  if (!mayAct()) return [];
  const requests = Object.entries(shown().requests).flatMap(([id, request]) =>
    (request.characters.length ? request.waiting.filter(plays) : [undefined]).map((character) =>
      requestPrompt(id, request, character),
    ),
  );
  const turns = cast()
    .filter(plays)
    .flatMap((character) => promptsFor(character));
  return [...requests, ...turns, ...(isGm() ? [...gmPrompts(), ...contests()] : [])];
}

/** @param {string} about @param {Child} content @param {string} [key] */
const prompt = (about, content, key) => h("div.prompt", { "data-key": key }, h("p.kicker", {}, about), content);

/** @param {string} character @param {Json} [more] Replaces part of the scope. */
export function promptsFor(character, more) {
  const found = shown().characters[character];
  if (!found) return [];
  const game = gameOf(found.system);
  return drawParts(game.screen.prompts, scopeOf(game, character, more)).map((part) => prompt(found.name, part));
}

const gmPrompts = () =>
  games().flatMap((game) =>
    drawParts(game.screen.gm_prompts, scopeOf(game)).map((part) => prompt(say(game.title), part)),
  );

/** What was asked of one character, in the game's words. @param {RollRequest} request @param {string} [character] */
export function describe({ command, visibility }, character) {
  const { caption } = commandOf(command.type);
  const game = gameOfCommand(command.type);
  const { args } = shareOf(command, character);
  const given = Object.entries(args).filter(([name]) => name !== "character" && name !== "duel");
  const terms = given.map(([name, value]) => {
    const named = Object.values(shown().scene?.systems[game?.key ?? ""] ?? {}).find(
      (staged) => staged?.[value]?.name,
    )?.[value].name;
    if (typeof value === "string") return named ?? labelOf(spell(value), game);
    return value === true ? labelOf(name, game) : `${labelOf(name, game)} ${spell(value, game)}`;
  });
  return [say(caption), ...terms, ...(visibility === "public" ? [] : [word(visibility)])].join(" · ");
}

/** @param {string} id @param {RollRequest} request @param {string} [character] */
function requestPrompt(id, request, character) {
  const [order, title] = [{ type: "answer", args: { request: id, character } }, describe(request, character)];
  const buttons = [
    button(withChance(t("Lancer", "Roll"), order), () => sendAtOnce(order, title), "primary"),
    button(t("Détails et options", "Details and options"), () => openAnswer(order, { title })),
  ];
  const asked = t("Le MJ demande un jet", "The GM asks for a roll");
  return prompt(
    character ? `${asked} · ${nameOf(character)}` : asked,
    h("div.group", {}, h("h3", {}, title), request.note && h("p.line", {}, request.note), h("div.inline", {}, buttons)),
    `${id} ${character}`,
  );
}

function contests() {
  return Object.entries(shown().contests).map(([id, { entry: seq, member, reason }]) => {
    const entry = peekEntry(seq);
    const buttons =
      entry && disputesOf(entry).map((type) => button(say(commandOf(type).caption), () => openDispute(type, entry)));
    return prompt(
      `${nameOf(member)} ${t(`conteste l’entrée n° ${seq}`, `contests entry ${seq}`)}`,
      h("div.group", {}, h("h3", {}, reason), h("p.line", {}, entry?.text), h("div.inline", {}, buttons)),
      id,
    );
  });
}
