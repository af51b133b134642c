// A campaign's name, games and options while they are being chosen.

import { filled } from "../forms/schema";
import type { Json } from "../kit/json";
import { catalogue, gameOf } from "../model/catalogue";
import type { Game } from "../protocol/games";
import { bookValue, houseRulesOf } from "./options";

export type Draft = {
  name?: string;
  systems: string[];
  common: Json;
  /** The rulings and house rules of every game, chosen or not. */
  games: Record<string, Json>;
};

export function draftOf({ name, systems, options }: { name?: string; systems: string[]; options: Json }): Draft {
  const { core, systems: all } = catalogue.value;
  const common = Object.entries(options).filter(([option]) => Object.hasOwn(core.options.properties, option));
  return {
    name,
    systems,
    common: filled(core.options, Object.fromEntries(common)),
    games: Object.fromEntries(all.map((game) => [game.key, filled(game.options, options[game.key] ?? {})])),
  };
}

export const withOptions = (draft: Draft, { key }: Game, changes: Json): Draft => ({
  ...draft,
  games: { ...draft.games, [key]: { ...draft.games[key], ...changes } },
});

/** `played` are the campaign's games by now, which cannot be taken away. */
export function argsOf({ name = "", systems, common, games }: Draft, played: string[] = []) {
  // A blank would be left out of the change, and the former house rule or deadline would silently stay.
  const whole = (game: Game, held: Json) => ({
    ...held,
    ...Object.fromEntries(houseRulesOf(game).map((rule) => [rule, held[rule] ?? bookValue(game, rule)])),
  });
  const rulings = Object.fromEntries(systems.map((key) => [key, whole(gameOf(key), games[key])]));
  return {
    name,
    systems: [...new Set([...played, ...systems])],
    options: { ...common, turn_hours: common.turn_hours ?? null, ...rulings },
  };
}
