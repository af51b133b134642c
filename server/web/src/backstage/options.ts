// A game's options: house rules, which depart from the book's numbers, and rulings, where the book leaves a doubt.

import type { Json } from "../kit/json";
import type { Game } from "../protocol/games";

const namesIn = (game: Game) => Object.keys(game.options.properties ?? {});

export const isHouseRule = (game: Game, name: string) => Boolean(game.options.properties[name]["x-house-rule"]);
export const houseRulesOf = (game: Game) => namesIn(game).filter((name) => isHouseRule(game, name));
export const rulingsOf = (game: Game) => namesIn(game).filter((name) => !isHouseRule(game, name));

export const bookValue = (game: Game, name: string) => game.options.properties[name].default;

/** The house rules that are not as in the book. */
export const departures = (game: Game, held: Json = {}) =>
  houseRulesOf(game).filter((name) => (held[name] ?? bookValue(game, name)) !== bookValue(game, name));
