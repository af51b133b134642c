// Adding, copying, moving and removing the parts of a list.

import { SelectField } from "../forms/pickers";
import { Button, IconButton } from "../kit/controls";
import { t } from "../kit/language";
import { freeName, identified, idOf, type Part, partsIn, patched, withoutFormerNames } from "./draft";
import type { Field, Spot } from "./parts/shape";
import { TAKE_BACK, useWorkshop, type Workshop } from "./workshop";

export type PartsField = Field & { control: "parts" };

/** `owner` is the part, or the game, whose field holds the list. */
export type Listed = { owner: Spot; field: PartsField };

export const partsOf = ({ owner, field }: Listed): Part[] => owner.part[field.key] ?? [];

export const selectorOf = (part: Part) => `[data-part="${idOf(part)}"]`;

function rearrange(workshop: Workshop, { owner, field }: Listed, change: (parts: Part[]) => unknown, told?: string) {
  workshop.edit(
    owner.part,
    (now) => {
      const parts = [...(now[field.key] ?? [])];
      change(parts);
      return patched(now, { [field.key]: parts.length ? parts : undefined });
    },
    told,
  );
  // They are known by their paths, which have just moved.
  workshop.blame(undefined);
  workshop.told.value = { ...workshop.told.value, cautions: [] };
}

function insert(workshop: Workshop, listed: Listed, model: Part, rank: number) {
  // Formulas read stats, gauges and conditions alike, so a name is free only if the whole game lacks it.
  const rivals = listed.owner.path.length ? partsOf(listed) : partsIn(listed.owner.game).map(([, part]) => part);
  const name = model.name
    ? freeName(
        model.name,
        rivals.map((part) => part.name ?? ""),
      )
    : model.name;
  const part = identified(JSON.parse(JSON.stringify({ ...model, name })));
  rearrange(workshop, listed, (parts) => parts.splice(rank, 0, part));
  workshop.open.value = [...listed.owner.trail, part].map(idOf);
  workshop.focus(`${selectorOf(part)} > .item-body :is(input, select)`);
}

export function AddButton(listed: Listed) {
  const [workshop, parts, { shape, add }] = [useWorkshop(), partsOf(listed), listed.field];
  const staysLast = shape.endsWithOtherwise && parts.length > 0 && !("when" in parts.at(-1)!);
  const rank = parts.length - Number(Boolean(staysLast));
  return (
    <Button icon="plus" look="quiet" onClick={() => insert(workshop, listed, shape.fresh(listed.owner, parts), rank)}>
      {add}
    </Button>
  );
}

const moved = (from: number, to: number) => (parts: Part[]) => parts.splice(to, 0, ...parts.splice(from, 1));

/** Where the first that fits wins, a part's place is as much its rule as its condition is. */
export function Placing({ rank, ...listed }: Listed & { rank: number }) {
  const [workshop, parts] = [useWorkshop(), partsOf(listed)];
  const others = parts.filter((_, other) => other !== rank);
  if (others.length < 2 || rank === others.length) return null;
  function move(to: number) {
    rearrange(workshop, listed, moved(rank, to));
    workshop.focus(`${selectorOf(parts[rank])} .placing select`);
  }
  return (
    <div class="fields">
      <SelectField
        label={t("Passe avant", "Comes before")}
        look="placing"
        options={others.map(({ name }, value) => ({ value, label: name }))}
        value={rank}
        onChange={move}
      />
    </div>
  );
}

export function Arranging({ rank, name, ...listed }: Listed & { rank: number; name: string }) {
  const [workshop, parts] = [useWorkshop(), partsOf(listed)];

  function mover(way: "up" | "down", to: number, label: string) {
    const isStuck = to < 0 || to >= parts.length;
    function move() {
      if (isStuck) return;
      rearrange(workshop, listed, moved(rank, to));
      workshop.focus(`${selectorOf(parts[rank])} > .item-top .${way}`);
    }
    return <IconButton icon={way} look={way} label={label} aria-disabled={isStuck || undefined} onClick={move} />;
  }

  function remove() {
    rearrange(workshop, listed, (all) => all.splice(rank, 1), t(`Retiré : ${name}.`, `Removed: ${name}.`));
    workshop.focus(`#${TAKE_BACK}`);
  }

  const copy = () => insert(workshop, listed, withoutFormerNames(parts[rank]), rank + 1);
  return (
    <div class="arranging">
      {parts.length > 1 && mover("up", rank - 1, t(`Monter : ${name}`, `Move up: ${name}`))}
      {parts.length > 1 && mover("down", rank + 1, t(`Descendre : ${name}`, `Move down: ${name}`))}
      <IconButton icon="copy" label={t(`Dupliquer : ${name}`, `Duplicate: ${name}`)} onClick={copy} />
      <IconButton icon="bin" label={t(`Retirer : ${name}`, `Remove: ${name}`)} onClick={remove} />
    </div>
  );
}
