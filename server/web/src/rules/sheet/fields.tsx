// The fields of a sheet under a GM's own rules: its kind, its values by section, then its lists.

import { Fieldset } from "../../forms/inputs";
import { dig, type Json } from "../../kit/json";
import { t } from "../../kit/language";
import type { DefinedGauge, DefinedStat, Named } from "../../protocol/definitions";
import { PickField } from "../controls/pick";
import { Figures } from "./figures";
import { ListFields } from "./list";
import { Bounded, type Filling, StatField } from "./stat";
import { held, holding, isWritten, kindOf, partsFor, startingSheet } from "./values";
import "../../characters/sheet-fields.css";
import "./fields.css";

type Props = Filling & { path: string; onChange: (sheet: Json) => void };

const LEFT_BLANK = t(
  "Laissez vide une valeur « auto » : elle sera tirée aux dés, ou calculée, à la création.",
  "Leave an “auto” value blank, and it is rolled or worked out when the character is created.",
);

export function DefinedFields(props: Props) {
  const { rules, sheet, isNew, path, onChange } = props;
  const stats = partsFor(rules, sheet, rules.stats).filter(({ hidden }) => !hidden);
  const gauges = partsFor(rules, sheet, rules.gauges);
  const [ofStats, ofGauges] = [t("Caractéristiques", "Stats"), t("Jauges", "Gauges")];
  const titles = new Set([
    ...stats.map(({ section }) => section ?? ofStats),
    ...gauges.map(({ section }) => section ?? ofGauges),
  ]);
  return (
    <div class="rows defined-fields">
      {rules.kinds && rules.kinds.length > 1 && (
        <PickField
          label={t("Type de fiche", "Kind of sheet")}
          path={`${path}.kind`}
          options={rules.kinds.map(({ name }) => ({ value: name, label: name }))}
          value={kindOf(rules, sheet)!.name}
          onChange={(kind) => onChange(isNew ? startingSheet(rules, { ...sheet, kind }) : { ...sheet, kind })}
        />
      )}
      {!isNew && <Dropped rules={rules} sheet={sheet} />}
      {isNew && stats.some(({ start }) => start !== undefined) && <p class="muted">{LEFT_BLANK}</p>}
      {[...titles].map((title) => (
        <Section
          key={title}
          {...props}
          title={title}
          stats={stats.filter(({ section = ofStats }) => section === title)}
          gauges={gauges.filter(({ section = ofGauges }) => section === title)}
        />
      ))}
      <div class="folds">
        {partsFor(rules, sheet, rules.lists).map((list) => (
          <ListFields key={list.name} {...props} list={list} />
        ))}
      </div>
    </div>
  );
}

/** What a sheet holds that the kind just picked does not have. */
function Dropped({ rules, sheet }: Pick<Filling, "rules" | "sheet">) {
  const lacking = <Part extends Named>(parts: Part[] = [], isHeld: (part: Part) => unknown) => {
    const kept = partsFor(rules, sheet, parts).map(({ name }) => name);
    return parts.filter((part) => isHeld(part) && !kept.includes(part.name)).map(({ name }) => name);
  };
  const names = [
    ...lacking(rules.stats, (stat) => isWritten(stat) && held(sheet, stat) !== undefined),
    ...lacking(rules.gauges, ({ name }) => dig(sheet, ["gauges", name]) !== undefined),
    ...lacking(rules.lists, ({ name }) => Object.keys(dig(sheet, ["lists", name]) ?? {}).length),
  ].join(", ");
  if (!names) return null;
  return (
    <p class="notice" role="status">
      {t(`Avec ce type, la fiche perdra : ${names}.`, `As this kind, the sheet will lose: ${names}.`)}
    </p>
  );
}

/** A new character has no gauges yet: they are shown as they will start. */
function Section({
  title,
  stats,
  gauges,
  ...props
}: Props & { title: string; stats: DefinedStat[]; gauges: DefinedGauge[] }) {
  const { sheet, isNew, foreseen, path, onChange } = props;
  const [written, moved] = [stats.filter(isWritten), isNew ? [] : gauges];
  if (!written.length && !moved.length && !foreseen) return null;
  return (
    <Fieldset label={title}>
      <div class="fields">
        {written.map((stat) => (
          <StatField key={stat.name} {...props} stat={stat} values={sheet} />
        ))}
        {moved.map(({ name }) => (
          <Bounded
            key={name}
            label={name}
            max={dig(foreseen, ["maxima", name])}
            path={`${path}.gauges.${name}`}
            value={dig(sheet, ["gauges", name])}
            onChange={(level) => onChange(holding(sheet, "gauges", name, level))}
          />
        ))}
      </div>
      <Figures stats={stats.filter((stat) => !isWritten(stat))} gauges={isNew ? gauges : []} sheet={foreseen} />
    </Fieldset>
  );
}
