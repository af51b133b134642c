// A form's controls from a JSON Schema, so that any command or sheet of any game has one.

import { detailsOnTheirWay } from "../../src/model/details";
import { askedWhen } from "./arguments.js";
import { optionsFor } from "./choices.js";
import { listField, mapField } from "./collections.js";
import { flagField, numberField, textField } from "./inputs.js";
import { objectField, plain, titled } from "./objects.js";
import { manyField, oneField } from "./pickers.js";

/**
 * The fields of an object's schema, but for those that `fixed` settles.
 * @param {Json} schema
 * @param {Json} value
 * @param {{ game?: Game, type?: string, fixed?: Json, only?: (name: string) => boolean } & Pick<FormContext, "options" | "isPast" | "shared">} about
 */
export function schemaField(schema, value, { game, type, fixed = {}, only = () => true, ...more }) {
  const wanted = Object.entries(schema.properties ?? {}).filter(
    ([name, described]) => fixed[name] === undefined && !described["x-unasked"] && only(name),
  );
  const context = { game, type, fixed, definitions: schema.$defs ?? {}, fieldFor, ...more };
  const required = [...(schema.required ?? []), ...Object.keys(argumentsOf(context))];
  const field = objectField({ ...schema, required, properties: Object.fromEntries(wanted) }, value, context);
  function refresh() {
    field.refresh?.({});
    // Its lists may be drawn from a sheet that has yet to come.
    detailsOnTheirWay()?.then((came) => came && field.node.dispatchEvent(new Event("input", { bubbles: true })));
  }
  field.node.addEventListener("input", refresh);
  refresh();
  return field;
}

/** @param {FormContext} context */
const argumentsOf = ({ game, type }) => (type && game?.screen.arguments) || {};

/** @param {Slot} slot @param {FormContext} context @returns {Field} */
function fieldFor(slot, context) {
  const [field, argument] = [fieldOfItsKind(slot, context), argumentsOf(context)[slot.name]];
  return argument ? askedWhen(field, slot, argument, context) : field;
}

/** @param {Slot} slot @param {FormContext} context @returns {Field} */
function fieldOfItsKind(slot, context) {
  const { schema } = slot;
  const isList = schema.type === "array";
  const source = optionsFor({ ...slot, schema: isList ? plain(schema.items, context) : schema }, context);
  if (source?.free) return textField(slot, source.list);
  if (source && !isList) return oneField(slot, source.list, source.current);
  if (source && !schema.minItems) return manyField(slot, source.list);
  if (isList) return listField(slot, context);
  if (schema.properties) return titled(slot.label, objectField(schema, slot.value ?? {}, context));
  if (schema.type === "object") return mapField(slot, context);
  if (schema.type === "boolean") return flagField(slot);
  return schema.type === "integer" ? numberField(slot) : textField(slot);
}
