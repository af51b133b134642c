// A form's controls from a JSON Schema, so that any sheet or options of any game have one.

import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Button, IconButton } from "../kit/controls";
import { equal, type Json } from "../kit/json";
import { fold, t } from "../kit/language";
import { labelOf } from "../model/catalogue";
import type { Game } from "../protocol/games";
import { Mistake } from "./faults";
import { AmountField, type FieldProps, Fieldset, FlagField, NumberField, signalInput, TextField } from "./inputs";
import { ChipsField, SelectField } from "./pickers";
import { asObject, type Context, keysOf, optionsOf, plain, slotsOf, startOf } from "./schema";

const LONG_TEXT = 1000;

type Props = FieldProps<any> & { schema: Json; context: Context };
type ObjectProps = Omit<Props, "label"> & { only?: (name: string) => boolean };

const under = (path: string | undefined, step: string | number) => (path ? `${path}.${step}` : String(step));

/** Start `value` with `filled`. `path` is what the server's refusals put before these fields' names. */
export function SchemaFields({ game, ...props }: Omit<ObjectProps, "context"> & { game?: Game }) {
  return <ObjectFields {...props} context={{ definitions: props.schema.$defs ?? {}, whole: props.value, game }} />;
}

function ObjectFields({ schema, value = {}, onChange, path, only = () => true, context }: ObjectProps) {
  function change(name: string, fresh: unknown) {
    const { [name]: _, ...others } = value;
    onChange(fresh === undefined ? others : { ...value, [name]: fresh });
  }

  return (
    <div class="fields">
      {slotsOf(schema, context)
        .filter(({ name }) => only(name))
        .map(({ name, ...slot }) => (
          <SchemaField
            key={name}
            {...slot}
            label={slot.schema.label ?? labelOf(name, context.game)}
            path={under(path, name)}
            value={value[name] ?? undefined}
            onChange={(fresh) => change(name, fresh)}
            context={context}
          />
        ))}
    </div>
  );
}

/** The control that a plain schema calls for. */
export function SchemaField({ schema, context, ...field }: Props) {
  const isList = schema.type === "array";
  const options = optionsOf(
    isList ? plain(schema.items, context.definitions) : schema,
    context,
    !isList && field.value,
  );
  const object = asObject(schema, context);
  if (options?.length === 0 && !field.required) return null;
  if (options && isList) return <ChipsField {...field} value={field.value ?? []} options={options} />;
  if (options) {
    const usual = schema.default ?? undefined;
    const mayBeBlank = !field.required && usual === undefined;
    return <SelectField {...field} value={field.value ?? usual} options={options} mayBeBlank={mayBeBlank} />;
  }
  if (isList) return <ListField {...field} schema={schema} context={context} />;
  if (object) {
    return (
      <Fieldset label={field.label} path={field.path}>
        <ObjectFields {...field} schema={object} context={context} />
      </Fieldset>
    );
  }
  if (schema.type === "object") return <MapField {...field} schema={schema} context={context} />;
  if (schema.type === "boolean") return <FlagField {...field} value={Boolean(field.value)} />;
  if (schema.type === "integer") return <NumberField {...field} minimum={schema.minimum} maximum={schema.maximum} />;
  const placeholder = schema.examples?.[0];
  if (schema.anyOf) return <AmountField {...field} placeholder={placeholder} />;
  return <TextField {...field} placeholder={placeholder} rows={schema.maxLength > LONG_TEXT ? 3 : undefined} />;
}

type RowsProps<Item> = FieldProps<Item[]> & {
  blank: () => Item;
  row: (item: Item, change: (item: Item) => void, rank: number) => ComponentChildren;
  isFixed?: boolean;
};

