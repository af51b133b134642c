// A character that is being made, and the command that would make it.

import { filled } from "../forms/schema";
import { dig, equal, isMap, type Json, merge } from "../kit/json";
import { fold } from "../kit/language";
import { rulesOf } from "../model/definition";
import { live } from "../model/table";
import type { Order } from "../protocol/commands";
import type { Game, Offer, Step } from "../protocol/games";
import { startingSheet } from "../rules/sheet/values";

/** The rank of one of a step's offers, with the number that it raises or the row that it adds. */
export type Pick = { offer: number; key?: string; row?: Json };

export type Draft = {
  name?: string;
  /** Without the picks, so that the earlier steps go on showing what was done there. */
  sheet: Json;
  /** By the rank of their step. */
  picks?: Record<number, (Pick | null)[]>;
  seat: Json;
  copies?: number;
  /** The extras and saved rolls of a copy. */
  lists?: Json;
  step: number;
  /** Whether the sheet is asked for all at once. */
  isWhole?: boolean;
};

export const fieldsOf = (step: Step) => [...new Set(step.fields.map((field) => field.split(".")[0]))];

/** A gauge that is left blank starts full, which a 0 would prevent. */
export function withoutZeroes(schema: Json): Json {
  const zeroes = Object.keys(schema.properties).filter((name) => schema.properties[name].default === 0);
  return merge(schema, { properties: Object.fromEntries(zeroes.map((name) => [name, { default: null }])) });
}

/** What the rules require and the game's `start` lacks is borrowed, so that a name is enough. */
export function startOf({ creation, sheet, pregens }: Game): Json {
  const borrowed = (sheet.required ?? []).map((name: string) => [name, pregens[0]?.sheet[name]]);
  return { ...Object.fromEntries(borrowed), ...creation.start };
}

/** Under a GM's own rules, a new character's gauges are at their start, whatever it is copied from. */
export function fitted(game: Game, sheet: Json): Json {
  const rules = rulesOf(game);
  if (rules) return startingSheet(rules, sheet);
  const isGiven = ([name, value]: [string, unknown]) => name in sheet || !equal(value, {});
  return Object.fromEntries(Object.entries(filled(withoutZeroes(game.sheet), sheet, game)).filter(isGiven));
}

function taken(sheet: Json, { field, by, row }: Offer, pick: Pick): Json {
  if (row) return { ...sheet, [field]: [...(sheet[field] ?? []), { ...pick.row, ...row }] };
  const held = dig(sheet, [field, pick.key ?? ""]);
  return typeof held === "number" ? { ...sheet, [field]: { ...sheet[field], [pick.key!]: held + by! } } : sheet;
}

export function withPicks(game: Game, { sheet, picks = {} }: Draft): Json {
  for (const [rank, { offers = [], picks: allowed }] of game.creation.steps.entries()) {
    for (const pick of picks[rank]?.slice(0, allowed) ?? []) {
      if (pick && offers[pick.offer]) sheet = taken(sheet, offers[pick.offer], pick);
    }
  }
  return sheet;
}

const isNamed = (row: unknown) => Boolean(isMap(row) ? row.name : row);

export const withoutBlankRows = (sheet: Json): Json =>
  Object.fromEntries(
    Object.entries(sheet).map(([name, rows]) => [name, Array.isArray(rows) ? rows.filter(isNamed) : rows]),
  );

/** The server numbers the rows that were sent, and the form has blank ones too. */
export function onItsRow(path: string, sheet: Json) {
  const [root, list, sent, ...rest] = path.split(".");
  if (root !== "sheet" || !Array.isArray(sheet[list]) || !sent) return path;
  const row = [...sheet[list].keys()].filter((rank) => isNamed(sheet[list][rank]))[Number(sent)];
  return [root, list, row, ...rest].join(".");
}

/** "Gobelin 4" follows "Gobelin 3". */
function numbered(name: string, count: number, inUse: string[]) {
  const stem = name.replace(/ \d+$/, "");
  const kin = inUse.filter((other) => fold(other.replace(/ \d+$/, "")) === fold(stem));
  const last = Math.max(0, ...kin.map((other) => Number(other.match(/ (\d+)$/)?.[1] ?? 1)));
  return Array.from({ length: count }, (_, index) => `${stem} ${last + index + 1}`);
}

/** A name that players will get follows only those that they have, or its number would count the secret ones. */
export function namesOfCopies(name: string, { alias, offstage }: Json, count: number, all: Json[]) {
  const known = all
    .filter((each) => offstage || !each.offstage)
    .map((each) => (each.hidden && each.alias) || each.name);
  const aliases = alias ? numbered(alias, count, known) : [];
  const names = numbered(name, count, alias || offstage ? all.map((each) => each.name) : known);
  return names.map((name, rank) => ({ name, alias: aliases[rank] }));
}

export function orderOf(game: Game, draft: Draft): Order {
  const { name, copies = 1, lists } = draft;
  const sheet = withoutBlankRows(withPicks(game, draft));
  const seat = Object.fromEntries(Object.entries(draft.seat).filter(([, value]) => value));
  if (!name || (copies === 1 && !lists))
    return { type: "character.create", args: { name, system: game.key, sheet, ...seat } };
  const named =
    copies > 1
      ? namesOfCopies(name, seat, copies, Object.values(live.characters.value))
      : [{ name, alias: seat.alias }];
  const characters = named.map((names) => ({ ...names, sheet, ...lists }));
  return { type: "character.import", args: { system: game.key, characters, ...seat, alias: undefined } };
}
