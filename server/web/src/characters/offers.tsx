// A step that is a choice: its offers, and the little that the one taken asks for.

import { useFault } from "../forms/faults";
import { SelectField } from "../forms/pickers";
import { plain, startOf } from "../forms/schema";
import { SchemaField } from "../forms/SchemaFields";
import { useUniqueId } from "../kit/ids";
import type { Json } from "../kit/json";
import { say, t } from "../kit/language";
import { labelOf } from "../model/catalogue";
import type { Game, Offer } from "../protocol/games";
import type { Pick } from "./draft";
import { levelOf } from "./scale";

type Props = {
  game: Game;
  label: string;
  offers: Offer[];
  /** As it stands before this pick. */
  sheet: Json;
  value?: Pick | null;
  onChange: (pick: Pick) => void;
};

export function OffersField({ game, label, offers, sheet, value, onChange }: Props) {
  const [name, definitions] = [useUniqueId(), game.sheet.$defs ?? {}];
  const { note } = useFault(value ? `sheet.${offers[value.offer]?.field}` : undefined);
  const context = { definitions, whole: sheet, game };
  const schemaOf = ({ field, row }: Offer) =>
    plain(plain(game.sheet.properties[field], definitions)[row ? "items" : "additionalProperties"], definitions);

  function raisable(offer: Offer) {
    const [schema, by] = [schemaOf(offer), offer.by!];
    return Object.entries<number>(sheet[offer.field] ?? {})
      .filter(([, level]) => level + by <= (schema.maximum ?? Infinity))
      .map(([key, level]) => ({ value: key, label: `${labelOf(key, game)} → ${levelOf(level + by, schema, game)}` }));
  }

  function take(offer: Offer, rank: number) {
    const row = offer.row && startOf({ schema: schemaOf(offer), required: true }, offer.row, context);
    onChange({ offer: rank, row, key: row ? undefined : raisable(offer)[0]?.value });
  }

  function details(offer: Offer, pick: Pick) {
    if (!offer.row) {
      const choose = (key?: string) => onChange({ ...pick, key });
      return (
        <SelectField
          label={t("Votre choix", "Your choice")}
          look="wide"
          options={raisable(offer)}
          value={pick.key}
          onChange={choose}
        />
      );
    }
    return Object.entries<Json>(schemaOf(offer).properties)
      .filter(([part]) => !Object.hasOwn(offer.row!, part))
      .map(([part, schema]) => (
        <SchemaField
          key={part}
          label={labelOf(part, game)}
          schema={plain(schema, definitions)}
          context={context}
          required={schemaOf(offer).required?.includes(part)}
          value={pick.row?.[part]}
          onChange={(fresh) => onChange({ ...pick, row: { ...pick.row, [part]: fresh } })}
        />
      ));
  }

  return (
    <div class="offers" role="radiogroup" aria-label={label}>
      {offers.map((offer, rank) => (
        <div class={value?.offer === rank ? "offer taken" : "offer"}>
          <label>
            <input type="radio" name={name} checked={value?.offer === rank} onInput={() => take(offer, rank)} />
            {say(offer.title)}
          </label>
          {value?.offer === rank && (
            <div class="rows">
              <div class="fields">{details(offer, value)}</div>
              {note}
            </div>
          )}
        </div>
      ))}
    </div>
  );
}
