// The rules as they are being written: every value as it was typed, kept on this device until it is applied.

import { asNumber } from "../forms/inputs";
import { equal, type Json } from "../kit/json";
import { randomId } from "../link/http";
import type { DefinedOutcome, Definition } from "../protocol/definitions";
import { isTakenByTests, keyOf, withNewNames } from "./mentions";
import { shelve } from "./shelf";

/** A list of a definition. Each has a line in `SHAPES`, and one in the editor's `KINDS`. */
export type Kind = Exclude<keyof Definition, "title">;

/**
 * A stat, gauge, test, outcome or effect. A stat or gauge also has `was`, its name when the draft began, and `known`, the
 * name by which the formulas now go.
 */
export type Item = Json & { id: string };

/** `base` is what was in force when it began. */
export type Draft = Record<Kind, Item[]> & { title: string; base?: Definition };

const FORMULAS = ["formula", "min", "max", "start", "roll", "when", "change"];
const REFERENCES = ["stat", "gauge"];

/** What is required goes even if it is blank, to be refused at its place. */
const required = (text = "") => text.trim();
const amount = (text = ""): any => asNumber(text);

/** What is renamed says what it `was`, if the rules in force have that name. */
function namesOf({ name, was }: Item, inForce: { name: string }[]) {
  const isRenamed = was !== required(name) && inForce.some((other) => other.name === was);
  return { name: required(name), was: isRenamed ? was : undefined };
}

const outcomeOf = (outcome: Item, rank: number, all: Item[]): DefinedOutcome => ({
  name: required(outcome.name),
  when: rank === all.length - 1 ? undefined : required(outcome.when),
  success: outcome.success ?? false,
  critical: outcome.critical ?? false,
  effects: outcome.effects.map(({ gauge, change, on = "self" }: Item) => ({
    gauge: required(gauge),
    change: amount(change) ?? "",
    on,
  })),
});

type Shape<Defined extends unknown[]> = {
  typed: (defined: Defined[number]) => Json;
  defined: (typed: Item, inForce: Defined) => Defined[number];
};

const SHAPES: { [Each in Kind]: Shape<Definition[Each]> } = {
  stats: {
    typed: (stat) => ({ ...stat, was: stat.name, known: stat.name, isWorkedOut: "formula" in stat }),
    defined: (stat, inForce) => ({
      ...namesOf(stat, inForce),
      min: amount(stat.min),
      max: amount(stat.max),
      ...(stat.isWorkedOut ? { formula: amount(stat.formula) ?? "" } : { default: amount(stat.default) }),
    }),
  },
  gauges: {
    typed: (gauge) => ({ ...gauge, was: gauge.name, known: gauge.name, vital: String(gauge.vital ?? "") }),
    defined: (gauge, inForce) => ({
      ...namesOf(gauge, inForce),
      max: amount(gauge.max) ?? "",
      min: amount(gauge.min) || undefined,
      start: amount(gauge.start),
      vital: gauge.vital ? gauge.vital === "true" : undefined,
    }),
  },
  tests: {
    typed: (test) => ({ ...test, outcomes: test.outcomes.map((each) => ({ ...each, effects: each.effects ?? [] })) }),
    defined: (test) => ({
      name: required(test.name),
      roll: required(test.roll),
      stat: test.stat || undefined,
      difficulty: amount(test.difficulty),
      outcomes: test.outcomes.map(outcomeOf),
    }),
  },
};

const byKind = (list: (kind: Kind, shape: Shape<any[]>) => unknown[]): any =>
  Object.fromEntries(Object.entries(SHAPES).map(([kind, shape]) => [kind, list(kind as Kind, shape)]));

export function item(values: Json = {}): Item {
  const typed = Object.entries(values).map(([name, value]) => [
    name,
    Array.isArray(value) ? value.map(item) : typeof value === "number" ? String(value) : value,
  ]);
  return { ...Object.fromEntries(typed), id: randomId().slice(0, 12) };
}

export const draftOf = (rules: Partial<Definition>, base?: Definition): Draft => ({
  title: rules.title ?? "",
  ...byKind((kind, { typed }) => (rules[kind] ?? []).map((each) => item(typed(each)))),
  base,
});

export function definitionOf(draft: Draft, inForce?: Definition): Definition {
  const settled = copyOf(draft);
  followNames(settled);
  return {
    title: required(settled.title),
    ...byKind((kind, { defined }) => settled[kind].map((each) => defined(each, inForce?.[kind] ?? []))),
  };
}

export const copyOf = (draft: Draft): Draft => JSON.parse(JSON.stringify(draft));

/** However deep. */
export function itemsIn(owner: Json): Item[] {
  const items: Item[] = Object.values(owner).filter(Array.isArray).flat();
  return items.flatMap((each) => [each, ...itemsIn(each)]);
}

/** Makes formulas, tests and effects follow the names that have changed, unless the new one is ambiguous. */
export function followNames(draft: Draft) {
  const named = [...draft.stats, ...draft.gauges];
  const renamed = new Map<string, string>();
  for (const each of named) {
    const name = required(each.name);
    const isTaken = () => named.some((other) => other !== each && keyOf(other.known ?? "") === keyOf(name));
    if (name === each.known || !keyOf(name) || isTaken() || isTakenByTests(name)) continue;
    if (each.known) renamed.set(keyOf(each.known), name);
    each.known = name;
  }
  for (const each of itemsIn(draft)) {
    for (const field of FORMULAS) if (each[field]) each[field] = withNewNames(each[field], renamed);
    for (const field of REFERENCES) if (each[field]) each[field] = renamed.get(keyOf(each[field])) ?? each[field];
  }
}

const tidied = (rules?: Definition) => rules && definitionOf(draftOf(rules));

/** Whether the rules have changed since it began. */
export const isOvertaken = ({ base }: Draft, inForce?: Definition) => !equal(tidied(base), tidied(inForce));

/** One that changes nothing is not worth keeping. */
export function keep(draft: Draft) {
  const isIdle = draft.base && equal(definitionOf(draft), tidied(draft.base));
  shelve(isIdle ? undefined : draft);
}

/** Where a refusal's path, such as `tests.0.outcomes.1.when`, leads: the items on the way, and the field at the end. */
export function placeOf(draft: Draft, path: string) {
  const [steps, trail] = [path.split("."), [] as Item[]];
  let owner: Json = draft;
  while (Array.isArray(owner[steps[0]]) && owner[steps[0]][steps[1]]) {
    owner = owner[steps[0]][steps[1]];
    trail.push(owner as Item);
    steps.splice(0, 2);
  }
  return { kind: path.split(".")[0], trail, owner, field: steps[0] ?? "" };
}