function Rows<Item>({ label, path, look, value, onChange, blank, row, isFixed, children }: RowsProps<Item>) {
  const [list, isAdded] = [useRef<HTMLDivElement>(null), useRef(false)];

  useLayoutEffect(() => {
    if (isAdded.current) list.current!.lastElementChild?.querySelector<HTMLElement>("input, select")?.focus();
    isAdded.current = false;
  }, [value.length]);

  function resize(fresh: Item[]) {
    isAdded.current = fresh.length > value.length;
    signalInput(list.current!);
    onChange(fresh);
  }

  return (
    <Fieldset label={label} path={path} look={look}>
      <div class="rows" ref={list}>
        {value.map((item, rank) => (
          <div class="row">
            {row(item, (fresh) => onChange(value.map((old, other) => (other === rank ? fresh : old))), rank)}
            {!isFixed && (
              <IconButton
                icon="close"
                label={t("Retirer", "Remove")}
                onClick={() => resize(value.filter((_, other) => other !== rank))}
              />
            )}
          </div>
        ))}
      </div>
      {!isFixed && (
        <Button
          look="quiet"
          icon="plus"
          aria-label={t(`Ajouter : ${label}`, `Add: ${label}`)}
          onClick={() => resize([...value, blank()])}
        >
          {t("Ajouter", "Add")}
        </Button>
      )}
      {children}
    </Fieldset>
  );
}

function ListField({ schema, context, value = [], ...field }: Props) {
  const items = plain(schema.items, context.definitions);
  const row = (item: any, change: (item: any) => void, rank: number) => {
    const own = { schema: items, context, value: item, path: under(field.path, rank) };
    if (items.properties) return <ObjectFields {...own} onChange={change} />;
    return <SchemaField {...own} label={`${field.label} ${rank + 1}`} required onChange={(one) => change(one ?? "")} />;
  };
  const blank = () => startOf({ schema: items, required: true }, undefined, context) ?? "";
  const look = Object.keys(items.properties ?? {}).length === 2 ? "wide duos" : undefined;
  return (
    <Rows {...field} look={look} value={value} row={row} blank={blank} isFixed={schema.minItems >= schema.maxItems} />
  );
}

/** A free key is shown as its word, and goes back as `key` while that is left alone. */
type Pair = { key: string; name?: string; value: unknown };

const mapOf = (pairs: Pair[]) => Object.fromEntries(pairs.map(({ key, value }) => [key, value ?? ""]));

/** It is edited as a list of pairs, which can hold for a while what a map cannot: a name twice. */
function MapField({ schema, context, value = {}, onChange, ...field }: Props) {
  const [keys, values] = [keysOf(schema, context), plain(schema.additionalProperties ?? {}, context.definitions)];
  const [edited, setEdited] = useState<Pair[]>([]);
  const pairs = equal(mapOf(edited), value)
    ? edited
    : Object.keys(value).map((key) => ({ key, name: keys ? key : labelOf(key, context.game), value: value[key] }));
  const spellings = pairs.map(({ key, name = "" }) => [fold(key), fold(name)]);
  const twice = pairs.find(
    ({ key }, rank) => key && spellings.slice(0, rank).some((earlier) => earlier.includes(fold(key))),
  );

  function blank(): Pair {
    const key = keys?.find((one) => !Object.hasOwn(value, one)) ?? keys?.[0] ?? "";
    return { key, name: key, value: startOf({ schema: values, required: false }, undefined, context) };
  }

  const row = (pair: Pair, change: (pair: Pair) => void) => (
    <div class="fields">
      <SchemaField
        label={labelOf("name", context.game)}
        schema={keys ? { enum: keys, default: keys[0] } : { type: "string" }}
        context={context}
        value={pair.name}
        onChange={(name) => change({ ...pair, key: name ?? "", name })}
      />
      <SchemaField
        label={t("Valeur", "Value")}
        schema={values}
        context={context}
        path={under(field.path, pair.key)}
        value={pair.value}
        onChange={(fresh) => change({ ...pair, value: fresh })}
      />
    </div>
  );
  const change = (fresh: Pair[]) => (setEdited(fresh), onChange(mapOf(fresh)));
  return (
    <Rows {...field} look="wide pairs" value={pairs} onChange={change} row={row} blank={blank}>
      {twice && <Mistake>{t(`« ${twice.name} » figure deux fois.`, `“${twice.name}” is listed twice.`)}</Mistake>}
    </Rows>
  );
}
