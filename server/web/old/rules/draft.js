// The rules as they are being written: every value as it was typed, kept on this device until it is applied.

import { asNumber } from "../forms/inputs.js";
import { equal } from "../../src/kit/json";
import { t } from "../../src/kit/language";
import { device } from "../../src/kit/storage";
import { randomId } from "../../src/link/http";
import { table } from "../model/table.js";
import { isTakenByTests, keyOf, withNewNames } from "./mentions.js";

/**
 * A stat, gauge, test, outcome or effect has an `id`. A stat or gauge also has `was`, its name when the draft began, and
 * `known`, the name by which the formulas now go.
 * @typedef {{ title: string, stats: Json[], gauges: Json[], tests: Json[], base?: Definition }} Draft
 */

const shelf = () => `rules.${table.me}`;

/** @returns {Draft | undefined} */
export const keptDraft = () => device.get(shelf());

/** @param {Definition} [rules] */
const tidied = (rules) => rules && definitionOf(draftOf(rules));

/** Whether the rules have changed since it began. @param {Draft} draft @param {Definition} [inForce] */
export const isOvertaken = ({ base }, inForce) => !equal(tidied(base), tidied(inForce));

/** One that changes nothing is not worth keeping. @param {Draft | undefined} draft */
export function keep(draft) {
  const isIdle = draft?.base && equal(definitionOf(draft), tidied(draft.base));
  device.set(shelf(), isIdle ? undefined : draft);
}

/** @param {Json} [values] @returns {Json} */
export function item(values = {}) {
  const typed = Object.entries(values).map(([name, value]) => [
    name,
    Array.isArray(value) ? value.map(item) : typeof value === "number" ? String(value) : value,
  ]);
  return { ...Object.fromEntries(typed), id: randomId().slice(0, 12) };
}

export const blankTest = () => ({
  roll: "",
  outcomes: [
    { name: t("Réussite", "Success"), success: true, effects: [] },
    { name: t("Échec", "Failure"), effects: [] },
  ],
});

/** @param {Partial<Definition>} rules @param {Definition} [base] The rules in force. @returns {Draft} */
export function draftOf({ title = "", stats = [], gauges = [], tests = [] }, base) {
  /** @param {Json} each */
  const named = (each) => item({ ...each, was: each.name, known: each.name, isWorkedOut: "formula" in each });
  /** @param {DefinedTest} test */
  const tested = (test) =>
    item({ ...test, outcomes: test.outcomes.map((each) => ({ ...each, effects: each.effects ?? [] })) });
  return { title, stats: stats.map(named), gauges: gauges.map(named), tests: tests.map(tested), base };
}

/** @param {Draft} draft @returns {Draft} */
export const copyOf = (draft) => JSON.parse(JSON.stringify(draft));

/** Makes formulas, tests and effects follow the names that have changed, unless the new one is ambiguous. @param {Draft} draft */
export function followNames({ stats, gauges, tests }) {
  const named = [...stats, ...gauges];
  /** @type {Map<string, string>} */
  const renamed = new Map();
  for (const each of named) {
    const name = each.name?.trim() ?? "";
    const isTaken = named.some((other) => other !== each && keyOf(other.known ?? "") === keyOf(name));
    if (name === each.known || !keyOf(name) || isTaken || isTakenByTests(name)) continue;
    if (each.known) renamed.set(keyOf(each.known), name);
    each.known = name;
  }
  const outcomes = tests.flatMap((test) => test.outcomes);
  for (const each of [...named, ...tests, ...outcomes, ...outcomes.flatMap((outcome) => outcome.effects)]) {
    for (const field of ["formula", "min", "max", "start", "roll", "when", "change"]) {
      if (each[field]) each[field] = withNewNames(each[field], renamed);
    }
    for (const field of ["stat", "gauge"])
      if (each[field]) each[field] = renamed.get(keyOf(each[field])) ?? each[field];
  }
}

/** What is required goes even if it is blank, to be refused at its place. @param {string} [text] */
const required = (text = "") => text.trim();

/** @param {string} [text] @returns {any} */
const amount = (text = "") => asNumber(text);

/** @param {Draft} draft @param {Definition} [inForce] If given, what is renamed says what it `was`. @returns {Definition} */
export function definitionOf(draft, inForce) {
  const { title, stats, gauges, tests } = copyOf(draft);
  followNames({ title, stats, gauges, tests });
  /** @param {Json} each @param {{ name: string }[]} held */
  function names({ name, was }, held = []) {
    const isRenamed = was !== required(name) && held.some((other) => other.name === was);
    return { name: required(name), was: isRenamed ? was : undefined };
  }
  return {
    title: required(title),
    stats: stats.map((stat) => ({
      ...names(stat, inForce?.stats),
      min: amount(stat.min),
      max: amount(stat.max),
      ...(stat.isWorkedOut ? { formula: amount(stat.formula) ?? "" } : { default: amount(stat.default) }),
    })),
    gauges: gauges.map((gauge) => ({
      ...names(gauge, inForce?.gauges),
      max: amount(gauge.max) ?? "",
      min: amount(gauge.min) || undefined,
      start: amount(gauge.start),
    })),
    tests: tests.map((test) => ({
      name: required(test.name),
      roll: required(test.roll),
      stat: test.stat || undefined,
      difficulty: amount(test.difficulty),
      outcomes: test.outcomes.map(outcomeOf),
    })),
  };
}

/** @param {Json} outcome @param {number} rank @param {Json[]} all @returns {DefinedOutcome} */
function outcomeOf({ name, when, success = false, critical = false, effects }, rank, all) {
  return {
    name: required(name),
    when: rank === all.length - 1 ? undefined : required(when),
    success,
    critical,
    effects: effects.map((/** @type {Json} */ { gauge, change, on = "self" }) => ({
      gauge: required(gauge),
      change: amount(change) ?? "",
      on,
    })),
  };
}

/**
 * Where a refusal's path leads: the ids on the way, and the field at the end.
 * @param {Draft} draft
 * @param {string} path Such as `tests.0.outcomes.1.when`.
 */
export function placeOf(draft, path) {
  const steps = path.split(".");
  /** @type {Json[]} */
  const trail = [];
  let owner = /** @type {Json} */ (draft);
  while (Array.isArray(owner[steps[0]]) && owner[steps[0]][steps[1]]) {
    owner = owner[steps[0]][steps[1]];
    trail.push(owner);
    steps.splice(0, 2);
  }
  return { kind: path.split(".")[0], trail, owner, field: steps[0] ?? "" };
}
