// Making a character, step by step as its game describes, with budgets that count down. The draft outlives a reload.

/** @typedef {{ name?: string, sheet: Json, seat: Json, copies?: number, step: number, lists?: Json }} Draft */
/** @typedef {Pick<Draft, "name" | "sheet"> & Partial<Pick<Draft, "seat" | "lists">>} Model */

import { openForm, withoutPath } from "../forms/form.js";
import { textField } from "../forms/inputs.js";
import { choiceOf } from "../forms/pickers.js";
import { schemaField } from "../forms/schema.js";
import { fitForCreation, sheetField } from "../forms/sheet.js";
import { button, fill, h } from "../kit/dom.js";
import { isMap, merge } from "../../src/kit/json";
import { capitalised, fold, say, t, typeset } from "../../src/kit/language";
import { morph } from "../kit/morph.js";
import { device } from "../../src/kit/storage";
import { Problem } from "../../src/link/http";
import { send } from "../../src/link/outbox";
import { commandOf, gameOf, labelOf } from "../../src/model/catalogue";
import { isGm, shown, table } from "../model/table.js";
import { audience, notices, previewing } from "./previewing.js";

const SEAT = ["owner", "hidden", "offered", "offstage", "alias"];
const MOST_COPIES = 20;

/** Only what the rules require, so that a name is enough. @param {Game} game */
function startOf({ creation, sheet, pregens }) {
  const borrowed = (sheet.required ?? []).map((/** @type {string} */ name) => [name, pregens[0]?.sheet[name]]);
  return { ...Object.fromEntries(borrowed), ...creation.start };
}

/** A gauge that is left blank starts full, which a 0 would prevent. @param {Json} schema */
function withoutZeroes(schema) {
  const zeroes = Object.keys(schema.properties).filter((name) => schema.properties[name].default === 0);
  return merge(schema, { properties: Object.fromEntries(zeroes.map((name) => [name, { default: null }])) });
}

/** @param {any} row */
const filled = (row) => (isMap(row) ? row.name : row);

/** The server numbers the rows that were sent, and the form has blank ones too. @param {Problem} problem @param {Json} sheet */
function onItsRow(problem, sheet) {
  const [root, list, sent, ...rest] = problem.field.split(".");
  if (root !== "sheet" || !Array.isArray(sheet[list]) || !sent) return problem;
  const row = [...sheet[list].keys()].filter((rank) => filled(sheet[list][rank]))[Number(sent)];
  return new Problem({ ...problem, detail: withoutPath(problem), field: [root, list, row, ...rest].join(".") });
}

/** @param {Json} sheet */
function withoutBlankRows(sheet) {
  return Object.fromEntries(
    Object.entries(sheet).map(([name, rows]) => [name, Array.isArray(rows) ? rows.filter(filled) : rows]),
  );
}

/** "Gobelin 4" follows "Gobelin 3". @param {string} name @param {number} count @param {string[]} taken */
function numbered(name, count, taken) {
  const stem = name.replace(/ \d+$/, "");
  const kin = taken.filter((other) => fold(other.replace(/ \d+$/, "")) === fold(stem));
  const last = Math.max(0, ...kin.map((other) => Number(other.match(/ (\d+)$/)?.[1] ?? 1)));
  return Array.from({ length: count }, (_, index) => `${stem} ${last + index + 1}`);
}

/**
 * A name that players will get follows only those that they have, or its number would count the secret ones.
 * @param {string} name @param {Json} seat @param {number} count
 */
function namesOfCopies(name, { alias, offstage }, count) {
  if (count === 1) return [{ name, alias }];
  const all = Object.values(table.live.characters);
  const known = all
    .filter((each) => offstage || !each.offstage)
    .map((each) => (each.hidden && each.alias) || each.name);
  const aliases = alias ? numbered(alias, count, known) : [];
  const names = numbered(name, count, alias || offstage ? all.map((each) => each.name) : known);
  return names.map((name, rank) => ({ name, alias: aliases[rank] }));
}

/** @param {Game} game @param {Draft} draft @returns {Order} */
function orderOf(game, { name, sheet: written, seat, copies = 1, lists }) {
  const sheet = withoutBlankRows(written);
  if (!name || (copies === 1 && !lists))
    return { type: "character.create", args: { name, system: game.key, sheet, ...seat } };
  const characters = namesOfCopies(name, seat, copies).map((names) => ({ ...names, sheet, ...lists }));
  return { type: "character.import", args: { system: game.key, characters, ...seat, alias: undefined } };
}

