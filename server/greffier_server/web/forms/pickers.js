// Fields that are chosen from a list, which may depend on the other fields. With nothing to offer they hide.

import { h } from "../kit/dom.js";
import { equal } from "../kit/json.js";
import { morph } from "../kit/morph.js";
import { matches } from "../screen/scope.js";
import { labelled } from "./inputs.js";

const LONG_LABEL = 16;

/** @param {Slot} slot @param {(siblings: Json) => Option[]} list @returns {Field} */
export function oneField({ label, schema, value, required }, list) {
  const select = h("select", { oninput: () => (wanted = read()) });
  const node = labelled(label, select);
  const mayBeBlank = !required && (schema.default ?? null) === null;
  const read = () => options?.[select.selectedIndex]?.value;
  let wanted = value;
  /** @type {Option[] | undefined} */
  let options;

  /** @param {Json} siblings */
  function refresh(siblings) {
    const offered = list(siblings);
    const fresh = mayBeBlank ? [{ value: undefined, label: "—" }, ...offered] : offered;
    if (equal(fresh, options)) return;
    options = fresh;
    morph(
      select,
      options.map((option) => h("option", {}, option.label)),
    );
    select.selectedIndex = Math.max(
      options.findIndex((option) => matches(option.value, wanted)),
      0,
    );
    node.hidden = !required && !offered.length;
    node.classList.toggle(
      "wide",
      offered.some((option) => option.label.length > LONG_LABEL),
    );
  }

  return { node, read, refresh };
}

/** A choice that no schema describes. @param {string} label @param {Option[]} options @param {any} [value] */
export function choiceOf(label, options, value) {
  const field = oneField({ name: "", label, schema: {}, value, required: true }, () => options);
  field.refresh?.({});
  return field;
}

/** @param {Pick<Slot, "label" | "value">} slot @param {(siblings: Json) => Option[]} list @returns {Field} */
export function manyField({ label, value = [] }, list) {
  const chips = h("div.inline");
  const node = h("fieldset.field.wide", {}, h("legend", {}, label), chips);
  const ticked = new Set(value);
  /** @type {Option[]} */
  let options = [];

  /** @param {Option} option */
  function chip({ value, label }) {
    const oninput = () => ticked.delete(value) || ticked.add(value);
    return h(
      "label.chip",
      { "data-key": value },
      h("input", { type: "checkbox", checked: ticked.has(value), oninput }),
      label,
    );
  }

  return {
    node,
    read: () => [...ticked].filter((value) => options.some((option) => option.value === value)),
    refresh(siblings) {
      options = list(siblings);
      morph(chips, options.map(chip));
      node.hidden = !options.length;
    },
  };
}
