// The rules of a game that its GM defines, as the state holds them.

import type { Definition } from "../protocol/definitions";
import type { Game } from "../protocol/games";
import { games, shown } from "./table";

export const rulesOf = (game: Game): Definition | undefined =>
  game.defined_by ? shown.systems.value[game.key]?.game : undefined;

export const lacksRules = (game: Game) => Boolean(game.defined_by) && !rulesOf(game);

export const definableGames = () => games().filter((game) => game.defined_by);

/** Those that a player writes, unlike those that a formula works out. */
export const writtenStats = (rules: Definition) => rules.stats.filter((stat) => stat.formula === undefined);

/** Under a GM's own rules, only those that have the very same stats, within bounds. */
export function pregensOf(game: Game) {
  const rules = rulesOf(game);
  if (!rules) return lacksRules(game) ? [] : game.pregens;
  const stats = writtenStats(rules);
  return game.pregens.filter(
    ({ sheet }) =>
      Object.keys(sheet.stats).length === stats.length &&
      stats.every(({ name, min = -Infinity, max = Infinity }) => sheet.stats[name] >= min && sheet.stats[name] <= max),
  );
}
