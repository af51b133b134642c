// The fields of a whole sheet: its plain values in sight, and each list folded.

import { plain, slotsOf } from "../forms/schema";
import { SchemaFields } from "../forms/SchemaFields";
import { type Children, classes } from "../kit/controls";
import { isMap, type Json } from "../kit/json";
import { t } from "../kit/language";
import { labelOf } from "../model/catalogue";
import { rulesOf } from "../model/definition";
import type { Game } from "../protocol/games";
import { DefinedFields } from "../rules/sheet/fields";
import "./sheet-fields.css";

const NOTES = "notes";

export type SheetProps = { game: Game; schema: Json; value: Json; onChange: (sheet: Json) => void; path: string };

type Props = SheetProps & {
  /** What the server makes of it. */
  foreseen?: Json;
  isInPlay?: boolean;
  /** Whether a field is one of those that are seldom needed here. */
  isRare?: (name: string) => boolean;
};

export function SheetFields({ foreseen, isInPlay, isRare = () => false, ...sheet }: Props) {
  const { game, schema, value } = sheet;
  const rules = rulesOf(game);
  const slots = slotsOf(schema, { definitions: schema.$defs ?? {}, whole: value }).filter(
    ({ name }) => name !== NOTES && !rules,
  );
  const rare = slots.map(({ name }) => name).filter(isRare);
  const usual = slots.map(({ name }) => name).filter((name) => !isRare(name));
  const isLong = (name: string) => ["array", "object"].includes(plain(schema.properties[name], schema.$defs).type);
  return (
    <div class="rows sheet-fields">
      {rules && <DefinedFields {...sheet} rules={rules} sheet={value} isNew={!isInPlay} foreseen={foreseen} />}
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
