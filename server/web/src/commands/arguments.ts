// A command's arguments while they are filled in. The server resolves them again whenever a choice or the table changes.

import { useEffect, useRef, useState } from "preact/hooks";
import { plain } from "../forms/schema";
import { diff, equal, type Json, merge } from "../kit/json";
import { t } from "../kit/language";
import { Problem } from "../link/http";
import { ask, table } from "../model/table";
import type { FormField, Option, Order, ResolvedForm } from "../protocol/commands";

const TYPING_MS = 100;
const RETRY_MS = 1000;

export type Asks = {
  /** The arguments to ask for. By default, all that the server leaves open. */
  only?: string[];
  needs?: string[];
  among?: Record<string, Option[]>;
  start?: Json;
};

export type Arguments = {
  /** Left out until the server has answered. Each field has the value to show. */
  resolved?: ResolvedForm;
  /** Why there is no form, or no longer. */
  problem?: Problem;
  /** What the fields hold. For a correction, the patch of what was changed. */
  args: Json;
  /** False while a required list is blank. */
  isComplete: boolean;
  set: (field: FormField, value: unknown) => void;
  sought: Record<string, string>;
  search: (field: FormField, text: string) => void;
  /** `args`, once the last choice has been taken into account. It throws a `Problem` if one is missing. */
  confirm: () => Promise<Json>;
};

/** An answer, with the choices, the search and the entry that it was for. */
type Answer = { key: string; seq: number; chosen: Json; form: ResolvedForm };

const argumentOf = ({ name }: FormField) => name.split(".")[0];
export const isTyped = ({ options, free }: FormField) => !options || Boolean(free);

/** Of one place of a list, if the field is one. */
export function schemaOf({ name, schema: own }: FormField, { properties, $defs }: Json): Json {
  if (own) return own;
  const [argument, place] = name.split(".");
  const schema = plain(properties[argument], $defs);
  return place ? plain(schema.items, $defs) : schema;
}

export const lineSchemaOf = (field: FormField, schema: Json): Json => ({
  ...plain(schemaOf(field, schema).items, schema.$defs),
  $defs: schema.$defs,
});

function heldIn(args: Json, { name }: FormField) {
  const [argument, place] = name.split(".");
  return place ? args[argument]?.[place] : args[argument];
}

/** Null is a blank that was chosen. Choosing one of the `alternatives` takes the others away. */
export function withValue(args: Json, field: FormField, value: unknown, alternatives: string[] = []): Json {
  const [argument, place] = field.name.split(".");
  const rivals = value !== undefined && alternatives.includes(argument) ? alternatives : [];
  const others = place && (field.schema ? { ...args[argument] } : [...(args[argument] ?? [])]);
  const own = others ? Object.assign(others, { [place]: value ?? null }) : (value ?? null);
  return { ...args, ...Object.fromEntries(rivals.map((name) => [name, null])), [argument]: own };
}

/** What was typed shows as it is, and so does a choice that the server has yet to hear of. */
function shownWith({ form, chosen: heard }: Answer, chosen: Json): ResolvedForm {
  function shown(field: FormField) {
    const value = heldIn(chosen, field);
    const isOwn = isTyped(field) ? field.asked && value !== undefined : !equal(value, heldIn(heard, field));
    return isOwn ? { ...field, value: value ?? undefined } : field;
  }
  return { ...form, arguments: form.arguments.map(shown) };
}

/** A default stays unsaid: a GM's request leaves to the player only the choices that it does not name. */
function said(values: Json, { properties, $defs }: Json) {
  const isSaid = ([name, value]: [string, unknown]) =>
    value !== null && !equal(value, plain(properties[name], $defs).default);
  return Object.fromEntries(Object.entries(values).filter(isSaid));
}

function argsOf({ schema, arguments: fields }: ResolvedForm): Json {
  const valueOf = (field: FormField) =>
    field.line ? field.value.map((line: Json) => said(line, lineSchemaOf(field, schema))) : field.value;
  const isSaid = ({ schema, value }: FormField) => !schema || (value !== undefined && !equal(value, schema.default));
  return said(
    fields.filter(isSaid).reduce((args, field) => withValue(args, field, valueOf(field)), {}),
    schema,
  );
}

