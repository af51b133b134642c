// Reading a JSON Schema for its form: the fields, their options, and the values that they start with.

import { isMap, type Json } from "../kit/json";
import { labelOf } from "../model/catalogue";
import { byName, cast, nameOf, shown } from "../model/table";
import type { Option } from "../protocol/commands";
import type { Game } from "../protocol/games";

/** What every field of one form shares. `whole` is the form's value. */
export type Context = { definitions: Json; whole: Json; game?: Game };

export type Slot = { name: string; schema: Json; required: boolean };

/** Without its reference or its null. */
export function plain(schema: Json, definitions: Json = {}): Json {
  const { $ref, anyOf, ...rest } = schema;
  if ($ref) return plain({ ...definitions[$ref.split("/").at(-1)], ...rest }, definitions);
  const kinds = anyOf?.filter((kind: Json) => kind.type !== "null") ?? [];
  return kinds.length === 1 ? plain({ ...kinds[0], ...rest }, definitions) : schema;
}

/** Who acts comes first, then what is required; long texts and switches come last. */
function rank({ name, schema, required }: Slot) {
  if (name === "character" && required) return 0;
  return required ? 1 : schema.type === "boolean" ? 4 : name === "notes" ? 3 : 2;
}

export function slotsOf(schema: Json, { definitions }: Context): Slot[] {
  return Object.entries<Json>(schema.properties ?? {})
    .map(([name, own]) => ({ name, schema: plain(own, definitions), required: !!schema.required?.includes(name) }))
    .filter((slot) => !slot.schema["x-unasked"])
    .sort((a, b) => rank(a) - rank(b));
}

/** The keys of a map, if it may have no others. */
export const keysOf = (schema: Json, { definitions }: Context): string[] | undefined =>
  plain(schema.propertyNames ?? {}, definitions).enum;

/** A map that holds each of its possible keys has the fields of an object. */
export function asObject(schema: Json, context: Context): Json | undefined {
  if (schema.properties) return schema;
  const keys = schema.default !== null && keysOf(schema, context);
  return keys ? { properties: Object.fromEntries(keys.map((key) => [key, schema.additionalProperties])) } : undefined;
}

/** None for a value that is typed. */
export function optionsOf(schema: Json, { whole, game }: Context, held?: unknown): Option[] | undefined {
  const labelled = (value: unknown) => ({ value, label: labelOf(String(value), game) });
  const named = (value: string) => ({ value, label: nameOf(value) });
  const values = "const" in schema ? [schema.const] : schema.enum;
  if (values) return values.map(labelled);
  if (schema["x-words"]) return levels(schema, game);
  if (schema["x-key-of"]) {
    const keys = Object.keys(whole[schema["x-key-of"]] ?? {}).filter(Boolean);
    return [...new Set([...keys, ...(held ? [held] : [])])].map(labelled);
  }
  if (schema["x-refers-to"] === "character") return cast().map(named);
  if (schema["x-refers-to"] === "member") return byName(shown.members.value).map(named);
}

/** Numbers that the game has words for, the usual one first. */
function levels(
  { minimum, maximum, "x-words": prefix, "x-usual": printed, "x-usual-option": option }: Json,
  game?: Game,
) {
  const usual = (game && option && shown.campaign.value.options[game.key]?.[option]) ?? printed;
  return Array.from({ length: maximum - minimum + 1 }, (_, index) => minimum + index)
    .sort((a, b) => Number(b === usual) - Number(a === usual))
    .map((value) => ({
      value,
      label: game?.words[prefix + value] ? `${value} · ${labelOf(prefix + value, game)}` : String(value),
    }));
}

export function startOf({ schema, required }: Omit<Slot, "name">, given: any, context: Context): any {
  const [value, object] = [given ?? schema.default ?? undefined, asObject(schema, context)];
  if (schema.type === "array") {
    const items = { schema: plain(schema.items, context.definitions), required: true };
    const length = Math.max(value?.length ?? 0, optionsOf(items.schema, context) ? 0 : (schema.minItems ?? 0));
    return Array.from({ length }, (_, index) => startOf(items, value?.[index], context) ?? "");
  }
  if (object) {
    const held: Json = isMap(value) ? value : {};
    const starts = slotsOf(object, context).map((slot) => [slot.name, startOf(slot, held[slot.name], context)]);
    return { ...held, ...Object.fromEntries(starts.filter(([, start]) => start !== undefined)) };
  }
  if (schema.type === "object") return value ?? {};
  if (schema.type === "boolean") return value ?? false;
  return value ?? (required ? optionsOf(schema, context)?.[0]?.value : undefined);
}

/** A value as its form first shows it: with the defaults, and the first option of each required list. */
export function filled(schema: Json, value: Json = {}, game?: Game): Json {
  const whole = { ...defaultsOf(schema), ...value };
  return startOf({ schema: { properties: {}, ...schema }, required: true }, value, {
    definitions: schema.$defs ?? {},
    whole,
    game,
  });
}

const defaultsOf = ({ properties = {} }: Json) =>
  Object.fromEntries(Object.entries<Json>(properties).map(([name, own]) => [name, own.default]));
