// What a form can offer for an argument: an enumeration, the table's characters, or a game's `Choice`.

import { isMap } from "../kit/json.js";
import { labelOf } from "../model/catalogue.js";
import { byName, cast, controls, duelTitle, isGm, nameOf, shown } from "../model/table.js";
import { matches, read, resolve, scopeOf } from "../screen/scope.js";

/**
 * @param {Slot} slot
 * @param {FormContext} context
 * @returns {{ list: (siblings: Json) => Option[], free?: boolean } | undefined}
 */
export function optionsFor({ name, schema }, { game, type }) {
  const choice = type && game?.screen.choices[name];
  if (choice) return { list: (args) => chosenFrom(choice, game, args), free: choice.free_in.includes(type) };
  /** @type {string[] | undefined} */
  const values = "const" in schema ? [schema.const] : schema.enum;
  if (values) return { list: () => values.map((value) => ({ value, label: labelOf(String(value), game) })) };
  switch (schema["x-refers-to"]) {
    case "character":
      return { list: (args) => characters(name, args, game).map(named) };
    case "member":
      return { list: () => byName(shown().members).map(named) };
    case "duel":
      return { list: ({ character }) => duels(character) };
  }
}

/** @param {string} id */
const named = (id) => ({ value: id, label: nameOf(id) });

/** @param {string} argument @param {Json} args @param {Game} [game] */
function characters(argument, args, game) {
  /** @param {string} id */
  const foreign = (id) => Number(shown().characters[id].system !== game?.key);
  const all = shown().duels[args.duel]?.characters ?? cast().sort((a, b) => foreign(a) - foreign(b));
  if (argument === "character") return isGm() ? all : all.filter(controls);
  return argument === "opponent" ? all.filter((id) => id !== args.character) : all;
}

/** @param {string} [character] */
function duels(character) {
  const theirs = Object.entries(shown().duels).filter(([, duel]) => !character || duel.characters.includes(character));
  return theirs.map(([value, duel]) => ({ value, label: duelTitle(duel) }));
}

/** @param {Layout["choices"][string]} choice @param {Game} game @param {Json} args @returns {Option[]} */
function chosenFrom({ paths, when = {} }, game, args) {
  const scope = scopeOf(game, args.character, { args });
  /** @param {any} option */
  const fits = (option) =>
    Object.entries(when).every(([path, wanted]) => {
      const expected = resolve(wanted, scope);
      return !expected || matches(read(path, { ...scope, values: { option } }), expected);
    });
  return paths.flatMap((path) => {
    const found = read(path, scope) ?? [];
    return Object.entries(found)
      .filter(([, item]) => fits(item))
      .map(([key, item]) => {
        const value = isMap(found) ? key : (item.name ?? item);
        return { value, label: item.name ?? labelOf(String(value), game) };
      });
  });
}
