// A definition's numbers in words, and what the server has worked out from them.

import { h } from "../kit/dom.js";
import { dig } from "../../src/kit/json";
import { t } from "../../src/kit/language";
import { spell } from "../screen/scope.js";

/** @param {{ min?: number | string, max?: number | string }} bounded */
export function boundsOf({ min, max }) {
  const [low, high] = [min, max].map((bound) => (typeof bound === "number" ? spell(bound) : bound));
  if (low && high) return t(`de ${low} à ${high}`, `from ${low} to ${high}`);
  if (low) return t(`au moins ${low}`, `at least ${low}`);
  return high ? t(`au plus ${high}`, `at most ${high}`) : "";
}

/** @param {DefinedStat} stat */
export function aboutStat(stat) {
  const usual =
    stat.default !== undefined && t(`${spell(stat.default)} par défaut`, `${spell(stat.default)} by default`);
  return [stat.formula !== undefined && `= ${stat.formula}`, boundsOf(stat), usual].filter(Boolean).join(" · ");
}

/** @param {DefinedGauge} gauge */
export function aboutGauge({ min = 0, max, start }) {
  const begins = start !== undefined && t(`commence à ${start}`, `starts at ${start}`);
  return [boundsOf({ min, max }), begins].filter(Boolean).join(" · ");
}

/** The stats that have a formula, and the gauges. @param {Definition} rules @param {Json} sheet */
export function workedOut(rules, sheet) {
  const stats = rules.stats.filter(({ formula }) => formula !== undefined);
  /** @param {string} name @param {Child} value */
  const figure = (name, value) => h("div.stat", {}, h("span.name", {}, name), " ", h("span.value", {}, value));
  /** @param {string[]} steps */
  const number = (...steps) => spell(dig(sheet, steps));
  return [
    stats.map(({ name }) => figure(name, number("stats", name))),
    rules.gauges.map(({ name }) =>
      figure(name, [number("gauges", name), h("small", {}, ` / ${number("maxima", name)}`)]),
    ),
  ];
}
