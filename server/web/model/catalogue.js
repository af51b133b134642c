// The games as the server describes them. This is all that the browser knows of any rules.

import { capitalised, say } from "../kit/language.js";
import { api } from "../link/http.js";

/** @type {{ systems: Game[], core: Pick<Game, "words" | "commands" | "options"> }} */
export let catalogue;

export async function loadCatalogue() {
  catalogue = await api("systems");
}

/** @param {string} key */
export const gameOf = (key) => /** @type {Game} */ (catalogue.systems.find((game) => game.key === key));

/** @param {string} type @returns {Game | undefined} None for a command of the core. */
export const gameOfCommand = (type) =>
  catalogue.systems.find((game) => Object.hasOwn(game.commands, type) || type.startsWith(`${game.key}.`));

/** @param {string} type @returns {Command | undefined} None for what only the server sends. */
export const findCommand = (type) => (gameOfCommand(type) ?? catalogue.core).commands[type];

/** @param {string} type */
export const commandOf = (type) => /** @type {Command} */ (findCommand(type));

/**
 * A key with no word, such as a name that a table made up, stands for itself.
 * @param {string} key
 * @param {Game} [game]
 */
export function word(key, game) {
  const words = [game?.words ?? {}, catalogue.core.words].find((words) => Object.hasOwn(words, key));
  return words ? say(words[key]) : key;
}

/** @param {string} key @param {Game} [game] */
export const labelOf = (key, game) => capitalised(word(key, game));

/**
 * What a command asks of one character: the command itself, or their line of a group roll.
 * @param {Order} order
 * @param {string} [character]
 * @returns {{ schema: Json, args: Json }}
 */
export function shareOf({ type, args }, character) {
  const { group, args: schema } = commandOf(type);
  for (const [name, lines] of group ? Object.entries(args) : []) {
    const line = [lines].flat().find((item) => item?.character === character);
    const definition = schema.properties[name].items?.$ref?.split("/").at(-1);
    if (line && definition) return { schema: { ...schema.$defs[definition], $defs: schema.$defs }, args: line };
  }
  return { schema, args };
}
