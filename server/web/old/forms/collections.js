// Fields that hold several values: lists, and maps with fixed or free keys.

import { button, h } from "../kit/dom.js";
import { icon, iconButton } from "../kit/icons.js";
import { fold, t } from "../../src/kit/language";
import { labelOf } from "../../src/model/catalogue";
import { cast } from "../model/table.js";
import { objectField, plain, titled } from "./objects.js";

/** @param {Slot} slot @param {FormContext} context @returns {Field} */
export function listField({ name, label, schema, value = [] }, context) {
  const items = plain(schema.items, context);
  const { minItems = 0, maxItems = Infinity } = schema;
  const list = h("div.rows");
  /** @type {Field[]} */
  let rows = [];
  const notify = () => list.dispatchEvent(new Event("input", { bubbles: true }));

  /** @param {any} item */
  function add(item = suggestion()) {
    const field = items.properties
      ? objectField(items, item ?? {}, context)
      : context.fieldFor(
          { name, label: `${label} ${rows.length + 1}`, schema: items, value: item, required: true },
          context,
        );
    const remove = () => {
      rows = rows.filter((other) => other !== field);
      row.remove();
      notify();
    };
    const row = h(
      "div.row",
      {},
      field.node,
      minItems < maxItems && iconButton("close", t("Retirer", "Remove"), remove),
    );
    rows.push(field);
    list.append(row);
    return field;
  }

  /** A new line of a list of characters starts with one who is not in it yet. */
  function suggestion() {
    const isCharacter = items["x-refers-to"] === "character";
    if (!isCharacter && !items.properties?.character) return undefined;
    const taken = rows.map((row) => (row.refresh?.({}), isCharacter ? row.read() : row.read().character));
    const character = cast().find((id) => !taken.includes(id));
    return isCharacter ? character : { character };
  }

  function addAndFocus() {
    const { node } = add();
    notify();
    /** @type {HTMLElement | null} */ (node.querySelector("input, select"))?.focus();
  }

  for (const item of value) add(item);
  while (rows.length < minItems) add();
  const more = button([icon("plus"), t("Ajouter", "Add")], addAndFocus, "quiet", {
    "aria-label": t(`Ajouter : ${label}`, `Add: ${label}`),
  });
  return titled(label, {
    node: h("div", {}, list, minItems < maxItems && more),
    read: () => rows.map((row) => row.read() ?? ""),
    child: (index) => rows[Number(index)],
    refresh: (siblings) => rows.forEach((row) => row.refresh?.(siblings)),
  });
}

/** @param {Slot} slot @param {FormContext} context @returns {Field} */
export function mapField(slot, context) {
  const { label, schema, value = {} } = slot;
  const values = schema.additionalProperties;
  /** @type {string[] | undefined} */
  const keys = plain(schema.propertyNames ?? {}, context).enum;
  if (keys && schema.default !== null) {
    const properties = Object.fromEntries(keys.map((key) => [key, values]));
    return titled(label, objectField({ properties }, value, context));
  }
  // Other maps are edited as a list of pairs. A free key is shown as its word, and goes back as itself if left alone.
  const keyOf = new Map(Object.keys(value).map((key) => [keys ? key : labelOf(key, context.game), key]));
  const properties = {
    name: keys ? { enum: keys } : { type: "string" },
    value: { ...values, label: t("Valeur", "Value") },
  };
  const pairs = [...keyOf].map(([name, key]) => ({ name, value: value[key] }));
  const list = listField({ ...slot, schema: { items: { properties } }, value: pairs }, context);
  /** @param {Json} pair */
  const entry = ({ name = "", value = "" }) => [keyOf.get(name) ?? name, value];
  const read = () => Object.fromEntries(list.read().map(entry));
  const twice = h("p.error.fault", { role: "alert", hidden: true });
  list.node.classList.add("pairs");
  list.node.append(twice);
  // In the map that is sent, the second row would replace the first.
  list.node.addEventListener("input", () => {
    const names = list.read().map((/** @type {Json} */ pair) => pair.name ?? "");
    const name = names.find(
      (/** @type {string} */ one, /** @type {number} */ rank) => one && names.map(fold).indexOf(fold(one)) < rank,
    );
    Object.assign(twice, {
      hidden: !name,
      textContent: t(`« ${name} » figure deux fois.`, `“${name}” is listed twice.`),
    });
  });
  return { ...list, read, child: (key) => list.child?.(String(Object.keys(read()).indexOf(key))) };
}