/** The copy starts as secret as the original, and has its extras and saved rolls. @param {string} id */
export function openDuplicate(id) {
  const { name, system, sheet = {}, hidden, offstage, alias, extras, saved_rolls: rolls } = shown().characters[id];
  const lists = (extras || rolls) && { extras, saved_rolls: rolls?.map(({ name, notation }) => ({ name, notation })) };
  openCreation(gameOf(system), { name, sheet, seat: { hidden, offstage, alias: hidden ? alias : undefined }, lists });
}

/** @param {Game} printed @param {Model} [model] A sheet to start from, which is shown whole. */
export function openCreation(printed, model) {
  const game = { ...printed, creation: table.live.campaign.creation?.[printed.key] ?? printed.creation };
  const shelf = model ? "" : `draft.${table.me}.${game.key}`;
  const steps = model || !game.creation.steps.length ? [undefined] : game.creation.steps;
  /** @type {Draft} */
  const draft = device.get(shelf) ?? { sheet: startOf(game), seat: {}, step: 0, ...model };
  draft.sheet = fitForCreation(game, draft.sheet);
  const [page, summary] = [h("div.rows"), h("div.ahead", { "aria-live": "polite" })];
  /** @type {Record<string, ReturnType<typeof sheetField> | undefined>} */
  const fields = {};
  let [keep, standing] = [() => {}, /** @type {Json | undefined} */ (undefined)];

  const alone = () => orderOf(game, { ...draft, name: draft.name ?? "…", copies: 1, lists: undefined });
  /** @type {Problem | undefined} Why the draft is refused. Nothing is counted until it is put right. */
  let fault;
  const preview = previewing(alone, (found, problem) => {
    if (problem && (problem.inconclusive || problem.status === 429)) return;
    if (fault) opened.clear();
    [standing, fault] = [found, problem && onItsRow(problem, draft.sheet)];
    if (fault && stepOf(fault) === draft.step && !page.querySelector(".fault:not([hidden])")) opened.point(fault);
    summarise();
  });

  /** Where it can be put right: this step, if that will do. @param {Problem} problem */
  function stepOf(problem) {
    const [root, field] = problem.field.split(".");
    if (root !== "sheet") return root ? 0 : draft.step;
    const rank = steps.findIndex((step) => step?.fields.includes(field));
    return rank < 0 || fields.sheet?.child?.(field) ? draft.step : rank;
  }

  /** A fault that was left on another step. @param {Problem} problem */
  function wayBackTo(problem) {
    const [rank, [root, field = root]] = [stepOf(problem), problem.field.split(".")];
    const [label, told] = [labelOf(field, game), withoutPath(problem)];
    return h(
      "div.notice.group",
      { "data-key": "fault" },
      h("p", {}, typeset(t(`${label} : ${told}`, `${label}: ${told}`))),
      button(t(`Corriger à l’étape ${rank + 1}`, `Correct it in step ${rank + 1}`), () => go(rank)),
    );
  }

  function summarise() {
    const [made] = Object.values(standing?.patch?.characters ?? {});
    if (made?.sheet) fields.sheet?.follow?.(made.sheet);
    const isLast = draft.step === steps.length - 1;
    const budgets = standing?.budgets?.filter((/** @type {Json} */ { step }) => !model && step === draft.step) ?? [];
    const warnings = isLast ? (standing?.result.warnings ?? []) : [];
    morph(
      summary,
      fault && stepOf(fault) !== draft.step && wayBackTo(fault),
      budgets.length > 0 && h("ul.budgets", {}, budgets.map(budgetView)),
      warnings.map((/** @type {string} */ text) => h("p.notice", {}, typeset(text))),
      notices(standing),
      audience(alone(), standing),
    );
  }

  /** @param {number} rank */
  function show(rank) {
    draft.step = Math.min(Math.max(rank, 0), steps.length - 1);
    const step = steps[draft.step];
    const asked = (/** @type {string} */ name) => !step?.fields.length || step.fields.includes(name);
    const elsewhere = Object.fromEntries(Object.entries(draft.sheet).filter(([name]) => !asked(name)));
    const sheet = sheetField(withoutZeroes(game.sheet), draft.sheet, { game, only: asked, fixed: elsewhere });
    const identity = draft.step === 0 ? identityFields(draft) : undefined;
    Object.assign(fields, { sheet, name: identity?.name, "": identity?.seat });
    keep = () => {
      Object.assign(draft, { sheet: { ...elsewhere, ...sheet.read() } }, identity?.read());
      if (shelf) device.set(shelf, draft);
    };
    const heading = step && steps.length > 1 && h("h3", { tabindex: -1 }, say(step.title));
    fill(
      page,
      steps.length > 1 && trail(game, draft.step, go),
      heading,
      step && h("p.muted", {}, typeset(say(step.advice))),
      identity?.node,
      sheet.node,
    );
    const [next, create, back] = opened.controls;
    next.hidden = next.disabled = draft.step === steps.length - 1;
    back.hidden = draft.step === 0;
    create.classList.toggle("primary", next.hidden);
    if (next.hidden) next.before(create);
    else next.after(create);
    summarise();
    return heading;
  }

  /** @param {number} rank */
  async function go(rank) {
    if (page.querySelector(".fault:not([hidden])")) return;
    const heading = show(rank);
    keep();
    if (fault) preview.refresh();
    if (heading) heading.focus();
    opened.dialog.scrollTo(0, 0);
  }

  async function create() {
    try {
      await send(orderOf(game, draft));
    } catch (problem) {
      if (!(problem instanceof Problem)) throw problem;
      fault = onItsRow(problem, draft.sheet);
      if (stepOf(fault) !== draft.step) show(stepOf(fault));
      throw fault;
    }
    device.set(shelf, undefined);
  }

  const startAgain = () => (device.set(shelf, undefined), opened.dialog.close(), openCreation(printed));
  const opened = openForm(say(commandOf("character.create").caption), {
    content: page,
    fields,
    summary,
    links: device.get(shelf) && button(t("Repartir de zéro", "Start again"), startAgain, "quiet"),
    buttons: [
      { label: t("Suivant", "Next"), run: () => go(draft.step + 1), staysOpen: true },
      { label: t("Créer", "Create"), run: create },
      { label: t("Retour", "Back"), run: () => go(draft.step - 1), staysOpen: true, look: "back" },
    ],
  });
  show(draft.step);
  if (!draft.name) page.querySelector("input")?.focus();
  opened.node.addEventListener("input", () => (keep(), preview.refresh()));
  opened.dialog.addEventListener("close", preview.stop);
}

