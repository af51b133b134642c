// The rules of a game that its GM defines, as the state holds them.

import { games, shown } from "./table.js";

/** @param {Game} game @returns {Definition | undefined} */
export const rulesOf = (game) => (game.screen.defined_by ? shown().systems[game.key]?.game : undefined);

/** @param {Game} game */
export const lacksRules = (game) => Boolean(game.screen.defined_by) && !rulesOf(game);

export const definableGames = () => games().filter((game) => game.screen.defined_by);

/** Those that a player writes, unlike those that a formula works out. @param {Definition} rules */
export const writtenStats = (rules) => rules.stats.filter((stat) => stat.formula === undefined);

/** Under a GM's own rules, only those that have the very same stats, within bounds. @param {Game} game */
export function pregensOf(game) {
  const rules = rulesOf(game);
  if (!rules) return lacksRules(game) ? [] : game.pregens;
  const stats = writtenStats(rules);
  return game.pregens.filter(
    ({ sheet }) =>
      Object.keys(sheet.stats).length === stats.length &&
      stats.every(({ name, min = -Infinity, max = Infinity }) => sheet.stats[name] >= min && sheet.stats[name] <= max),
  );
}
