// The threshold, how it is made up, and the chances, as the server works them out for a form being filled.

import { h } from "../kit/dom.js";
import { dig } from "../../src/kit/json";
import { capitalised, percent, t } from "../../src/kit/language";
import { peekChance } from "../model/chances.js";
import { spell } from "../screen/scope.js";

/** The label of a one-tap button, with its chance once that is known. @param {string} label @param {Order} order */
export function withChance(label, order) {
  const chance = peekChance(order);
  return [label, chance !== undefined && [" ", h("small", {}, percent(chance))]];
}

/** @param {Json} found */
export function odds({ success, threshold, breakdown, outcomes, labels }) {
  const chances = Object.entries(outcomes);
  if (success === undefined && !chances.length && !breakdown.length) return undefined;
  return h(
    "div.odds",
    {},
    h(
      "div.odds-head",
      {},
      threshold !== undefined &&
        h("p.threshold", {}, h("small", {}, t("Seuil", "Threshold")), " ", h("b", {}, threshold)),
      h(
        "ul.terms",
        {},
        breakdown.map((/** @type {Json} */ term) => h("li", {}, `${term.label} `, h("b", {}, spell(term.value)))),
      ),
      success !== undefined &&
        h("p.chance", {}, h("small", {}, t("Chances", "Odds")), " ", h("b", {}, percent(success))),
    ),
    success !== undefined && h("span.bar", { "--share": success }),
    chances.some(([key]) => /^-?\d+$/.test(key))
      ? spread(chances)
      : h(
          "p.muted.inline",
          {},
          chances.map(([key, chance]) =>
            h("span", {}, `${capitalised(dig(labels, [key]) ?? key)} `, h("b", {}, percent(chance))),
          ),
        ),
  );
}

/** The shape of a total's distribution. @param {[string, number][]} chances */
function spread(chances) {
  const sorted = [...chances].sort(([a], [b]) => Number(a) - Number(b));
  const highest = Math.max(...chances.map(([, chance]) => chance));
  const [least, most] = [sorted[0][0], sorted[sorted.length - 1][0]];
  const bars = sorted.length <= 100 && sorted.map(([, chance]) => h("i", { "--share": chance / highest }));
  return [bars && h("div.spread", {}, bars), h("p.muted", {}, t(`De ${least} à ${most}`, `From ${least} to ${most}`))];
}