function missingIn({ schema, arguments: fields }: ResolvedForm) {
  for (const field of fields.filter((each) => each.asked && each.required && !isTyped(each))) {
    const least = field.several ? (schemaOf(field, schema).minItems ?? 0) : 1;
    if ([field.value ?? []].flat().length >= least) continue;
    const detail =
      least > 1
        ? t(`Choisissez-en au moins ${least}.`, `Choose at least ${least}.`)
        : field.options!.length
          ? t("Faites un choix.", "Make a choice.")
          : t("Il n’y a rien à choisir pour l’instant.", "There is nothing to choose from for now.");
    return new Problem({ field: field.name, detail });
  }
}

/** The choices of an answer or a correction are those of another command, and go under its `args`. */
export const withArguments = ({ type, args }: Order, chosen: Json): Order => ({
  type,
  args: ["answer", "correct"].includes(type) ? { ...args, args: chosen } : { ...args, ...chosen },
});

/** `order` holds what is settled. */
export function useArguments(order: Order, { only, needs, among = {}, start = {} }: Asks = {}): Arguments {
  const [chosen, setChosen] = useState(start);
  const [sought, setSought] = useState<Record<string, string>>({});
  const [answer, setAnswer] = useState<Answer | undefined>(undefined);
  const [problem, setProblem] = useState<Problem | undefined>(undefined);
  const first = useRef<Json | undefined>(undefined);
  const isCorrection = order.type === "correct";

  // Words change no list, so typing them asks nothing.
  const isWords = (field: FormField) => isTyped(field) && schemaOf(field, answer!.form.schema).type === "string";
  const words = answer?.form.arguments.filter(isWords).map(argumentOf) ?? [];
  const telling = Object.fromEntries(Object.entries(chosen).filter(([name]) => !words.includes(name)));
  // A move's options for a list or a map are only examples of it.
  const values = Object.entries(among)
    .map(([name, options]) => [name, options.map(({ value }) => value)] as const)
    .filter(([, listed]) => !listed.some((value) => typeof value === "object"));
  const query = { ...withArguments(order, telling), only, needs, among: Object.fromEntries(values), search: sought };
  const key = JSON.stringify(query);

  async function resolve(): Promise<Answer> {
    const seq = table.seq.peek();
    const form: ResolvedForm = await ask("form", { body: query });
    first.current ??= argsOf(form);
    return { key, seq, chosen, form };
  }

  // Its own entry might take its subject away a moment before the form closes.
  const isSending = table.sending.value;
  useEffect(() => {
    if (answer && (isSending || (answer.key === key && answer.seq === table.seq.peek()))) return;
    let isLatest = true;
    const look = () => resolve().then((fresh) => isLatest && (setAnswer(fresh), setProblem(undefined)), fail);
    /** A form waits for a server that is away. Once it has its fields, it outlives any failure that may pass. */
    function fail(found: Problem) {
      if (!isLatest) return;
      if (!answer && found.inconclusive) timer = setTimeout(look, RETRY_MS);
      else if (!answer || found.code === "no_longer_in_play") setProblem(found);
    }
    let timer = setTimeout(look, answer ? TYPING_MS : 0);
    return () => {
      isLatest = false;
      clearTimeout(timer);
    };
  }, [key, answer && !isCorrection && table.seq.value, Boolean(answer) && isSending]);

  const toSend = (form: ResolvedForm) => (isCorrection ? diff(first.current!, argsOf(form)) : merge({}, argsOf(form)));
  const resolved = answer && shownWith(answer, chosen);

  async function confirm() {
    const form = shownWith(answer!.key === key ? answer! : await resolve().catch(() => answer!), chosen);
    const missing = missingIn(form);
    if (missing) throw missing;
    return toSend(form);
  }

  return {
    resolved,
    problem,
    args: resolved ? toSend(resolved) : {},
    isComplete: Boolean(resolved && !missingIn(resolved)),
    set: (field, value) => setChosen((old) => withValue(old, field, value, resolved?.alternatives)),
    sought,
    search: ({ name }, text) => setSought((old) => ({ ...old, [name]: text })),
    confirm,
  };
}
