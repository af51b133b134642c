// The threshold, how it is made up, and the chances, as the server works them out for a form being filled.

import { h } from "../kit/dom.js";
import { capitalised, percent, t } from "../kit/language.js";
import { morph } from "../kit/morph.js";
import { peekChance } from "../model/chances.js";
import { ask, table, watch } from "../model/table.js";
import { spell } from "../screen/scope.js";

const TYPING_MS = 150;
const MOST_OUTCOMES = 8;

/**
 * Previews an order whenever it or the table changes. Only the latest answer is used.
 * @param {() => Order} read
 * @param {(preview: Json | undefined, problem?: import("../link/http.js").Problem) => void} show
 */
export function previewing(read, show) {
  let [turn, timer, seq] = [0, 0, table.seq];

  async function preview() {
    const mine = ++turn;
    const [found, problem] = await ask("preview", { body: read() }).then(
      (reply) => [reply],
      (error) => [undefined, error],
    );
    if (mine === turn) show(found, problem);
  }

  function refresh() {
    seq = table.seq;
    clearTimeout(timer);
    timer = setTimeout(preview, TYPING_MS);
  }

  const unwatch = watch(() => seq === table.seq || table.sending || refresh());
  preview();
  return { refresh, stop: () => (unwatch(), clearTimeout(timer)) };
}

/** @param {() => Order} read @param {(drawsDice: boolean) => void} learn */
export function oddsPanel(read, learn) {
  const node = h("div.forecast", { "aria-live": "polite" });
  const { refresh, stop } = previewing(read, (preview, problem) => {
    if (preview) learn(!preview.patch);
    // A form that is merely unfinished is not worth a warning.
    const warning = problem?.status === 409 && h("p.notice", {}, problem.message);
    morph(node, preview?.odds && odds(preview.odds), warning);
  });
  return { node, refresh, stop };
}

/** The label of a one-tap button, with its chance once that is known. @param {string} label @param {Order} order */
export function withChance(label, order) {
  const chance = peekChance(order);
  return [label, chance !== undefined && [" ", h("small", {}, percent(chance))]];
}

/** @param {Json} found */
function odds({ success, threshold, breakdown, outcomes, labels }) {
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
    chances.length > MOST_OUTCOMES || chances.some(([key]) => /^-?\d+$/.test(key))
      ? spread(chances)
      : h(
          "p.muted.inline",
          {},
          chances.map(([key, chance]) =>
            h("span", {}, `${capitalised(labels[key] ?? key)} `, h("b", {}, percent(chance))),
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