/** Its name and, for a GM, how many of it and who knows of it. @param {Draft} draft */
function identityFields(draft) {
  const label = t("Nom du personnage", "Character’s name");
  const name = textField({ name: "name", label, schema: {}, value: draft.name, required: true });
  const counts = Array.from({ length: MOST_COPIES }, (_, index) => ({ value: index + 1, label: String(index + 1) }));
  const copies = choiceOf(t("Combien", "How many"), counts, draft.copies);
  const seat = schemaField(commandOf("character.create").args, draft.seat, {
    only: (arg) => isGm() && SEAT.includes(arg),
  });
  return {
    name,
    seat,
    node: [h("div.identity", {}, name.node, isGm() && copies.node), seat.node],
    read: () => ({ name: name.read(), copies: copies.read(), seat: seat.read() }),
  };
}

/** @param {Game} game @param {number} current @param {(rank: number) => unknown} go */
function trail(game, current, go) {
  const marks = game.creation.steps.map(({ title }, rank) =>
    h(
      "button.step",
      {
        type: "button",
        "aria-label": `${rank + 1}. ${say(title)}`,
        "aria-current": rank === current && "step",
        onclick: () => go(rank),
      },
      rank + 1,
    ),
  );
  return h("div.trail", { role: "group", "aria-label": t("Étapes", "Steps") }, marks);
}

/** @param {Json} budget */
function budgetView({ label, left, allowed }) {
  const told =
    left < 0
      ? t(`${-left} de trop`, `${-left} too many`)
      : t(`reste ${left} sur ${allowed}`, `${left} of ${allowed} left`);
  return h(`li.${left < 0 ? "over" : left ? "" : "spent"}`, {}, `${capitalised(label)} `, h("b", {}, told));
}
