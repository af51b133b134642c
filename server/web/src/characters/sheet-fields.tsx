// The fields of a whole sheet: its plain values in sight, and each list folded.

import { Fieldset, NumberField } from "../forms/inputs";
import { plain, slotsOf } from "../forms/schema";
import { SchemaFields } from "../forms/SchemaFields";
import { type Children, classes } from "../kit/controls";
import { useUniqueId } from "../kit/ids";
import { dig, isMap, type Json } from "../kit/json";
import { t } from "../kit/language";
import { labelOf } from "../model/catalogue";
import { rulesOf, writtenStats } from "../model/definition";
import type { DefinedStat, Definition } from "../protocol/definitions";
import type { Game } from "../protocol/games";
import { Figures } from "../rules/figures";
import { boundsOf } from "../rules/phrasing";
import "./sheet-fields.css";

/** The fields of a sheet whose contents a GM's own rules decide. */
export const DEFINED = ["stats", "gauges", "maxima", "vital"];
const NOTES = "notes";

export type SheetProps = { game: Game; schema: Json; value: Json; onChange: (sheet: Json) => void; path: string };

type Props = SheetProps & {
  /** What the server makes of it. */
  foreseen?: Json;
  /** Whether a field is one of those that are seldom needed here. */
  isRare?: (name: string) => boolean;
};

export function SheetFields({ foreseen, isRare = () => false, ...sheet }: Props) {
  const { game, schema, value } = sheet;
  const rules = rulesOf(game);
  const slots = slotsOf(schema, { definitions: schema.$defs ?? {}, whole: value }).filter(
    ({ name }) => name !== NOTES && !(rules && DEFINED.includes(name)),
  );
  const rare = slots.map(({ name }) => name).filter(isRare);
  const usual = slots.map(({ name }) => name).filter((name) => !isRare(name));
  const isLong = (name: string) => ["array", "object"].includes(plain(schema.properties[name], schema.$defs).type);
  return (
    <div class="rows sheet-fields">
      {rules && <DefinedFields {...sheet} rules={rules} foreseen={foreseen} />}
      <SchemaFields {...sheet} only={(name) => usual.includes(name) && !isLong(name)} />
      <div class="folds">
        {usual.filter(isLong).map((name) => (
          <Fold key={name} look="alone" title={labelOf(name, game)} count={countOf(value[name] ?? undefined)}>
            <SchemaFields {...sheet} only={(other) => other === name} />
          </Fold>
        ))}
        {rare.length > 0 && (
          <Fold title={t("Autres valeurs", "Other values")}>
            <SchemaFields {...sheet} only={(name) => rare.includes(name)} />
          </Fold>
        )}
      </div>
      <SchemaFields {...sheet} only={(name) => name === NOTES} />
    </div>
  );
}

const countOf = (held: Json = {}) => Object.values(held).filter((row) => (isMap(row) ? row.name : row)).length;

const Fold = ({ title, count, look, children }: { title: string; count?: number; look?: string } & Children) => (
  <details class={classes("fold", look)}>
    <summary>
      <b>{title}</b> {Boolean(count) && <small>{count}</small>}
    </summary>
    {children}
  </details>
);

/** A field for each stat and gauge. The server works out the rest. A new character has no gauges yet. */
function DefinedFields({ game, value, onChange, path, rules, foreseen }: Props & { rules: Definition }) {
  const gauges = value.gauges ? rules.gauges.map(({ name }) => ({ name })) : [];
  const group = (kind: string, wanted: DefinedStat[], bounds: (stat: DefinedStat) => string) =>
    wanted.length > 0 && (
      <Fieldset label={labelOf(kind, game)} path={`${path}.${kind}`}>
        <div class="fields">
          {wanted.map((stat) => (
            <Bounded
              key={stat.name}
              stat={stat}
              bounds={bounds(stat)}
              path={`${path}.${kind}.${stat.name}`}
              value={dig(value, [kind, stat.name])}
              onChange={(number) => onChange({ ...value, [kind]: { ...value[kind], [stat.name]: number } })}
            />
          ))}
        </div>
      </Fieldset>
    );
  return (
    <>
      {group("stats", writtenStats(rules), boundsOf)}
      <Figures rules={value.gauges ? { ...rules, gauges: [] } : rules} sheet={foreseen} />
      {group("gauges", gauges, ({ name }) => boundsOf({ max: dig(foreseen, ["maxima", name]) }))}
    </>
  );
}

type BoundedProps = {
  stat: DefinedStat;
  bounds: string;
  path: string;
  value: number | undefined;
  onChange: (value: unknown) => void;
};

function Bounded({ stat: { name, min, max }, bounds, ...field }: BoundedProps) {
  const id = useUniqueId();
  return (
    <NumberField {...field} label={name} minimum={min} maximum={max} describedBy={id}>
      <small class="bounds" id={id}>
        {bounds}
      </small>
    </NumberField>
  );
}
