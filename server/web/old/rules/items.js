// The lists of stats, gauges and tests. One item at a time is unfolded.

import { h } from "../kit/dom.js";
import { icon } from "../kit/icons.js";
import { t } from "../../src/kit/language";
import { addButton, arranging, faultAt, flag, idOf, text } from "./controls.js";
import { blankTest, definitionOf, item } from "./draft.js";
import { aboutGauge, aboutStat } from "./figures.js";
import { testFields } from "./test.js";

/** @import { Desk } from "./controls.js" */
/** @typedef {"stats" | "gauges" | "tests"} Kind */

export const KINDS = {
  stats: {
    title: t("Caractéristiques", "Stats"),
    advice: t(
      "Les nombres inscrits sur chaque fiche : attributs, compétences, valeurs calculées.",
      "The numbers on every sheet: attributes, skills, worked-out values.",
    ),
    add: t("Ajouter une caractéristique", "Add a stat"),
    /** A new stat is mostly like the one before it. @param {Json[]} list */
    fresh(list) {
      const { min, max, default: usual } = list.filter((stat) => !stat.isWorkedOut).at(-1) ?? {};
      return { min, max, default: usual };
    },
    about: aboutStat,
    fields: statFields,
  },
  gauges: {
    title: t("Jauges", "Gauges"),
    advice: t(
      "Ce qui monte et descend en jeu : points de vie, santé mentale, munitions.",
      "What rises and falls in play: hit points, sanity, ammunition.",
    ),
    add: t("Ajouter une jauge", "Add a gauge"),
    fresh: () => ({}),
    about: aboutGauge,
    fields: gaugeFields,
  },
  tests: {
    title: t("Jets", "Tests"),
    advice: t(
      "Les dés que l’on lance, la façon de les lire et ce qu’il en coûte.",
      "The dice that are rolled, how they are read and what they cost.",
    ),
    add: t("Ajouter un jet", "Add a test"),
    fresh: (/** @type {Json[]} */ list) => ({ ...blankTest(), roll: list.at(-1)?.roll }),
    about: (/** @type {DefinedTest} */ { roll, outcomes }) =>
      [roll, outcomes.map(({ name }) => name).join(", ")].filter(Boolean).join(" · "),
    fields: testFields,
  },
};

/** @param {Json} each */
export const nameOfItem = (each) => each.name?.trim() || t("Sans nom", "Unnamed");

/** @param {Desk} desk @param {Kind} kind */
export function itemList(desk, kind) {
  const [list, { advice, add, fresh, about }] = [desk.draft[kind], KINDS[kind]];
  const defined = /** @type {any[]} */ (definitionOf(desk.draft)[kind]);
  function addOne() {
    const made = item(fresh(list));
    list.push(made);
    desk.open = made.id;
    desk.edited(idOf(made, "name"));
  }
  return h(
    "div.items",
    { "data-key": kind },
    h("p.muted", {}, advice),
    list.map((each, rank) => itemView(desk, kind, each, about(defined[rank]))),
    faultAt(desk, desk.draft, kind),
    addButton(add, addOne),
  );
}

/** @param {Desk} desk @param {Kind} kind @param {Json} each @param {string} about */
function itemView(desk, kind, each, about) {
  const [isOpen, isAtFault, id] = [desk.open === each.id, desk.fault?.trail[0] === each, idOf(each, "head")];
  const onclick = () => ((desk.open = isOpen ? undefined : each.id), desk.redraw(id));
  const head = h(
    "button.item-head",
    { type: "button", id, "aria-expanded": String(isOpen), onclick },
    icon("fold"),
    h("span", {}, h("b", {}, nameOfItem(each)), " ", !isOpen && h("small", {}, about)),
  );
  return h(
    `div.item.${isOpen ? "open" : ""}.${isAtFault && !isOpen ? "faulty" : ""}`,
    { "data-key": each.id },
    h("div.row", {}, head, isOpen && arranging(desk, desk.draft[kind], each, nameOfItem(each))),
    isOpen && h("div.item-body", {}, KINDS[kind].fields(desk, each), faultAt(desk, each, "")),
  );
}

/** @param {Desk} desk @param {Json} stat @returns {Child} */
function statFields(desk, stat) {
  const formula = {
    look: "wide",
    use: /** @type {const} */ ("sheet"),
    hint: t("ex. @force / 2", "e.g. @strength / 2"),
  };
  return h(
    "div.fields.thirds",
    {},
    text(desk, stat, "name", t("Nom", "Name"), { look: "wide" }),
    h("div.wide", {}, flag(desk, stat, "isWorkedOut", t("Se calcule par une formule", "Worked out by a formula"))),
    stat.isWorkedOut && text(desk, stat, "formula", t("Formule", "Formula"), formula),
    text(desk, stat, "min", "Minimum", { hint: t("aucun", "none") }),
    text(desk, stat, "max", "Maximum", { hint: t("aucun", "none") }),
    !stat.isWorkedOut && text(desk, stat, "default", t("Par défaut", "Default")),
  );
}

/** @param {Desk} desk @param {Json} gauge @returns {Child} */
function gaugeFields(desk, gauge) {
  const hint = t("ex. 10, ou @force / 5", "e.g. 10, or @strength / 5");
  return h(
    "div.fields.halves",
    {},
    text(desk, gauge, "name", t("Nom", "Name"), { look: "wide" }),
    text(desk, gauge, "max", "Maximum", { look: "wide", use: "sheet", hint }),
    text(desk, gauge, "min", "Minimum", { use: "sheet", hint: "0" }),
    text(desk, gauge, "start", t("Au départ", "At the start"), { use: "sheet", hint: t("pleine", "full") }),
  );
}
