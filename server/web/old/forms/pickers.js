// Fields that are chosen from a list, which may depend on the other fields. With nothing to offer they hide.

import { h } from "../kit/dom.js";
import { equal } from "../../src/kit/json";
import { morph } from "../kit/morph.js";
import { matches } from "../screen/scope.js";
import { labelled } from "./inputs.js";
import { narrowing } from "./narrowing.js";

const LONG_LABEL = 16;

/**
 * @param {Slot} slot
 * @param {(siblings: Json) => Option[]} list
 * @param {(siblings: Json) => any[]} [current] What the table holds now, which it shows until something is chosen.
 * @returns {Field}
 */
export function oneField({ label, schema, value, required }, list, current) {
  const select = h("select", { oninput: () => (wanted = [read()]) });
  const search = narrowing(label, () => {
    [wanted, refused] = [[], []];
    refresh(latest);
    if (mayBeBlank && search.isSearching()) select.selectedIndex = Math.min(1, select.length - 1);
    wanted = [read()];
  });
  const node = labelled(label, select, [search.node, select]);
  const mayBeBlank = !required && (schema.default ?? null) === null;
  const read = () => options?.[select.selectedIndex]?.value;
  let wanted = current && value === (schema.default ?? undefined) ? undefined : [value];
  /** @type {Option[] | undefined} */
  let options;
  /** @type {any[][]} */
  let [offered, refused] = [[], []];
  /** @type {Json} */
  let latest = {};

  /** @param {Json} siblings */
  function refresh(siblings) {
    latest = siblings;
    const sought = wanted ?? [...(current?.(siblings) ?? []), value];
    const listed = search.narrow(list(siblings), (one) => sought.includes(one));
    const left = listed.filter((option) => !refused.includes(option.value));
    const fresh = mayBeBlank ? [{ value: undefined, label: "—" }, ...left] : left;
    offered = listed.map((option) => option.value);
    if (!equal(fresh, options))
      morph(
        select,
        fresh.map((option) => h("option", {}, option.label)),
      );
    options = fresh;
    const found = sought.map((one) => fresh.findIndex((option) => matches(option.value, one)));
    select.selectedIndex = found.find((index) => index >= 0) ?? 0;
    node.hidden = !required && !left.length && !search.isSearching();
    node.classList.toggle("wide", !search.node.hidden || listed.some((option) => option.label.length > LONG_LABEL));
  }

  function clear() {
    wanted = [];
    refresh(latest);
  }

  return { node, read, refresh, clear, offered: () => offered, refuse: (values) => (refused = values) };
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
  const search = narrowing(label, draw);
  const node = h("fieldset.field.wide", {}, h("legend", {}, label), search.node, chips);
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

  function draw() {
    morph(chips, search.narrow(options, (value) => ticked.has(value)).map(chip));
  }

  return {
    node,
    read: () => [...ticked].filter((value) => options.some((option) => option.value === value)),
    refresh(siblings) {
      options = list(siblings);
      draw();
      node.hidden = !options.length;
    },
  };
}
