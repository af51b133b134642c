// The numbers of a game that a table may change, each beside the book's value.

import { button, h, uniqueId } from "../kit/dom.js";
import { t } from "../../src/kit/language";
import { labelOf } from "../../src/model/catalogue";
import { numberField } from "./inputs.js";

/** @param {Game} game @param {string} name */
export const isHouseRule = (game, name) => Boolean(game.options.properties[name]["x-house-rule"]);

/** One game's house rules. @param {Game} game @param {Json} options */
export function houseRules(game, options) {
  const names = Object.keys(game.options.properties ?? {}).filter((name) => isHouseRule(game, name));
  const rules = new Map(names.map((name) => [name, rule(game, name, options[name])]));
  const all = [...rules.values()];
  return {
    node: h(
      "div.house-rules",
      {},
      all.map(({ node }) => node),
    ),
    count: all.length,
    read: () => Object.fromEntries([...rules].map(([name, { read }]) => [name, read()])),
    child: (/** @type {string} */ name) => rules.get(name),
    changed: () => all.filter(({ isChanged }) => isChanged()),
  };
}

/** @param {Game} game @param {string} name @param {number | undefined} value */
function rule(game, name, value) {
  const schema = game.options.properties[name];
  const [book, label] = [schema.default, labelOf(name, game)];
  const field = numberField({ name, label, schema, value: value ?? book, required: false });
  const input = /** @type {HTMLInputElement} */ (field.node.querySelector("input"));
  // A blank would be left out of the change, and the former house rule would silently stay.
  const read = () => field.read() ?? book;
  const isChanged = () => read() !== book;

  function reset() {
    input.value = String(book);
    input.dispatchEvent(new Event("input", { bubbles: true }));
  }

  const printed = h("span", { id: uniqueId() }, t(`Livre : ${book}`, `Book: ${book}`));
  const back = button(t("Rétablir", "Reset"), () => (reset(), input.focus()), "quiet", {
    "aria-label": t(`Rétablir : ${label}`, `Reset: ${label}`),
  });
  const changed = h("span.changed", {}, h("b", {}, t("Modifié", "Changed")), back);

  function mark() {
    changed.hidden = !field.node.classList.toggle("departs", isChanged());
  }

  input.placeholder = String(book);
  input.setAttribute("aria-describedby", printed.id);
  field.node.append(h("div.book", {}, printed, changed));
  field.node.addEventListener("input", mark);
  mark();
  return { node: field.node, read, isChanged, reset };
}

/**
 * Folds the house rules of several games away, under a title that counts the changed ones.
 * @param {(ReturnType<typeof houseRules> & { group: HTMLElement })[]} games A hidden `group` is not played.
 */
export function folded(games) {
  const played = () => games.filter(({ group }) => !group.hidden);
  const changed = () => played().flatMap((game) => game.changed());
  const tally = h("span");
  const resetAll = button(
    t("Tout rétablir comme dans le livre", "Reset all to the book"),
    () => (changed().forEach(({ reset }) => reset()), summary.focus()),
    "quiet.house-reset",
  );
  const summary = h("summary", {}, t("Règles maison", "House rules"), tally);
  const about = t(
    "Un changement vaut pour la suite de la partie : les jets déjà faits gardent leur résultat.",
    "A change applies from then on: the rolls already made keep their outcome.",
  );
  const node = h(
    "details",
    { oninput: refresh },
    summary,
    h("p.muted", {}, about),
    resetAll,
    games.map(({ group }) => group),
  );

  function refresh() {
    const { length } = changed();
    node.hidden = !played().length;
    // Hiding it would move the steppers from under the finger at the first tap.
    resetAll.disabled = !length;
    tally.textContent = length ? t(` (${length} modifiée${length > 1 ? "s" : ""})`, ` (${length} changed)`) : "";
  }

  return { node, refresh };
}
