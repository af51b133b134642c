// The draft at work: a sample sheet, and the odds of the test being written. The server works out both.

import { asNumber } from "../forms/inputs.js";
import { h } from "../kit/dom.js";
import { dig } from "../../src/kit/json";
import { percent, t } from "../../src/kit/language";
import { choice, named, text } from "./controls.js";
import { definitionOf } from "./draft.js";
import { workedOut } from "./figures.js";

/** @import { Desk } from "./controls.js" */

/** For a test that sets none of its own. */
const USUAL_DIFFICULTY = "10";

/** @param {Desk} desk @returns {Json | undefined} */
const triedTest = ({ draft, open, tried }) =>
  [open, tried.test].map((id) => draft.tests.find((test) => test.id === id)).find(Boolean) ?? draft.tests[0];

/** @param {Desk} desk @param {Json} test @returns {Json | undefined} */
function triedStat({ draft, tried }, test) {
  const all = [...draft.stats, ...draft.gauges];
  return [tried.stat, test.stat].map((name) => all.find(({ known }) => name && known === name)).find(Boolean) ?? all[0];
}

/** @param {Desk} desk */
const writtenStats = ({ draft }) => draft.stats.filter((stat) => !stat.isWorkedOut && stat.name?.trim());

/** The `trial` of a preview. Every term is given, and the server takes those that the test uses. @param {Desk} desk */
export function trialOf(desk) {
  const [{ tried }, test] = [desk, triedTest(desk)];
  const stats = writtenStats(desk).map(({ id, name }) => [name.trim(), wholeNumber(tried[id])]);
  const terms = test && {
    test: test.name?.trim(),
    stat: triedStat(desk, test)?.name?.trim(),
    modifier: wholeNumber(tried.modifier),
    difficulty: wholeNumber(tried.difficulty) ?? wholeNumber(test.difficulty) ?? Number(USUAL_DIFFICULTY),
  };
  return { sheet: { stats: Object.fromEntries(stats) }, terms };
}

/** A lone minus sign is a number on its way. @param {string} [typed] */
function wholeNumber(typed = "") {
  const number = asNumber(typed);
  return typeof number === "number" ? number : undefined;
}

/** What a preview holds for the editor, by the ids that outlast a change of name. @param {Desk} desk @param {Json} found @param {Json} forms */
export function readPreview(desk, found, forms) {
  const asks = desk.draft.tests.map(({ id, name }) => [id, dig(forms, ["by_test", name.trim(), "asks"])]);
  const test = triedTest(desk);
  /** @type {Json[]} */
  const outcomes = (found.odds && test?.outcomes) || [];
  const chances = outcomes.map(({ id, name }) => [id, dig(found.odds.outcomes, [name.trim()])]);
  return {
    rules: definitionOf(desk.draft),
    sample: found.result.sample,
    test: test?.id,
    odds: found.odds,
    asks: Object.fromEntries(asks),
    chances: Object.fromEntries(chances),
  };
}

/** @param {Desk} desk @param {Json} test @returns {string[]} */
export const askedBy = ({ preview }, test) => preview?.asks[test.id] ?? [];

/** @param {Desk} desk @param {Json} outcome @returns {number | undefined} */
export const chanceOf = ({ preview, fault }, outcome) => (fault ? undefined : preview?.chances[outcome.id]);

/** @param {Desk} desk */
export function trialView(desk) {
  const { preview, fault, tried } = desk;
  const test = triedTest(desk);
  const stats = writtenStats(desk).map(({ id, name }) =>
    text(desk, tried, id, name, { hint: String(dig(preview, ["sample", "stats", name.trim()]) ?? "") }),
  );
  const waiting = t(
    "L’essai reprendra dès que les règles seront complètes.",
    "The trial resumes once the rules are complete.",
  );
  if (!test && !desk.draft.stats.length && !desk.draft.gauges.length) return undefined;
  return h(
    "section.trial",
    { "aria-label": t("Essai", "Trial") },
    test && oddsView(desk, test),
    fault && (fault.kind === "trial" ? h("p.notice", {}, trouble(desk, fault.message)) : h("p.muted", {}, waiting)),
    h("h3", {}, t("Fiche d’essai", "Sample sheet")),
    stats.length > 0 &&
      h("p.muted", {}, t("Changez ses valeurs pour voir ce qui en découle.", "Change its values to see what follows.")),
    h("div.fields.sample", {}, stats),
    h("div.figures", {}, preview && workedOut(preview.rules, preview.sample)),
  );
}

/** With no stat to give it, the server only says that one is missing. @param {Desk} desk @param {string} message */
function trouble({ draft }, message) {
  const advice = t("Ajoutez une caractéristique pour essayer ce jet.", "Add a stat to try this test.");
  return draft.stats.length + draft.gauges.length ? message : `${message} ${advice}`;
}

/** @param {Desk} desk @param {Json} test */
function oddsView(desk, test) {
  const { draft, tried, preview, fault } = desk;
  const asks = askedBy(desk, test);
  const isKnown = !fault && preview?.test === test.id;
  /** @type {[string, number][]} */
  const chances = isKnown ? Object.entries(preview?.odds?.outcomes ?? {}) : [];
  /** @param {string} name */
  const rankOf = (name) => test.outcomes.findIndex((/** @type {Json} */ outcome) => outcome.name?.trim() === name);
  const rows = chances
    .sort(([a], [b]) => rankOf(a) - rankOf(b))
    .map(([name, chance]) =>
      h(
        `li.${test.outcomes[rankOf(name)]?.success ? "won" : ""}`,
        {},
        h("span", {}, name),
        " ",
        h("b", {}, percent(chance)),
        h("span.bar", { "--share": chance }),
      ),
    );
  const tests = draft.tests.map(({ id, name }) => ({ value: id, label: name || "…" }));
  const stats = named([...draft.stats, ...draft.gauges]);
  const isOpen = desk.open === test.id;
  return h(
    "div.rows",
    { "data-key": "odds" },
    h("h3", {}, t(`Chances : ${test.name || "…"}`, `Odds: ${test.name || "…"}`)),
    h(
      "div.fields.halves",
      {},
      !isOpen && tests.length > 1 && choice(desk, tried, "test", t("Jet essayé", "Test to try"), tests, test.id),
      asks.includes("stat") && choice(desk, tried, "stat", t("Avec", "With"), stats, triedStat(desk, test)?.known),
      asks.includes("modifier") && text(desk, tried, "modifier", t("Modificateur", "Modifier"), { hint: "0" }),
      asks.includes("difficulty") &&
        text(desk, tried, "difficulty", t("Difficulté", "Difficulty"), { hint: test.difficulty || USUAL_DIFFICULTY }),
    ),
    rows.length > 0 && h("ul.list.likelihoods", {}, rows),
    isKnown &&
      !rows.length &&
      h(
        "p.muted",
        {},
        t("Ce jet a trop de cas pour en calculer les chances.", "This test has too many cases to work out its odds."),
      ),
    asks.includes("opponent") &&
      h("p.muted", {}, t("L’adversaire a la même fiche.", "The opponent has the same sheet.")),
  );
}
