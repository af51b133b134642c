// The rules in force, for anyone at the table to read.

import { openDialog } from "../kit/dialog.js";
import { h } from "../kit/dom.js";
import { t } from "../../src/kit/language";
import { labelOf } from "../../src/model/catalogue";
import { aboutGauge, aboutStat } from "./figures.js";

/** @param {Game} game @param {Definition} rules */
export function openRules(game, { title, stats, gauges, tests }) {
  /** @param {string} kind @param {Child[][]} lines */
  const section = (kind, lines) =>
    lines.length > 0 &&
    h(
      "div.group",
      {},
      h("h3", {}, labelOf(kind, game)),
      h(
        "dl.facts.rulebook",
        {},
        lines.map(([name, about, more]) => h("div", {}, h("dt", {}, name), h("dd", {}, about), more)),
      ),
    );
  openDialog(
    title,
    section(
      "stats",
      stats.map((stat) => [stat.name, aboutStat(stat)]),
    ),
    section(
      "gauges",
      gauges.map((gauge) => [gauge.name, aboutGauge(gauge)]),
    ),
    section(
      "tests",
      tests.map((test) => [test.name, aboutTest(test), h("dd.steps", {}, h("ol", {}, test.outcomes.map(outcomeLine)))]),
    ),
  );
}

/** @param {DefinedTest} test */
function aboutTest({ roll, stat, difficulty }) {
  const usual = [stat, difficulty !== undefined && t(`difficulté ${difficulty}`, `difficulty ${difficulty}`)].filter(
    Boolean,
  );
  return [
    h("code", {}, roll),
    usual.length > 0 && t(` · par défaut : ${usual.join(", ")}`, ` · by default: ${usual.join(", ")}`),
  ];
}

/** @param {DefinedOutcome} outcome @param {number} rank */
function outcomeLine({ name, when, success, effects }, rank) {
  const costs = effects.map(({ gauge, change, on }) => {
    const bearer = on === "opponent" ? t(`${gauge} de l’adversaire`, `the opponent’s ${gauge}`) : gauge;
    return [" · ", bearer, " ", h("code", {}, String(change).replace(/^(?![-+])/, "+"))];
  });
  const condition = when
    ? [t("Si ", "If "), h("code", {}, when)]
    : rank
      ? t("Sinon", "Otherwise")
      : t("Toujours", "Always");
  return h("li", {}, condition, t(" : ", ": "), h(`b.${success ? "won" : ""}`, {}, name), costs);
}
