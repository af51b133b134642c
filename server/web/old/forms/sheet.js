// The fields of a sheet. Under a GM's own rules there is one for each stat, and the server works out the rest.

import { h } from "../kit/dom.js";
import { dig } from "../../src/kit/json";
import { morph } from "../kit/morph.js";
import { labelOf } from "../../src/model/catalogue";
import { rulesOf, writtenStats } from "../../src/model/definition";
import { boundsOf, workedOut } from "./figures.js";
import { numberField } from "./inputs.js";
import { titled } from "./objects.js";
import { schemaField } from "./schema.js";

const DEFINED = ["stats", "gauges", "maxima"];

/** A new character's gauges are at their start, whatever it is copied from. @param {Game} game @param {Json} sheet */
export function fitForCreation(game, sheet) {
  const rules = rulesOf(game);
  if (!rules) return sheet;
  const stats = writtenStats(rules).map(({ name, default: usual }) => [name, dig(sheet, ["stats", name]) ?? usual]);
  const rest = Object.entries(sheet).filter(([name]) => !DEFINED.includes(name));
  return { ...Object.fromEntries(rest), stats: Object.fromEntries(stats) };
}

/**
 * `follow` shows what the server makes of it.
 * @param {Json} schema
 * @param {Json} value
 * @param {{ game: Game, fixed?: Json, only?: (name: string) => boolean }} about
 * @returns {Field & { follow?: (sheet: Json) => void }}
 */
export function sheetField(schema, value, about) {
  const rules = rulesOf(about.game);
  if (!rules) return schemaField(schema, value, about);
  const rest = schemaField(schema, value, { ...about, only: (name) => !DEFINED.includes(name) });
  /** @type {Record<string, Field>} */
  const groups = { stats: numbers(labelOf("stats", about.game), writtenStats(rules), value.stats) };
  if (value.gauges) {
    const levels = rules.gauges.map(({ name }) => ({ name }));
    groups.gauges = numbers(labelOf("gauges", about.game), levels, value.gauges);
  }
  const figures = h("div.figures", { "aria-live": "polite" });
  return {
    node: h("div.rows.defined", {}, groups.stats.node, figures, groups.gauges?.node, rest.node),
    read: () => ({
      ...Object.fromEntries(Object.entries(groups).map(([name, group]) => [name, group.read()])),
      ...rest.read(),
    }),
    child: (name) => groups[name] ?? rest.child?.(name),
    follow(sheet) {
      morph(figures, workedOut(groups.gauges ? { ...rules, gauges: [] } : rules, sheet));
      for (const { name } of rules.gauges) {
        const bounds = groups.gauges?.child?.(name)?.node.querySelector(".bounds");
        if (bounds) morph(bounds, boundsOf({ max: dig(sheet, ["maxima", name]) }));
      }
    },
  };
}

/** @param {string} label @param {DefinedStat[]} wanted @param {Json} values @returns {Field} */
function numbers(label, wanted, values) {
  const fields = new Map(
    wanted.map((stat) => {
      const { name, min: minimum, max: maximum } = stat;
      const value = dig(values, [name]);
      const field = numberField({ name, label: name, schema: { minimum, maximum }, value, required: false });
      field.node.append(h("small.bounds", {}, boundsOf(stat)));
      return [name, field];
    }),
  );
  const nodes = [...fields.values()].map(({ node }) => node);
  const group = titled(label, {
    node: h("div.fields", {}, nodes),
    read: () =>
      Object.fromEntries([...fields].map(([name, { read }]) => [name, read()]).filter(([, n]) => n !== undefined)),
    child: (name) => fields.get(name),
  });
  group.node.hidden = !wanted.length;
  return group;
}
