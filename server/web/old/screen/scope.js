// The paths, captions and conditions of greffier_domain/screen.py.

import { dig, isMap } from "../../src/kit/json";
import { capitalised, fold, say, t } from "../../src/kit/language";
import { word } from "../../src/model/catalogue";
import { need } from "../../src/model/details";
import { findName, shown } from "../model/table.js";

const FIELD = /\{([\w.]+)(:word)?\}/g;
const STEP = /(?:\{[^}]*\}|[^.])+/g;

const duelsByGame = ((/** @type {State["duels"]} */ duels) => {
  /** @type {Record<string, State["duels"]>} */
  const grouped = {};
  for (const [id, duel] of Object.entries(duels)) (grouped[duel.system] ??= {})[id] = duel;
  return grouped;
});

/** @param {Game} game @param {string} [character] @param {Json} [more] @returns {Scope} */
export function scopeOf(game, character, more = {}) {
  const state = shown();
  for (const id of [character, more.duel_id, more.args?.duel]) need(id);
  const values = {
    shared: state.systems[game.key],
    scene: state.scene?.systems[game.key],
    options: state.campaign.options[game.key],
    duels: duelsByGame(state.duels)[game.key] ?? {},
    character,
    sheet: character && state.characters[character]?.sheet,
  };
  return { game, values: { ...values, ...more }, origins: {} };
}

/** @param {string} path @param {Scope} scope @returns {string[]} */
const stepsOf = (path, scope) =>
  (path.match(STEP) ?? []).map((step) => step.replace(FIELD, (_, inner) => read(inner, scope)));

/** @param {string} path @param {Scope} scope @returns {any} */
export const read = (path, scope) => dig(scope.values, stepsOf(path, scope));

/** The same path from its true root, past the names that `Each` gave. @param {string} path @param {Scope} scope */
export function fullPath(path, scope) {
  const [first, ...rest] = stepsOf(path, scope);
  return [...(scope.origins[first] ?? [first]), ...rest];
}

/** One scope for each item. @param {string} name @param {string} path @param {Scope} scope @returns {Scope[]} */
export function each(name, path, scope) {
  return Object.entries(read(path, scope) ?? {}).map(([key, item]) => ({
    game: scope.game,
    values: { ...scope.values, [name]: item, [`${name}_id`]: key },
    origins: { ...scope.origins, [name]: [...fullPath(path, scope), key] },
  }));
}

/** Replaces each "$path" by its value. @param {any} value @param {Scope} scope @returns {any} */
export function resolve(value, scope) {
  if (Array.isArray(value)) return value.map((item) => resolve(item, scope)).filter((item) => item !== undefined);
  if (isMap(value)) return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, resolve(item, scope)]));
  return typeof value === "string" && value.startsWith("$") ? read(value.slice(1), scope) : value;
}

/** @param {any} value */
const isPresent = (value) => value !== undefined && value !== false && value.length !== 0;

/** @param {any} found @param {any} expected @returns {boolean} */
export function matches(found, expected) {
  if (expected === true) return isPresent(found);
  if (Array.isArray(found) && !Array.isArray(expected)) return found.some((item) => matches(item, expected));
  return typeof found === "string" && typeof expected === "string"
    ? fold(found) === fold(expected)
    : found === expected;
}

/** @param {Shown} part @param {Scope} scope */
export function isShown({ when = {}, unless = {} }, scope) {
  /** @param {[string, any]} condition */
  const holds = ([path, expected]) => matches(read(path, scope), resolve(expected, scope));
  return Object.entries(when).every(holds) && !Object.entries(unless).some(holds);
}

/** @param {Caption | undefined} template @param {Scope} scope */
export function caption(template, scope) {
  if (template === undefined) return "";
  const text = typeof template === "string" ? word(template, scope.game) : say(template);
  const kept = text.replace(/\[([^\]]*)\]/g, (_, /** @type {string} */ inside) =>
    [...inside.matchAll(FIELD)].every(([, path]) => isPresent(read(path, scope))) ? inside : "",
  );
  const filled = kept.replace(FIELD, (_, path, asWord) => spell(read(path, scope), asWord && scope.game));
  return kept.startsWith("{") && !/^\{[\w.]+:word/.test(kept) ? filled : capitalised(filled);
}

const ID = /^[0-9a-f]{16}$/;
const gone = () => t("quelqu’un qui n’est plus là", "someone who has left");

/**
 * Any value in words. With a game, its keys are translated.
 * @param {any} value
 * @param {Game} [game]
 * @returns {string}
 */
export function spell(value, game) {
  if (typeof value === "number") return String(value).replace("-", "−");
  if (typeof value === "boolean") return value ? t("oui", "yes") : t("non", "no");
  if (value === undefined || value === null || value.length === 0) return "—";
  if (typeof value === "string") return findName(value) ?? (ID.test(value) ? gone() : game ? word(value, game) : value);
  if (Array.isArray(value)) return value.map((item) => spell(item, game)).join(", ");
  const { name, ...rest } = value;
  const details = Object.entries(rest)
    .map(([key, item]) => `${word(key, game)} ${spell(item, game)}`)
    .join(", ");
  return name ? `${name} (${details})` : details;
}
