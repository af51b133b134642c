// Where a sheet holds its values under a GM's own rules, and which of them a kind of sheet has.

import { dig, type Json } from "../../kit/json";
import { fold } from "../../kit/language";
import type { DefinedList, DefinedStat, Definition, Named } from "../../protocol/definitions";

const MAPS = { number: "stats", flag: "flags", choice: "choices", dice: "dice", text: "texts" };

export const mapOf = (stat: DefinedStat) => MAPS[stat.type ?? "number"];

export const held = (values: Json | undefined, stat: DefinedStat) => dig(values, [mapOf(stat), stat.name]);

/** A copy of a sheet or of an item, with one value of one of its maps changed. */
export const holding = (values: Json, map: string, name: string, value: unknown): Json => ({
  ...values,
  [map]: { ...values[map], [name]: value },
});

export const isSameName = (one: string, other: string) => fold(one) === fold(other);

export const kindOf = ({ kinds }: Definition, sheet: Json) =>
  kinds?.find(({ name }) => isSameName(name, sheet.kind ?? "")) ?? kinds?.[0];

/** Those of the parts that this sheet's kind has. */
export function partsFor<Part extends Named>(rules: Definition, sheet: Json, parts: Part[] = []) {
  const kind = kindOf(rules, sheet)?.name ?? "";
  return parts.filter(({ only }) => !only?.length || only.some((name) => isSameName(name, kind)));
}

export const isWritten = (stat: DefinedStat) => stat.formula === undefined;

export const sectionsOf = ({ stats = [], gauges = [] }: Definition) => [
  ...new Set([...stats, ...gauges].flatMap(({ section }) => section ?? [])),
];

/** What a choice is among: on that sheet, or with none on any new one. */
export function choicesOf({ options, among = [] }: DefinedStat, rules: Definition, sheet?: Json): string[] {
  const own = <Part extends Named>(parts: Part[] = []) => (sheet ? partsFor(rules, sheet, parts) : parts);
  const isAmong = (name = "") => among.some((pool) => isSameName(pool, name));
  const items = own(rules.lists)
    .filter(({ name }) => isAmong(name))
    .flatMap(({ name, items }) => [
      ...(sheet?.maxima ? [] : own(items).map((item) => item.name)),
      ...Object.keys(dig(sheet, ["lists", name]) ?? {}),
    ]);
  const rolled = own(rules.stats).filter(({ type, hidden }) => (!type || type === "dice") && !hidden);
  const stats = [...rolled, ...own(rules.gauges)];
  const inSections = stats.filter(({ section }) => isAmong(section)).map(({ name }) => name);
  return [...new Set([...(options ?? []).map(({ name }) => name), ...items, ...inSections])];
}

function suits(stat: DefinedStat, value: any) {
  const { type, options, min = -Infinity, max = Infinity } = stat;
  if (options) return options.some(({ name }) => name === value);
  return value !== undefined && (type !== undefined || (value >= min && value <= max));
}

function valuesOf(stats: DefinedStat[], read: (stat: DefinedStat) => unknown): Json {
  const given = stats.filter(isWritten).filter((stat) => read(stat) !== undefined);
  return given.reduce((values, stat) => holding(values, mapOf(stat), stat.name, read(stat)), {});
}

const usualOf = (stat: DefinedStat) =>
  stat.start === undefined && !stat.hidden ? (stat.default ?? stat.options?.[0]?.name) : undefined;

/**
 * What a new sheet takes from a model: the values that its kind has and that somebody writes. Its gauges start afresh.
 * With `isStrict`, a value that the rules would refuse is left out too.
 */
export function newSheet(rules: Definition, model: Json, isStrict = false): Json {
  const taken = (values: Json) => (stat: DefinedStat) =>
    !isStrict || suits(stat, held(values, stat)) ? held(values, stat) : undefined;
  const lists = partsFor(rules, model, rules.lists).map(({ name, stats = [], counted }) => {
    const items = Object.entries<Json>(dig(model, ["lists", name]) ?? {}).map(([own, item]) => [
      own,
      { quantity: counted ? item.quantity : undefined, ...valuesOf(stats, taken(item)) },
    ]);
    return [name, Object.fromEntries(items)];
  });
  return {
    kind: kindOf(rules, model)?.name,
    ...valuesOf(partsFor(rules, model, rules.stats), taken(model)),
    ...(lists.length && { lists: Object.fromEntries(lists) }),
    notes: model.notes,
  };
}

/** An item as its form first shows it. */
export const startingItem = ({ stats = [] }: DefinedList) =>
  valuesOf(
    stats.filter(({ only }) => !only),
    usualOf,
  );

/** A new sheet as its form first shows it, with the defaults written in. */
export function startingSheet(rules: Definition, model: Json): Json {
  const stats = valuesOf(partsFor(rules, model, rules.stats), (stat) => held(model, stat) ?? usualOf(stat));
  return { ...newSheet(rules, model), ...stats };
}
