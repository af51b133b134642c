// The editor's inputs. Each is drawn from the draft and writes to it, and shows the refusal that names it.

import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Button, type Children, classes, IconButton } from "../kit/controls";
import type { Json } from "../kit/json";
import { t } from "../kit/language";
import type { Option } from "../protocol/commands";
import { followNames, type Item, item } from "./draft";
import { keyOf } from "./mentions";
import { namesFor, Suggestions, type Use } from "./suggestions";
import { idOf, TAKE_BACK, useWorkshop } from "./workshop";

/** A field of an item, or of the draft itself. */
type Place = { owner: Json; field: string };
type Labelled = Place & { label: string };

function useMistake({ owner, field }: Place) {
  const fault = useWorkshop().fault.value;
  return fault && fault.owner.id === owner.id && fault.field === field && !fault.isBlank ? fault.message : undefined;
}

export function FaultAt(place: Place) {
  const message = useMistake(place);
  return message ? (
    <p class="error" id={`${idOf(place.owner, place.field)}-fault`}>
      {message}
    </p>
  ) : null;
}

type FramedProps = Labelled & Children & { look?: string; control: (attributes: Json) => ComponentChildren };

/** Its children and its refusal stand beside the field rather than in it, so that they take the whole row. */
function Framed({ owner, field, label, look, control, children }: FramedProps) {
  const [id, mistake, box] = [idOf(owner, field), useMistake({ owner, field }), useRef<HTMLDivElement>(null)];

  // What appears under the field being typed in may lie behind the buttons.
  useLayoutEffect(() => {
    let last: Element = box.current!;
    if (!last.contains(document.activeElement)) return;
    while (last.nextElementSibling?.matches(".suggestions, .error")) last = last.nextElementSibling;
    if (last !== box.current) last.scrollIntoView({ block: "nearest" });
  }, [mistake, Boolean(children)]);

  return (
    <>
      <div class={classes("field", look)} data-key={field} ref={box}>
        <label for={id}>{label}</label>
        {control({ id, ...(mistake && { "aria-invalid": true, "aria-describedby": `${id}-fault` }) })}
      </div>
      {children}
      <FaultAt owner={owner} field={field} />
    </>
  );
}

const AS_TYPED = { class: "formula", autocapitalize: "none", autocorrect: "off", spellcheck: false } as const;

/** With `use`, it holds a formula. */
export function Text({ hint, use, ...framed }: Labelled & { look?: string; hint?: string; use?: Use }) {
  const { owner, field } = framed;
  const { draft, typing, edit, set } = useWorkshop();
  const [input, [caret, setCaret]] = [useRef<HTMLInputElement>(null), useState(0)];
  const [id, value] = [idOf(owner, field), owner[field] ?? ""];
  const followCaret = () => setCaret(input.current!.selectionEnd ?? 0);
  const control = (attributes: Json) => (
    <input
      {...attributes}
      {...(use && { ...AS_TYPED, onKeyUp: followCaret, onClick: followCaret })}
      ref={input}
      value={value}
      placeholder={hint}
      autocomplete="off"
      // The names stay under a formula until another input is entered: hiding them on blur would move what is being tapped.
      onFocus={() => (typing.value = id)}
      onInput={({ currentTarget }) => (set(owner, field, currentTarget.value), followCaret())}
      onChange={() => field === "name" && edit(draft.value, followNames)}
    />
  );
  return (
    <Framed {...framed} control={control}>
      {use && typing.value === id && (
        <Suggestions input={input} text={value} caret={caret} names={namesFor(draft.value, use, owner)} />
      )}
    </Framed>
  );
}

/** A name that is no longer defined stays in the list, beside its refusal. */
export function Choice({ options, value, ...framed }: Labelled & { options: Option[]; value?: string; look?: string }) {
  const { owner, field } = framed;
  const { set } = useWorkshop();
  const held: string = value ?? owner[field] ?? "";
  const found = options.find((option) => keyOf(option.value) === keyOf(held));
  const control = (attributes: Json) => (
    <select
      {...attributes}
      value={found?.value ?? held}
      onInput={(event) => set(owner, field, event.currentTarget.value)}
    >
      {(found ? options : [...options, { value: held, label: held || "—" }]).map((option) => (
        <option value={option.value}>{option.label}</option>
      ))}
    </select>
  );
  return <Framed {...framed} control={control} />;
}

export function Flag({ owner, field, label }: Labelled) {
  const { set } = useWorkshop();
  return (
    <label class="flag">
      <input type="checkbox" checked={Boolean(owner[field])} onInput={() => set(owner, field, !owner[field])} />
      {label}
    </label>
  );
}

export const optionsOf = (items: Item[]): Option[] =>
  items.filter(({ known }) => known).map(({ known }) => ({ value: known, label: known }));

type AddProps = Labelled & {
  values: Json;
  /** The new item's field that takes the focus. */
  first?: string;
  /** How many items stay last in the list. */
  kept?: number;
  onAdded?: (made: Item) => void;
};

export function AddButton({ owner, field, label, values, first = "name", kept = 0, onAdded }: AddProps) {
  const { edit, focus } = useWorkshop();
  function add() {
    const made = item(values);
    edit(owner, (copy) => copy[field].splice(copy[field].length - kept, 0, made));
    onAdded?.(made);
    focus(idOf(made, first));
  }
  return (
    <Button icon="plus" look="quiet" onClick={add}>
      {label}
    </Button>
  );
}

/** The item of that rank in a list. */
type Listed = Place & { rank: number; name: string };

export function RemoveButton({ owner, field, rank, name }: Listed) {
  const { edit, focus } = useWorkshop();
  function remove() {
    edit(owner, (copy) => copy[field].splice(rank, 1), t(`Retiré : ${name}.`, `Removed: ${name}.`));
    focus(TAKE_BACK);
  }
  return <IconButton icon="bin" label={t(`Retirer : ${name}`, `Remove: ${name}`)} onClick={remove} />;
}

/** Up, down and away. The last `kept` items stay in place. */
export function Arranging({ kept = 0, ...listed }: Listed & { kept?: number }) {
  const { owner, field, rank, name } = listed;
  const { edit, focus } = useWorkshop();
  function mover(way: "up" | "down", to: number, label: string) {
    const [id, isStuck] = [idOf(owner[field][rank], way), to < 0 || to >= owner[field].length - kept];
    function move() {
      if (isStuck) return;
      edit(owner, (copy) => copy[field].splice(to, 0, ...copy[field].splice(rank, 1)));
      focus(id);
    }
    return <IconButton icon={way} id={id} label={label} aria-disabled={isStuck || undefined} onClick={move} />;
  }
  return (
    <div class="arranging">
      {mover("up", rank - 1, t(`Monter : ${name}`, `Move up: ${name}`))}
      {mover("down", rank + 1, t(`Descendre : ${name}`, `Move down: ${name}`))}
      <RemoveButton {...listed} />
    </div>
  );
}
