// Each member's dice as charts: what fell, against what fair dice would give.

import { h } from "../kit/dom.js";
import { decimal, percent, t } from "../../src/kit/language";

const MOST_BARS = 20;
const SURPRISING = 0.01;

/** @param {Json[]} members */
export function statisticsView(members) {
  if (!members.length) return h("p.empty", {}, t("Aucun dé n’a encore roulé.", "No die has been rolled yet."));
  return [
    h(
      "p.muted",
      {},
      t(
        "Les barres montrent les faces sorties ; les pointillés, ce qu’on attend d’un dé équilibré.",
        "Bars show the faces that fell; the dashes, what a fair die would give.",
      ),
    ),
    h(
      "div.cards",
      {},
      members.flatMap(({ name, dice }) => dice.map((/** @type {Json} */ tally) => chart(name, tally))),
    ),
  ];
}

/** A die with many faces is shown by tenths. @param {number[]} observed @param {number} expected */
function columns(observed, expected) {
  const width = observed.length > MOST_BARS ? Math.ceil(observed.length / 10) : 1;
  return Array.from({ length: Math.ceil(observed.length / width) }, (_, index) => {
    const faces = observed.slice(index * width, (index + 1) * width);
    const [first, last] = [index * width + 1, index * width + faces.length];
    return {
      last,
      label: first < last ? `${first}–${last}` : `${last}`,
      count: faces.reduce((a, b) => a + b),
      fair: expected * faces.length,
    };
  });
}

/** @param {string} name @param {Json} tally */
function chart(name, { sides, source, count, observed, expected, mean, expected_mean, p_value, group_size }) {
  const bars = columns(observed, expected);
  const highest = Math.max(...bars.flatMap((bar) => [bar.count, bar.fair]));
  return h(
    "figure.chart",
    {},
    h(
      "figcaption",
      {},
      h("b", {}, name),
      ` · ${count} d${sides} `,
      source === "entered" && h("span.badge", {}, t("dés saisis à la main", "dice entered by hand")),
    ),
    h(
      "div.columns",
      { role: "img", "aria-label": bars.map((bar) => `${bar.label} × ${bar.count}`).join(", ") },
      bars.map((bar) =>
        h(
          "span",
          { "--share": bar.count / highest, "--fair": bar.fair / highest, title: `${bar.label} × ${bar.count}` },
          h("i"),
          h("small", {}, bar.last),
        ),
      ),
    ),
    h(
      "p",
      {},
      t(
        `Moyenne ${decimal(mean)}, pour ${decimal(expected_mean)} attendue.`,
        `Mean ${decimal(mean)}, against ${decimal(expected_mean)} expected.`,
      ),
    ),
    h(
      "p.muted",
      {},
      reading(p_value),
      group_size > 1 && t(` Faces groupées par ${group_size}.`, ` Faces are grouped by ${group_size}.`),
    ),
  );
}

/** @param {number} [chance] Of so large a gap, with a fair die. */
function reading(chance) {
  if (chance === undefined)
    return t("Trop peu de jets pour conclure quoi que ce soit.", "Too few rolls to conclude anything.");
  const lead = chance < SURPRISING ? t("Étonnant", "Surprising") : t("Rien d’anormal", "Nothing unusual");
  return t(
    `${lead} : un dé équilibré s’écarte autant dans ${percent(chance)} des cas.`,
    `${lead}: a fair die strays this far ${percent(chance)} of the time.`,
  );
}
