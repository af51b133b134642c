// The games as the server describes them. This is all that the browser knows of any rules.

import { signal } from "@preact/signals";
import { capitalised, say } from "../kit/language";
import { api } from "../link/http";
import type { Command, Game } from "../protocol/games";

type Catalogue = { systems: Game[]; core: Pick<Game, "words" | "commands" | "options"> };

export const catalogue = signal<Catalogue>({ systems: [], core: { words: {}, commands: {}, options: {} } });

export async function loadCatalogue() {
  catalogue.value = await api("systems");
}

export const gameOf = (key: string) => catalogue.value.systems.find((game) => game.key === key)!;

/** None for a command of the core. */
export const gameOfCommand = (type: string): Game | undefined =>
  catalogue.value.systems.find((game) => Object.hasOwn(game.commands, type) || type.startsWith(`${game.key}.`));

/** None for what only the server sends. */
export const findCommand = (type: string): Command | undefined =>
  (gameOfCommand(type) ?? catalogue.value.core).commands[type];

export const commandOf = (type: string) => findCommand(type)!;

/** A key with no word, such as a name that a table made up, stands for itself. */
export function word(key: string, game?: Game) {
  const words = [game?.words ?? {}, catalogue.value.core.words].find((words) => Object.hasOwn(words, key));
  return words ? say(words[key]) : key;
}

export const labelOf = (key: string, game?: Game) => capitalised(word(key, game));
