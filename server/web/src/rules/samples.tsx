// A sheet to try the rules on: a blank one, a ready character or one of the campaign's, which the GM may then change.

import { useState } from "preact/hooks";
import { SelectField } from "../forms/pickers";
import type { Json } from "../kit/json";
import { t } from "../kit/language";
import { need } from "../model/details";
import { cast, live, nameOf } from "../model/table";
import type { ReadyCharacter } from "../protocol/definitions";
import { DefinedFields } from "./sheet/fields";
import { sheetOf, useWorkshop } from "./workshop";

type Props = { side: "sheet" | "opponent"; label: string; ready: ReadyCharacter[]; foreseen?: Json };

export function SampleField({ side, label, ready, foreseen }: Props) {
  const { game, draft, tried } = useWorkshop();
  const [rules, sample, [isOpen, setOpen]] = [draft.value.game, tried.value[side], useState(false)];
  const [characters, kinds] = [live.characters.value, rules.kinds ?? []];
  const blank = t("Fiche vierge", "A blank sheet");
  const sources: { value: string | undefined; label: string; sheet?: Json }[] = [
    { value: undefined, label: side === "sheet" ? blank : t("La même fiche", "The same sheet") },
    ...kinds.slice(Number(side === "sheet")).map(({ name }) => ({
      value: `kind:${name}`,
      label: `${blank} (${name})`,
      sheet: { kind: name },
    })),
    ...cast()
      .filter((id) => characters[id]?.system === game.key)
      .map((id) => ({ value: id, label: t(`${nameOf(id)} (en jeu)`, `${nameOf(id)} (in play)`) })),
    ...ready.map(({ name, sheet }) => ({ value: `ready:${name}`, label: name, sheet })),
  ];
  const set = (source?: string, sheet?: Json) => (tried.value = { ...tried.value, [side]: { source, sheet } });
  // In a crowd, a character may have come without its sheet.
  if (sample?.source && characters[sample.source]) need(sample.source);
  return (
    <div>
      <SelectField
        label={label}
        options={sources}
        value={sample?.source}
        onChange={(source) => set(source, sources.find(({ value }) => value === source)?.sheet)}
      />
      <details onToggle={(event) => setOpen(event.currentTarget.open)}>
        <summary>{t("Changer ses valeurs", "Change its values")}</summary>
        {isOpen && (
          <DefinedFields
            rules={rules}
            path={side}
            isNew={!sheetOf(sample)?.maxima}
            sheet={sheetOf(sample) ?? {}}
            foreseen={foreseen}
            onChange={(sheet) => set(sample?.source, sheet)}
          />
        )}
      </details>
    </div>
  );
}
