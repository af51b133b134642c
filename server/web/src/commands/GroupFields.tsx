// A group roll: what all its rolls share, then one row for each character.

import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { Fieldset } from "../forms/inputs";
import { classes, IconButton } from "../kit/controls";
import { equal, type Json } from "../kit/json";
import { t } from "../kit/language";
import { gameOfCommand } from "../model/catalogue";
import type { FormField, Option } from "../protocol/commands";
import { type Arguments, lineSchemaOf, schemaOf, withValue } from "./arguments";
import { Everyone, Field, Folded, isSet, Search } from "./Field";

export function GroupFields({ field, form }: { field: FormField; form: Arguments }) {
  const { type, schema: whole, alternatives } = form.resolved!;
  const [schema, game, lines] = [lineSchemaOf(field, whole), gameOfCommand(type), field.value as Json[]];
  const common = field.line!.filter(({ asked, from_sheet }) => asked && !from_sheet);
  const [shared, setShared] = useState<Json>(() =>
    Object.fromEntries(common.map(({ name, value }) => [name, lines.length ? lines[0][name] : value])),
  );
  const rare = common.filter((each) => each.rare);
  const ticked: string[] = lines.map(({ character }) => character);

  function tick(ids: string[]) {
    const lineOf = (character: string) => lines[ticked.indexOf(character)] ?? { character, ...shared };
    form.set(field, ids.map(lineOf));
  }

  function share(one: FormField, value: unknown) {
    const changed = (line: Json) => withValue(line, one, value, alternatives);
    setShared(changed(shared));
    form.set(field, lines.map(changed));
  }

  const drawShared = (one: FormField) => (
    <Field
      key={one.name}
      field={one}
      {...{ schema, game }}
      value={shared[one.name] ?? undefined}
      onChange={(value) => share(one, value)}
    />
  );

  function drawRow(option: Option) {
    const rank = ticked.indexOf(option.value);
    const line: Json | undefined = lines[rank];
    const change = (fresh: Json) => form.set(field, Object.assign([...lines], { [rank]: fresh }));
    const drawOwn = (one: FormField) => (
      <Field
        key={one.name}
        field={one}
        {...{ schema, game }}
        path={`${field.name}.${rank}.${one.name}`}
        value={line![one.name] ?? undefined}
        onChange={(value) => change(withValue(line!, one, value, alternatives))}
      />
    );
    // The server's lines are a moment behind those that were ticked.
    const own = (line && field.lines!.find(([whose]) => whose.value === option.value)) || [];
    return (
      <Row
        key={option.value}
        name={option.label}
        isTicked={Boolean(line)}
        onTick={() => tick(line ? ticked.filter((id) => id !== option.value) : [...ticked, option.value])}
        isApart={Boolean(line) && common.some(({ name }) => !equal(line![name] ?? null, shared[name] ?? null))}
        fields={own.filter(({ asked }) => asked)}
        draw={drawOwn}
      />
    );
  }

  return (
    <>
      <div class="fields">{common.filter((each) => !each.rare).map(drawShared)}</div>
      {rare.length > 0 && (
        <Folded
          title={t("Autres options", "More options")}
          isInUse={rare.some((one) => isSet(shared[one.name] ?? undefined, schemaOf(one, schema)))}
        >
          {rare.map(drawShared)}
        </Folded>
      )}
      <Fieldset label={t("Qui lance ?", "Who rolls?")} path={field.name}>
        <Search field={field} form={form} />
        <Everyone field={field} most={schemaOf(field, whole).maxItems} value={ticked} onChange={tick} />
        <ul class="rollers">{field.options!.map(drawRow)}</ul>
      </Fieldset>
    </>
  );
}

type RowProps = {
  name: string;
  isTicked: boolean;
  onTick: () => void;
  /** Whether its roll differs from what the others share. */
  isApart: boolean;
  fields: FormField[];
  draw: (field: FormField) => ComponentChildren;
};

function Row({ name, isTicked, onTick, isApart, fields, draw }: RowProps) {
  const [isUnfolded, setUnfolded] = useState(isApart);
  return (
    <li>
      <div class={classes("roller", isTicked && "ticked")} role="group" aria-label={name}>
        <label class="flag">
          <input type="checkbox" checked={isTicked} onInput={onTick} />
          {name}
          {isApart && <small class="muted">{t("ajusté", "adjusted")}</small>}
        </label>
        {isTicked && (
          <IconButton
            icon="settings"
            label={t(`Ajuster le jet : ${name}`, `Adjust the roll: ${name}`)}
            aria-expanded={isUnfolded}
            onClick={() => setUnfolded(!isUnfolded)}
          />
        )}
        <div class="fields">{fields.filter(({ from_sheet }) => isUnfolded || from_sheet).map(draw)}</div>
      </div>
    </li>
  );
}
