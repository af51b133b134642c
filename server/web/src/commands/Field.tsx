// The control for one argument, as the server resolved it.

import { useState } from "preact/hooks";
import { type FieldProps, Fieldset, signalInput, TextField } from "../forms/inputs";
import { ChipsField, SearchBox, SelectField } from "../forms/pickers";
import { plain } from "../forms/schema";
import { SchemaField } from "../forms/SchemaFields";
import { Button, type Children } from "../kit/controls";
import { equal, type Json } from "../kit/json";
import { t, typeset } from "../kit/language";
import { characterOf, hasPlayer } from "../model/table";
import type { FormField, Option } from "../protocol/commands";
import type { Game } from "../protocol/games";
import { type Arguments, schemaOf } from "./arguments";

type Props = Pick<FieldProps<any>, "value" | "onChange" | "path"> & {
  field: FormField;
  /** Of the command, or of the line, that has this argument. */
  schema: Json;
  game?: Game;
  /** Through which a long list is searched. */
  form?: Arguments;
  placeholder?: string;
};

export function Field({ field, schema: whole, game, form, placeholder, ...rest }: Props) {
  const { options, maximum, required } = field;
  const schema = schemaOf(field, whole);
  const common = { ...rest, label: typeset(field.label), required };
  if (!options) {
    const bounded = { ...schema, maximum: maximum ?? schema.maximum, ...(placeholder && { examples: [placeholder] }) };
    return (
      <SchemaField {...common} schema={bounded} context={{ definitions: whole.$defs, whole, game }}>
        {maximum && <small class="most">{t(`${maximum} au plus`, `Up to ${maximum}`)}</small>}
      </SchemaField>
    );
  }
  if (field.free) return <TextField {...common} suggestions={options.map(({ value }) => value)} />;
  const search = form && <Search field={field} form={form} />;
  if (field.several) {
    const isOfCharacters = plain(schema.items, whole.$defs)["x-refers-to"] === "character";
    return (
      <ChipsField {...common} value={rest.value ?? []} options={options} search={search}>
        {isOfCharacters && <Everyone field={field} most={schema.maxItems} {...rest} />}
      </ChipsField>
    );
  }
  if (!field.schema && field.name.includes(".") && !field.name.endsWith(".0"))
    return <Rivals {...common} options={options} search={search} />;
  const mayBeBlank = !required && (schema.default ?? null) === null;
  const box = field.found === undefined ? undefined : search;
  return <SelectField {...common} options={options} mayBeBlank={mayBeBlank} search={box} />;
}

export function Search({ field, form }: { field: FormField; form: Arguments }) {
  return field.found === undefined ? null : (
    <SearchBox
      label={field.label}
      value={form.sought[field.name] ?? ""}
      onChange={(text) => form.search(field, text)}
      drawn={Math.min(field.options!.length, field.found)}
      found={field.found}
    />
  );
}

/** Whom to challenge: the point of its form, so all are in sight. */
function Rivals({
  label,
  path,
  value,
  onChange,
  options,
  search,
}: FieldProps<string> & { options: Option[]; search?: Children["children"] }) {
  return (
    <Fieldset label={label} path={path}>
      {search}
      <div class="rivals">
        {options.map((option) => (
          <label class="chip" key={option.value}>
            <input type="radio" name={path} checked={option.value === value} onInput={() => onChange(option.value)} />
            {option.label}
          </label>
        ))}
      </div>
      {!options.length && <p class="muted">{t("Il n’y a personne à défier.", "There is nobody to challenge.")}</p>}
    </Fieldset>
  );
}

type EveryoneProps = { field: FormField; most?: number; value?: string[]; onChange: (ids: string[]) => void };

/** Ticks many characters in one tap, or none in a second. One who is offstage would make the whole command blind. */
export function Everyone({ field, most = Infinity, value = [], onChange }: EveryoneProps) {
  const everyone: string[] = field.options!.map((option) => option.value).filter((id) => !characterOf(id)?.offstage);
  const players = everyone.filter(hasPlayer);
  const sets: [string, string[], boolean][] = [
    [t("Tout le monde", "Everyone"), everyone, everyone.length > 1],
    [t("Les joueurs", "The players"), players, players.length > 1 && players.length < everyone.length],
  ];
  const isTicked = (ids: string[]) => equal([...ids].sort(), [...value].sort());
  const offered = sets.filter(([, ids, isUseful]) => isUseful && ids.length <= most && field.found === undefined);
  return offered.length ? (
    <div class="inline everyone">
      {offered.map(([label, ids]) => (
        <Button
          aria-pressed={isTicked(ids)}
          onClick={({ currentTarget }) => (signalInput(currentTarget), onChange(isTicked(ids) ? [] : ids))}
        >
          {label}
        </Button>
      ))}
    </div>
  ) : null;
}

/** It opens at once if one of its fields is already in use. */
export function Folded({ title, isInUse, children }: Children & { title: string; isInUse?: boolean }) {
  const [isOpen] = useState(isInUse);
  return (
    <details open={isOpen}>
      <summary>{title}</summary>
      <div class="fields">{children}</div>
    </details>
  );
}

export const isSet = (value: unknown, { default: usual }: Json) => value !== undefined && !equal(value, usual);
