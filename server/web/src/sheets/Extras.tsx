// What a character of any game has beside its sheet: extra gauges and counters, and saved rolls.

import { nudge, openAdjustment, openExtra, openSavedRoll, openSavedRolls, sendAtOnce } from "../commands/open";
import { openHistory } from "../disputes/open";
import { openConditions } from "../fight/open";
import { Button, classes } from "../kit/controls";
import { Icon } from "../kit/icons";
import { t } from "../kit/language";
import { labelOf } from "../model/catalogue";
import { readable } from "../model/erased";
import { characterOf, controls, mayEditSheets, plays } from "../model/table";
import type { Extra, SavedRoll } from "../protocol/state";
import { Glow } from "./Glow";
import { useLayout } from "./layouts";
import { numeral } from "./spell";
import { Bar, Was } from "./Values";

/** A card has no titles. */
type Props = { id: string; isWhole?: boolean };

export function Extras({ id, isWhole }: Props) {
  const layout = useLayout(isWhole ? `sheet:${id}` : `card:${id}`);
  const extras = characterOf(id)?.extras;
  if (!extras) return null;
  const open = (extra: Extra) =>
    controls(id) ? openAdjustment(id, extra) : openHistory(id, ["@extras", extra.name, "value"], extra.name);
  return (
    <div class="group" data-key="extras">
      {isWhole && <h3>{labelOf("extras")}</h3>}
      <div class="extras">
        {extras.map((extra) => (
          <ExtraRow
            key={extra.name}
            id={id}
            extra={extra}
            was={layout?.extras_were?.[extra.name]}
            mayChange={controls(id)}
            onOpen={() => open(extra)}
          />
        ))}
      </div>
    </div>
  );
}

type RowProps = { id?: string; extra: Extra; was?: number; mayChange: boolean; onOpen?: () => unknown };

const MOST_SEGMENTS = 16;

const Segments = ({ value, maximum }: { value: number; maximum: number }) =>
  Array.from({ length: maximum }, (_, rank) => <i key={rank} class={classes("segment", rank < value && "filled")} />);

/** With no `id` it is the whole table's, and a short gauge is drawn as a clock's segments. */
export function ExtraRow({ id, extra, was, mayChange, onOpen }: RowProps) {
  const { name, value, maximum, secret } = extra;
  const Figure = !id && maximum && maximum <= MOST_SEGMENTS ? Segments : Bar;
  const Gauge = onOpen ? "button" : "div";
  const step = (by: number, label: string, isAtItsEnd: boolean) =>
    mayChange && (
      <Button
        look="step"
        icon={by < 0 ? "minus" : "plus"}
        aria-label={label}
        disabled={isAtItsEnd}
        onClick={() => nudge(id, name, by)}
      />
    );
  return (
    <div class="extra" data-key={name}>
      {step(-1, t(`${name} : un de moins`, `${name}: one less`), Boolean(maximum) && value === 0)}
      <Gauge type={onOpen && "button"} class={classes("gauge", was !== undefined && "just-moved")} onClick={onOpen}>
        <span class="name">
          {name}
          {secret && (
            <>
              {" "}
              <span class="badge">secret</span>
            </>
          )}
        </span>{" "}
        <span class="value">
          <Was value={was} />
          {numeral(value)}
          {maximum && <small> / {maximum}</small>}
        </span>
        {maximum && (
          <span class="figure" aria-hidden="true">
            <Figure value={value} maximum={maximum} />
          </span>
        )}
        <Glow at={value} />
      </Gauge>
      {step(1, t(`${name} : un de plus`, `${name}: one more`), value === maximum)}
    </div>
  );
}

/** A card has them only for whoever plays its character. */
export function SavedRolls({ id, isWhole }: Props) {
  const { saved_rolls: rolls, hidden } = characterOf(id) ?? {};
  if (!rolls || !(isWhole || (controls(id) && plays(id)))) return null;

  function tile({ id: key, name, notation }: SavedRoll) {
    const words = (
      <span class="name">
        {readable(name)}
        {isWhole && <small> {notation}</small>}
      </span>
    );
    const roll = () =>
      sendAtOnce({ type: "roll", args: { character: id, notation, label: name, saved: hidden } }, readable(name));
    return controls(id) ? (
      <button type="button" class="stat live" key={key} data-key={key} onClick={roll}>
        <Icon name="die" />
        {words}
      </button>
    ) : (
      <div class="stat" key={key} data-key={key}>
        {words}
      </div>
    );
  }

  return (
    <div class="group" data-key="saved rolls">
      {isWhole && <h3>{labelOf("saved_rolls")}</h3>}
      <div class="inline saved-rolls">{rolls.map(tile)}</div>
      {isWhole && controls(id) && (
        <div class="beside">
          <Button look="quiet" onClick={() => openSavedRolls(id)}>
            {t("Modifier les jets enregistrés", "Edit the saved rolls")}
          </Button>
        </div>
      )}
    </div>
  );
}

export function Additions({ id }: { id: string }) {
  if (!characterOf(id)?.sheet || !controls(id)) return null;
  return (
    <div class="inline" data-key="additions">
      <Button look="quiet" icon="plus" onClick={() => openConditions(id)}>
        {t("État", "Condition")}
      </Button>
      {mayEditSheets() && (
        <Button look="quiet" icon="plus" onClick={() => openExtra(id)}>
          {t("Jauge ou compteur", "Gauge or counter")}
        </Button>
      )}
      <Button look="quiet" icon="plus" onClick={() => openSavedRoll({ character: id })}>
        {labelOf("saved_roll")}
      </Button>
    </div>
  );
}
