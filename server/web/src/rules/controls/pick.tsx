// Picking among the names of the game. One that is no longer defined stays in the list, beside its refusal.

import type { FieldProps } from "../../forms/inputs";
import { ChipsField, SelectField } from "../../forms/pickers";
import { capitalised } from "../../kit/language";
import type { Option } from "../../protocol/commands";

function including(options: Option[], held: unknown[]): Option[] {
  const strays = held.filter((one) => one !== undefined && one !== "" && !options.some(({ value }) => value === one));
  return [...options, ...strays.map((value) => ({ value, label: String(value) }))];
}

/** With `blank`, it may be left out, and that is what it then says. */
export function PickField({ options, blank, ...field }: FieldProps<any> & { options: Option[]; blank?: string }) {
  const needsBlank = blank && !options.some(({ value }) => value === undefined);
  const all = including(needsBlank ? [{ value: undefined, label: capitalised(blank) }, ...options] : options, [
    field.value,
  ]);
  return <SelectField {...field} options={all} />;
}

export function PicksField({ options, value = [], onChange, ...field }: FieldProps<any> & { options: Option[] }) {
  return (
    <ChipsField
      {...field}
      value={value}
      options={including(options, value)}
      onChange={(ticked) => onChange(ticked.length ? ticked : undefined)}
    />
  );
}
