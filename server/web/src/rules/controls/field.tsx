// One field of a part, drawn from its description.

import { AmountField, FlagField, TextField } from "../../forms/inputs";
import { dig, isMap, type Json } from "../../kit/json";
import { typeset } from "../../kit/language";
import { identified, idOf, type Part, patched } from "../draft";
import { readableAt } from "../parts/readable";
import { type Field, type Shape, type Spot } from "../parts/shape";
import { useWorkshop } from "../workshop";
import { ConditionField } from "./condition";
import { FormulaField } from "./formula";
import { GivenField } from "./given";
import { NameField } from "./name";
import { PickField, PicksField } from "./pick";

const stepsOf = ({ within, key }: Field) => (within ? [within, key] : [key]);

export const pathOf = ({ path }: Spot, field: Field) => [...path, ...stepsOf(field)].join(".");

export const valueOf = ({ part }: Spot, field: Field) => dig(part, stepsOf(field));

function withValue(part: Part, { within, key, required }: Field, value: unknown) {
  if (!within) return patched(part, { [key]: value ?? (required ? "" : undefined) });
  const map = patched(part[within] ?? {}, { [key]: value });
  return patched(part, { [within]: Object.keys(map).length ? map : undefined });
}

/** The parts that a change brings need their ids. */
const withIds = (changes: Json) =>
  Object.fromEntries(
    Object.entries(changes).map(([key, value]) => [
      key,
      isMap(value?.[0]) && !idOf(value[0]) ? value.map(identified) : value,
    ]),
  );

export const Cautions = ({ texts }: { texts: string[] }) => (
  <>
    {texts.map((text) => (
      <p class="notice">{typeset(text)}</p>
    ))}
  </>
);

export const cautionsAt = ({ told }: Spot, isHere: (path: string) => boolean) =>
  (told.cautions ?? []).filter(({ field }) => isHere(field)).map(({ text }) => text);

type Props = { spot: Spot; field: Field; shape?: Shape; siblings?: Part[] };

export function FieldControl({ spot, field, shape, siblings = [] }: Props) {
  const [workshop, { part }, path] = [useWorkshop(), spot, pathOf(spot, field)];
  const { label, hint, advice, size: look = "usual" } = field;
  const children = (
    <>
      {advice && <small class="advice">{advice}</small>}
      <Cautions texts={cautionsAt(spot, (other) => other === path)} />
    </>
  );
  const onChange = (value: unknown) => workshop.edit(part, (now) => withValue(now, field, value));
  const common = { label, path, look, children, value: valueOf(spot, field), onChange };

  switch (field.control) {
    case "name":
      return <NameField {...{ label, path, part, siblings, children }} shape={shape!} />;
    case "text":
      return <TextField {...common} placeholder={hint} suggestions={field.suggestions} />;
    case "lines":
      return <TextField {...common} placeholder={hint} rows={8} />;
    case "number":
      return <AmountField {...common} placeholder={hint} />;
    case "flag":
      return <FlagField {...common} value={Boolean(common.value)} onChange={(on) => onChange(on || undefined)} />;
    case "formula":
      return <FormulaField {...common} hint={hint} isText={field.isText} names={readableAt(spot, field.key)} />;
    case "condition":
      return <ConditionField {...common} hint={hint} names={readableAt(spot, field.key)} />;
    case "pick":
      return <PickField {...common} options={field.options} blank={field.required ? undefined : (hint ?? "—")} />;
    case "picks":
      return (
        <PicksField
          {...common}
          look={undefined}
          options={field.options}
          onChange={(all) => onChange(all ?? (field.required ? [] : undefined))}
        />
      );
    case "variant": {
      const become = (value: unknown) => workshop.set(part, withIds(field.become(value)));
      return <PickField {...common} options={field.options} value={field.value} onChange={become} />;
    }
    case "given":
      return <GivenField {...common} inputs={field.inputs} names={readableAt(spot, field.key)} />;
    case "parts":
      return null;
  }
}
