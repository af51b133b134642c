// The editor's inputs. Each is drawn from the draft and writes to it, and shows the refusal that names it.

import { button, h } from "../kit/dom.js";
import { icon } from "../kit/icons.js";
import { t } from "../../src/kit/language";
import { copyOf, followNames } from "./draft.js";
import { keyOf } from "./mentions.js";
import { namesFor, suggestions } from "./suggestions.js";

/** @import { Draft } from "./draft.js" */
/** @import { Use } from "./suggestions.js" */
/** @typedef {{ kind: string, trail: Json[], owner: Json, field: string, message: string, isBlank: boolean }} Fault */
/**
 * What the editor shows, and how a control tells it of a change.
 * @typedef {object} Desk
 * @property {Draft} draft
 * @property {string} tab
 * @property {string} [open] The stat, gauge or test that is unfolded.
 * @property {string} [typing] The input that last had the focus.
 * @property {Fault} [fault]
 * @property {{ text: string, draft: Draft }} [takeBack]
 * @property {Json} tried What the GM has set in the trial: its terms, and each stat by its id.
 * @property {Json} [preview] The latest that the server accepted.
 * @property {(focus?: string) => void} redraw
 * @property {(focus?: string) => void} edited
 */

/** @param {Json} owner @param {string} field */
export const idOf = (owner, field) => `rule-${owner.id ?? "game"}-${field}`;

/** @param {Event} event */
const controlOf = (event) => /** @type {HTMLInputElement} */ (event.target);

/** A field that is merely blank so far is not yet a mistake. @param {Desk} desk @param {Json} owner @param {string} field */
export function faultAt({ fault }, owner, field) {
  const isHere = fault && fault.owner === owner && fault.field === field && !fault.isBlank;
  return isHere && h("p.error", { id: `${idOf(owner, field)}-fault`, "data-key": "fault" }, fault.message);
}

/** @param {Desk} desk @param {Json} owner @param {string} field @param {string} label @param {HTMLElement} control @param {string} look @param {Child} [more] */
function framed(desk, owner, field, label, control, look, more) {
  const fault = faultAt(desk, owner, field);
  control.id = idOf(owner, field);
  if (fault) {
    control.setAttribute("aria-invalid", "true");
    control.setAttribute("aria-describedby", fault.id);
  }
  // Beside the field rather than in it, so that they take the whole row.
  return [h(`div.field.${look}`, { "data-key": field }, h("label", { for: control.id }, label), control), more, fault];
}

/**
 * @param {Desk} desk @param {Json} owner @param {string} field @param {string} label
 * @param {{ look?: string, hint?: string, use?: Use }} [how] With `use`, it holds a formula.
 */
export function text(desk, owner, field, label, { look = "", hint, use } = {}) {
  const input = h("input", {
    value: owner[field] ?? "",
    placeholder: hint,
    autocomplete: "off",
    ...(use && { class: "formula", autocapitalize: "none", autocorrect: "off", spellcheck: "false" }),
    oninput: (/** @type {Event} */ event) => ((owner[field] = controlOf(event).value), desk.edited()),
    onchange: field === "name" && (() => (followNames(desk.draft), desk.redraw())),
  });
  const id = idOf(owner, field);
  const offered = use && desk.typing === id && suggestions(id, namesFor(desk.draft, use, owner));
  return framed(desk, owner, field, label, input, look, offered);
}

/** A name that is no longer defined stays in the list, beside its refusal. @param {Desk} desk @param {Json} owner @param {string} field @param {string} label @param {Option[]} options */
export function choice(desk, owner, field, label, options, value = owner[field] ?? "") {
  const found = options.find((option) => keyOf(option.value) === keyOf(value));
  const select = h(
    "select",
    { oninput: (/** @type {Event} */ event) => ((owner[field] = controlOf(event).value), desk.edited()) },
    (found ? options : [...options, { value, label: value || "—" }]).map((option) =>
      h("option", { value: option.value, selected: option.value === (found?.value ?? value) }, option.label),
    ),
  );
  return framed(desk, owner, field, label, select, "");
}

/** @param {Desk} desk @param {Json} owner @param {string} field @param {string} label */
export function flag(desk, owner, field, label) {
  const oninput = () => ((owner[field] = !owner[field]), desk.edited());
  return h(
    "label.flag",
    { "data-key": field },
    h("input", { type: "checkbox", checked: owner[field], oninput }),
    label,
  );
}

/** @param {Json[]} list @returns {Option[]} */
export const named = (list) => list.filter((each) => each.known).map(({ known }) => ({ value: known, label: known }));

/** @param {string} label @param {() => void} add */
export const addButton = (label, add) => button([icon("plus"), label], add, "quiet", { "data-key": label });

/** @param {Desk} desk @param {Json[]} list @param {Json} owner @param {string} name */
export function removeButton(desk, list, owner, name) {
  function remove() {
    const draft = copyOf(desk.draft);
    list.splice(list.indexOf(owner), 1);
    desk.takeBack = { text: t(`Retiré : ${name}.`, `Removed: ${name}.`), draft };
    desk.edited("rule-take-back");
  }
  const label = t(`Retirer : ${name}`, `Remove: ${name}`);
  return button(icon("bin"), remove, "round", { "aria-label": label, title: label });
}

/** Up, down and away. @param {Desk} desk @param {Json[]} list @param {Json} owner @param {string} name @param {number} [end] What lies from there on stays in place. */
export function arranging(desk, list, owner, name, end = list.length) {
  const rank = list.indexOf(owner);
  /** @param {"up" | "down"} way @param {number} to @param {string} label */
  function mover(way, to, label) {
    const [id, isStuck] = [idOf(owner, way), to < 0 || to >= end];
    const move = () => isStuck || (list.splice(to, 0, ...list.splice(rank, 1)), desk.edited(id));
    return button(icon(way), move, "round", { id, "aria-label": label, title: label, "aria-disabled": isStuck });
  }
  return h(
    "div.arranging",
    {},
    mover("up", rank - 1, t(`Monter : ${name}`, `Move up: ${name}`)),
    mover("down", rank + 1, t(`Descendre : ${name}`, `Move down: ${name}`)),
    removeButton(desk, list, owner, name),
  );
}

/** Redrawing sets attributes, which a control ignores once it has been used. @param {HTMLElement} root */
export function showDrawnValues(root) {
  for (const input of root.querySelectorAll("input")) {
    if (input.type === "checkbox") input.checked = input.defaultChecked;
    else if (input.type === "text" && input.value !== input.defaultValue) input.value = input.defaultValue;
  }
  for (const option of root.querySelectorAll("option")) if (option.defaultSelected) option.selected = true;
}
