// Fields that are typed in. The server judges their values, so that every message is in the reader's language.

import { h, uniqueId } from "../kit/dom.js";
import { t } from "../../src/kit/language";
import { morph } from "../kit/morph.js";

const LONG_TEXT = 1000;

/** @param {string} label @param {HTMLElement} control @param {Child} [shown] @param {string} [look] */
export function labelled(label, control, shown = control, look = "") {
  control.id = uniqueId();
  return h(`div.field.${look}`, {}, h("label", { for: control.id }, label), shown);
}

/** What is not a whole number goes as it was typed, to be refused by name. @param {string} text */
export function asNumber(text) {
  const tidy = text.trim().replace(/^[−–-]\s*/, "-");
  return /^[+-]?\d{1,15}$/.test(tidy) ? Number(tidy) : tidy || undefined;
}

/** @param {Slot} slot @param {(siblings: Json) => Option[]} [suggest] @returns {Field} */
export function textField({ label, schema, value = "", required }, suggest) {
  const suggestions = suggest && h("datalist", { id: uniqueId() });
  const input =
    schema.maxLength > LONG_TEXT
      ? h("textarea", { rows: 3 }, value)
      : h("input", { type: schema.format ?? "text", value, autocomplete: "off", list: suggestions?.id });
  if (required) input.setAttribute("aria-required", "true");
  if (schema.examples) input.placeholder = schema.examples[0];
  const mayBeNumber = Boolean(schema.anyOf);
  return {
    node: labelled(label, input, [input, suggestions], mayBeNumber ? "" : "wide"),
    read: () => (mayBeNumber ? asNumber(input.value) : input.value.trim() || undefined),
    refresh: (siblings) =>
      suggestions &&
      morph(
        suggestions,
        suggest(siblings).map(({ value }) => h("option", { value })),
      ),
  };
}

/** A field that no schema describes. @param {string} label @param {string} [value] @param {Json} [schema] */
export const freeText = (label, value, schema = {}) => textField({ name: "", label, schema, value, required: false });

/** @param {Slot} slot @returns {Field} */
export function numberField({ label, schema, value, required }) {
  const { minimum = -Infinity, maximum = Infinity } = schema;
  // A phone's number pad has no minus sign.
  const input = h("input", { value, inputmode: minimum < 0 ? "text" : "numeric", autocomplete: "off" });
  if (required) input.setAttribute("aria-required", "true");

  /** @param {number} by */
  function step(by) {
    input.value = String(Math.min(Math.max((Number(asNumber(input.value)) || 0) + by, minimum), maximum));
    input.dispatchEvent(new Event("input", { bubbles: true }));
  }

  /** @param {string} sign @param {number} by @param {string} name */
  const stepper = (sign, by, name) =>
    h("button.step", { type: "button", tabindex: -1, "aria-label": name, onclick: () => step(by) }, sign);
  input.onkeydown = ({ key }) => void (key === "ArrowUp" ? step(1) : key === "ArrowDown" && step(-1));
  const shown = h("div.stepper", {}, stepper("−", -1, t("Moins", "Less")), input, stepper("+", 1, t("Plus", "More")));
  return { node: labelled(label, input, shown), read: () => asNumber(input.value) };
}

/** @param {Pick<Slot, "label" | "value">} slot @returns {Field} */
export function flagField({ label, value }) {
  const input = h("input", { type: "checkbox", checked: Boolean(value) });
  return { node: h("div.field.wide", {}, h("label.flag", {}, input, label)), read: () => input.checked };
}
