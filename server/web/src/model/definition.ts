// The rules of a game that its GM defines, as the state holds them.

import type { Definition } from "../protocol/definitions";
import type { Game } from "../protocol/games";
import { games, shown } from "./table";

export const rulesOf = (game: Game): Definition | undefined =>
  game.defined_by ? shown.systems.value[game.key]?.game : undefined;

export const lacksRules = (game: Game) => Boolean(game.defined_by) && !rulesOf(game);

export const definableGames = () => games().filter((game) => game.defined_by);

/** Those of a GM's own rules depend on the rules, and `ReadyCharacters` finds them. */
export const pregensOf = (game: Game) => (game.defined_by ? [] : game.pregens);
