// What a form can offer for an argument: an enumeration, the table's characters, or a game's `Choice`.

import { isMap } from "../../src/kit/json";
import { capitalised } from "../../src/kit/language";
import { labelOf } from "../../src/model/catalogue";
import { byName, cast, controls, duelTitle, hasPlayer, isGm, nameOf, shown } from "../model/table.js";
import { caption, isShown, matches, read, resolve, scopeOf } from "../screen/scope.js";

/** @typedef {{ list: (siblings: Json) => Option[], free?: boolean, current?: (siblings: Json) => any[] }} Source */

/** @param {Slot} slot @param {FormContext} context @returns {Source | undefined} */
export function optionsFor(slot, { game, type, options, isPast, shared }) {
  const choice = type && game?.screen.choices[slot.name];
  const offered = options?.[slot.name];
  /** @param {Json} args */
  const scopeWith = (args) => scopeOf(/** @type {Game} */ (game), args.character, { args, ...(shared && { shared }) });
  const list = offered
    ? () => offered.map(({ value, label }) => ({ value, label: capitalised(label) }))
    : choice && choice.paths.length
      ? (/** @type {Json} */ args) => chosenFrom(choice, scopeWith(args))
      : listedByType(slot, game);
  if (!list || !choice) return list && { list };
  const places = isPast && !shared ? undefined : choice.current ? [{ path: choice.current }] : choice.preferred;
  return {
    list,
    free: choice.free_in.includes(type),
    current: places && ((args) => places.flatMap((place) => heldAt(place, scopeWith(args)))),
  };
}

/** The keys of a map, the items of a list, or a lone value. @param {Among} place @param {Scope} scope */
function heldAt(place, scope) {
  const held = read(place.path, scope) ?? [];
  const pairs = isMap(held) ? Object.entries(held) : [held].flat().map((item) => [item, item]);
  const fitting = pairs.filter(([, option]) => isShown(place, { ...scope, values: { ...scope.values, option } }));
  return fitting.map(([value]) => value);
}

/** @param {Slot} slot @param {Game} [game] @returns {Source["list"] | undefined} */
function listedByType({ name, schema, value: given }, game) {
  const labelled = (/** @type {string} */ value) => ({ value, label: labelOf(String(value), game) });
  const values = "const" in schema ? [schema.const] : schema.enum;
  if (values) return () => values.map(labelled);
  if (schema["x-words"]) return () => levels(schema, game);
  if (schema["x-key-of"]) {
    return (sheet) => {
      const keys = Object.keys(sheet[schema["x-key-of"]] ?? {});
      return [...keys, ...(given && !keys.some((key) => matches(key, given)) ? [given] : [])].map(labelled);
    };
  }
  switch (schema["x-refers-to"]) {
    case "character":
      return (args) => characters(name, args, game).map(named);
    case "member":
      return () => byName(shown().members).map(named);
    case "duel":
      return ({ character }) => duels(character);
  }
}

/** Numbers that the game has words for, the usual one first. @param {Json} schema @param {Game} [game] */
function levels({ minimum, maximum, "x-words": prefix, "x-usual": printed, "x-usual-option": option }, game) {
  const usual = game && option ? shown().campaign.options[game.key][option] : printed;
  const values = Array.from({ length: maximum - minimum + 1 }, (_, index) => minimum + index);
  return values
    .sort((a, b) => Number(b === usual) - Number(a === usual))
    .map((value) => ({
      value,
      label: game?.words[prefix + value] ? `${value} · ${labelOf(prefix + value, game)}` : String(value),
    }));
}

/** @param {string} id */
const named = (id) => ({ value: id, label: nameOf(id) });

/** @param {string} argument @param {Json} args @param {Game} [game] */
function characters(argument, args, game) {
  /** @param {string} id */
  const foreign = (id) => Number(shown().characters[id].system !== game?.key);
  const all = shown().duels[args.duel]?.characters.slice() ?? cast().sort((a, b) => foreign(a) - foreign(b));
  if (argument === "character") return isGm() ? all : all.filter(controls);
  // One who is picked from a list that the form already holds, such as who starts a duel, must not be lost in a crowd.
  const listed = Object.entries(args).flatMap(([name, value]) =>
    name !== argument && Array.isArray(value) ? value : [],
  );
  if (argument !== "opponent") return all.sort((a, b) => Number(listed.includes(b)) - Number(listed.includes(a)));
  const isAlly = (/** @type {string} */ id) => Number(hasPlayer(id) === hasPlayer(args.character));
  return all.filter((id) => id !== args.character).sort((a, b) => isAlly(a) - isAlly(b));
}

/** @param {string} [character] */
function duels(character) {
  const theirs = Object.entries(shown().duels).filter(([, duel]) => !character || duel.characters.includes(character));
  return theirs.map(([value, duel]) => ({ value, label: duelTitle(duel) }));
}

/** @param {Offer} choice @param {Scope} scope @returns {Option[]} */
function chosenFrom({ paths, when = {}, label }, scope) {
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
        const value = isMap(found) ? key : (item.name ?? item.id ?? item);
        const told = caption(label, { ...scope, values: { option: item } });
        return { value, label: told || (item.name ?? labelOf(String(value), scope.game)) };
      });
  });
}
