// A group of fields, one for each property of an object's schema.

import { h } from "../kit/dom.js";
import { equal } from "../../src/kit/json";
import { labelOf } from "../../src/model/catalogue";

/** Without its reference or its null. @param {Json} schema @param {FormContext} context @returns {Json} */
export function plain(schema, context) {
  const { $ref, anyOf, ...rest } = schema;
  if ($ref) return plain({ ...context.definitions[$ref.split("/").at(-1)], ...rest }, context);
  const kinds = anyOf?.filter((/** @type {Json} */ kind) => kind.type !== "null") ?? [];
  return kinds.length === 1 ? plain({ ...kinds[0], ...rest }, context) : schema;
}

/** @param {string} label @param {Field} field @returns {Field} */
export function titled(label, field) {
  return { ...field, node: h("fieldset.wide", {}, h("legend", {}, label), field.node) };
}

/** Who acts comes first, then what is required; long texts and switches come last. @param {Slot} slot */
function rank({ name, schema, required }) {
  if (name === "character" && required) return 0;
  return required ? 1 : schema.type === "boolean" ? 4 : name === "notes" ? 3 : 2;
}

/** @param {Json} schema @param {Json} value @param {FormContext} context @returns {Field} */
export function objectField(schema, value, context) {
  /** @type {Slot[]} */
  const slots = Object.entries(schema.properties).map(([name, described]) => {
    const inner = plain(described, context);
    const [label, required] = [inner.label ?? labelOf(name, context.game), schema.required?.includes(name)];
    return { name, label, schema: inner, value: value[name] ?? inner.default ?? undefined, required };
  });
  const fields = new Map(
    slots.sort((a, b) => rank(a) - rank(b)).map((slot) => [slot.name, context.fieldFor(slot, context)]),
  );

  function read() {
    const given = slots.map((slot) => ({ slot, found: fields.get(slot.name)?.read() }));
    // A default stays unsaid: a GM's request leaves to the player only the choices that it does not name.
    const said = given.filter(
      ({ slot, found }) => found !== undefined && (!context.type || !equal(found, slot.schema.default)),
    );
    return Object.fromEntries(said.map(({ slot, found }) => [slot.name, found]));
  }

  return {
    node: h(
      "div.fields",
      {},
      [...fields.values()].map((field) => field.node),
    ),
    read,
    slots,
    child: (name) => fields.get(name),
    refresh(outer) {
      for (const field of fields.values()) field.refresh?.({ ...context.fixed, ...outer, ...read() });
    },
  };
}
