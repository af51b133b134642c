// The field of one value of a sheet, or of an item.

import { AmountField, type FieldProps, FlagField, NumberField, TextField } from "../../forms/inputs";
import { useUniqueId } from "../../kit/ids";
import type { Json } from "../../kit/json";
import { t } from "../../kit/language";
import type { DefinedStat, Definition } from "../../protocol/definitions";
import { PickField } from "../controls/pick";
import { choicesOf, held, holding, mapOf } from "./values";

/** A sheet being filled in. `isNew` until it is in play, and `foreseen` is what the server makes of it. */
export type Filling = { rules: Definition; sheet: Json; isNew: boolean; foreseen?: Json };

const minus = (value: number) => String(value).replace("-", "−");

function boundsOf(min?: number, max?: number) {
  if (min !== undefined && max !== undefined)
    return t(`${minus(min)} à ${minus(max)}`, `${minus(min)} to ${minus(max)}`);
  if (min !== undefined) return t(`au moins ${minus(min)}`, `at least ${minus(min)}`);
  return max === undefined ? "" : t(`au plus ${minus(max)}`, `at most ${minus(max)}`);
}

export function Bounded({
  min,
  max,
  ...field
}: FieldProps<any> & { min?: number; max?: number; placeholder?: string }) {
  const id = useUniqueId();
  return (
    <NumberField {...field} minimum={min} maximum={max} describedBy={id}>
      <small class="bounds" id={id}>
        {boundsOf(min, max)}
      </small>
    </NumberField>
  );
}

/** What a number stands for when it is left blank. */
export const blankOf = (stat: DefinedStat, isNew: boolean) =>
  isNew && stat.start !== undefined ? "auto" : stat.default?.toString();

/** `values` is the sheet or the item that holds it, and `path` leads to that. */
type Props = Filling & { stat: DefinedStat; values: Json; path: string; onChange: (values: Json) => void };

export function StatField({ rules, sheet, isNew, stat, values, path, onChange }: Props) {
  const field = {
    label: stat.name,
    path: `${path}.${mapOf(stat)}.${stat.name}`,
    value: held(values, stat),
    onChange: (value: unknown) => onChange(holding(values, mapOf(stat), stat.name, value)),
  };
  const usual = stat.default === undefined ? undefined : String(stat.default);
  if (stat.type === "flag") return <FlagField {...field} look="ticked" value={Boolean(field.value ?? stat.default)} />;
  if (stat.type === "text") return <TextField {...field} placeholder={usual} />;
  if (stat.type === "dice") return <AmountField {...field} placeholder={usual ?? t("ex. 1d6", "e.g. 1d6")} />;
  if (stat.type === "choice") {
    const options = choicesOf(stat, rules, sheet).map((value) => ({ value, label: value }));
    const value = field.value ?? usual ?? stat.options?.[0]?.name;
    return <PickField {...field} value={value} options={options} blank={stat.options || usual ? undefined : "—"} />;
  }
  return <Bounded {...field} min={stat.min} max={stat.max} placeholder={blankOf(stat, isNew)} />;
}
