// A test's fields: its dice, then its outcomes in order, each with its effects.

import { h } from "../kit/dom.js";
import { percent, t } from "../../src/kit/language";
import { addButton, arranging, choice, faultAt, flag, idOf, named, removeButton, text } from "./controls.js";
import { item } from "./draft.js";
import { askedBy, chanceOf } from "./trial.js";

/** @import { Desk } from "./controls.js" */

/** @param {Desk} desk @param {Json} test @returns {Child} */
export function testFields(desk, test) {
  const { stats, gauges } = desk.draft;
  const rollable = [
    { value: "", label: t("Choisie à chaque jet", "Chosen at each roll") },
    ...named([...stats, ...gauges]),
  ];
  const [takesStat, takesDifficulty] = ["stat", "difficulty"].map(
    (name) => test[name] || askedBy(desk, test).includes(name),
  );
  function addOutcome() {
    const made = item({ effects: [] });
    test.outcomes.splice(-1, 0, made);
    desk.edited(idOf(made, "name"));
  }
  const outcomes = test.outcomes.map((/** @type {Json} */ outcome) => outcomeView(desk, test, outcome));
  return [
    h(
      "div.fields.pair",
      {},
      text(desk, test, "name", t("Nom", "Name")),
      text(desk, test, "roll", t("Dés", "Dice"), {
        use: "roll",
        hint: t("ex. d100, ou 2d6 + @carac", "e.g. d100, or 2d6 + @stat"),
      }),
      takesStat && choice(desk, test, "stat", t("Caractéristique par défaut", "Default stat"), rollable),
      takesDifficulty &&
        text(desk, test, "difficulty", t("Difficulté par défaut", "Default difficulty"), {
          hint: t("fixée à chaque jet", "set at each roll"),
        }),
    ),
    h(
      "p.muted",
      {},
      h("b", {}, t("Issues. ", "Outcomes. ")),
      t("La première dont la condition est remplie l’emporte.", "The first whose condition holds wins."),
    ),
    outcomes.slice(0, -1),
    addButton(t("Ajouter une issue", "Add an outcome"), addOutcome),
    outcomes.at(-1),
    faultAt(desk, test, "outcomes"),
  ];
}

/** @param {Desk} desk @param {Json} test @param {Json} outcome */
function outcomeView(desk, test, outcome) {
  const { outcomes } = test;
  const [rank, chance] = [outcomes.indexOf(outcome), chanceOf(desk, outcome)];
  const isLast = rank === outcomes.length - 1;
  const title = !isLast
    ? t(`Issue ${rank + 1}`, `Outcome ${rank + 1}`)
    : rank
      ? t("Sinon", "Otherwise")
      : t("Toujours", "Always");
  const hint = t("ex. @total <= @carac", "e.g. @total <= @stat");
  function addEffect() {
    const made = item({ gauge: named(desk.draft.gauges).at(-1)?.value, on: "self" });
    outcome.effects.push(made);
    desk.edited(idOf(made, "change"));
  }
  return h(
    `div.outcome.${outcome.success ? "won" : ""}`,
    { "data-key": outcome.id, role: "group", "aria-label": title },
    h(
      "div.outcome-head",
      {},
      h("span.kicker", {}, title),
      chance !== undefined && h("b", {}, percent(chance)),
      !isLast && arranging(desk, outcomes, outcome, outcome.name?.trim() || title, outcomes.length - 1),
    ),
    h(
      "div.fields.pair",
      {},
      text(desk, outcome, "name", t("Nom de l’issue", "Outcome’s name")),
      !isLast && text(desk, outcome, "when", "Condition", { use: "when", hint }),
    ),
    outcome.effects.map((/** @type {Json} */ effect) => effectView(desk, outcome, effect)),
    h(
      "div.inline",
      {},
      flag(desk, outcome, "success", t("Réussite", "Success")),
      flag(desk, outcome, "critical", t("Critique", "Critical")),
      desk.draft.gauges.length > 0 && addButton(t("Effet sur une jauge", "Effect on a gauge"), addEffect),
    ),
    faultAt(desk, outcome, "effects"),
    faultAt(desk, outcome, ""),
  );
}

/** @param {Desk} desk @param {Json} outcome @param {Json} effect */
function effectView(desk, outcome, effect) {
  const bearers = [
    { value: "self", label: t("le personnage", "the character") },
    { value: "opponent", label: t("l’adversaire", "the opponent") },
  ];
  const name = t(`effet sur ${effect.gauge ?? "…"}`, `effect on ${effect.gauge ?? "…"}`);
  return h(
    "div.row.consequence",
    { "data-key": effect.id },
    h(
      "div.fields",
      {},
      choice(desk, effect, "gauge", t("Jauge", "Gauge"), named(desk.draft.gauges)),
      text(desk, effect, "change", t("Variation", "Change"), {
        use: "change",
        hint: t("ex. -1d6", "e.g. -1d6"),
      }),
      choice(desk, effect, "on", t("Sur", "On"), bearers),
    ),
    removeButton(desk, outcome.effects, effect, name),
  );
}
