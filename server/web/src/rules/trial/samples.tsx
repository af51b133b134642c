// A sheet to try the rules on: a blank one, a ready character or one of the campaign's, which the GM may then change.

import { useState } from "preact/hooks";
import { SelectField } from "../../forms/pickers";
import type { Json } from "../../kit/json";
import { t } from "../../kit/language";
import { need } from "../../model/details";
import { cast, live, nameOf } from "../../model/table";
import { DefinedFields } from "../sheet/fields";
import { type Sample, useWorkshop } from "../workshop";
import { PLAIN, sampleOf, sheetOf, type Side } from "./asked";

const BLANK = t("Fiche vierge", "A blank sheet");

export function SampleField({ side, label, foreseen }: { side: Side; label: string; foreseen?: Json }) {
  const [workshop, [isOpen, setOpen], characters] = [useWorkshop(), useState(false), live.characters.value];
  const { game, draft, tried, ready } = workshop;
  const [rules, { source }] = [draft.value.game, sampleOf(workshop, side)];
  const sheet = sheetOf(workshop, side) ?? sheetOf(workshop, "sheet") ?? {};
  const kinds = rules.kinds?.slice(side === "sheet" ? 1 : 0) ?? [];
  const sources = [
    { value: PLAIN, label: side === "sheet" ? BLANK : t("La même fiche", "The same sheet") },
    ...kinds.map(({ name }) => ({ value: `kind:${name}`, label: `${BLANK} (${name})` })),
    ...cast()
      .filter((id) => characters[id]?.system === game.key)
      .map((id) => ({ value: id, label: t(`${nameOf(id)} (en jeu)`, `${nameOf(id)} (in play)`) })),
    ...ready.value.map(({ name }) => ({ value: `ready:${name}`, label: name })),
  ];
  const set = (sample: Sample) => (tried.value = { ...tried.value, [side]: sample });
  // In a crowd, a character may have come without its sheet.
  if (characters[source]) need(source);
  return (
    <div class="sample">
      <SelectField label={label} options={sources} value={source} onChange={(to = PLAIN) => set({ source: to })} />
      <details onToggle={(event) => setOpen(event.currentTarget.open)}>
        <summary>{t("Changer ses valeurs", "Change its values")}</summary>
        {isOpen && (
          <DefinedFields
            {...{ rules, sheet, foreseen }}
            path={side}
            isNew={!sheet.maxima}
            onChange={(changed) => set({ source, sheet: changed })}
          />
        )}
      </details>
    </div>
  );
}
