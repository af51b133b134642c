// The numbers of a map, each set in one tap.

import { useState } from "preact/hooks";
import { Mistake } from "../forms/faults";
import { Fieldset } from "../forms/inputs";
import { useUniqueId } from "../kit/ids";
import type { Json } from "../kit/json";
import { fold, t } from "../kit/language";
import { labelOf } from "../model/catalogue";
import type { Game } from "../protocol/games";
import { numeral } from "../sheets/spell";

/** By the game's word for it, if its schema names one. */
export function levelOf(level: number, schema: Json, game: Game) {
  const key = schema["x-words"] + level;
  return game.words[key] ? labelOf(key, game) : numeral(level);
}

type Props = {
  game: Game;
  label: string;
  path: string;
  /** Of each number. */
  schema: Json;
  scale: number[];
  value: Json;
  onChange: (map: Json) => void;
};

export function ScaleField({ game, label, path, schema, scale, value, onChange }: Props) {
  const [id, entries] = [useUniqueId(), Object.entries(value)];
  // What the whole sheet's form has set may lie off the scale.
  const levelsWith = (held: unknown) =>
    typeof held === "number" ? [...new Set([...scale, held])].sort((a, b) => a - b) : scale;
  const change = (rank: number, entry: [string, unknown]) =>
    onChange(Object.fromEntries(entries.map((old, other) => (other === rank ? entry : old))));
  return (
    <Fieldset label={label} path={path} look="wide scale">
      {entries.map(([key, held], rank) => (
        <div class="scale-row" role="radiogroup" aria-label={labelOf(key, game)}>
          <Key
            game={game}
            name={key}
            others={entries.map(([other]) => other).filter((other) => other !== key)}
            onChange={(name) => change(rank, [name, held])}
          />
          <div class="segments">
            {levelsWith(held).map((level) => (
              <label key={level}>
                <input
                  type="radio"
                  name={`${id}-${rank}`}
                  checked={level === held}
                  onInput={() => change(rank, [key, level])}
                />
                <span>
                  {scale[0] < 0 && level > 0 && "+"}
                  {levelOf(level, schema, game)}
                </span>
              </label>
            ))}
          </div>
        </div>
      ))}
    </Fieldset>
  );
}

type KeyProps = { game: Game; name: string; others: string[]; onChange: (name: string) => void };

/** A key that the game has no word for is the table's own, and can be renamed. */
function Key({ game, name, others, onChange }: KeyProps) {
  const [typed, setTyped] = useState(Object.hasOwn(game.words, name) ? undefined : name);
  if (typed === undefined) return <b>{labelOf(name, game)}</b>;

  function mistakeIn(text: string) {
    const isTaken = others.some((other) => [other, labelOf(other, game)].map(fold).includes(fold(text)));
    if (isTaken) return t(`« ${text} » figure deux fois.`, `“${text}” is listed twice.`);
    return !text && t("Il faut un nom.", "It needs a name.");
  }

  function onInput({ currentTarget: { value } }: { currentTarget: HTMLInputElement }) {
    setTyped(value);
    if (!mistakeIn(value.trim())) onChange(value.trim());
  }

  const mistake = mistakeIn(typed.trim());
  return (
    <>
      <input type="text" aria-label={labelOf("name", game)} autocomplete="off" value={typed} onInput={onInput} />
      {mistake && <Mistake>{mistake}</Mistake>}
    </>
  );
}
