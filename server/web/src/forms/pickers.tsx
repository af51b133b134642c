// Fields that are chosen from a list. One with too many options to draw gets a search box.

import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { classes } from "../kit/controls";
import { fold, t } from "../kit/language";
import type { Option } from "../protocol/commands";
import { type FieldProps, Fieldset, Labelled } from "./inputs";

const WHOLE = 100;
const DRAWN = 30;
const SOUGHT_CHARS = 60;
const LONG_LABEL = 16;

export const SearchBox = ({
  label,
  value,
  onChange,
  drawn,
  found,
}: FieldProps<string> & { drawn: number; found: number }) => (
  <div class="narrowing">
    <input
      type="search"
      autocomplete="off"
      maxLength={SOUGHT_CHARS}
      value={value}
      onInput={(event) => onChange(event.currentTarget.value)}
      aria-label={t(`Chercher : ${label}`, `Search: ${label}`)}
      placeholder={t("Chercher par nom", "Search by name")}
      onKeyDown={(event) => event.key === "Enter" && event.preventDefault()}
    />
    <small class="muted" aria-live="polite">
      {t(`${drawn} sur ${found}`, `${drawn} of ${found}`)}
    </small>
  </div>
);

/** `search` is the box of a list that the server cuts. */
type Listed = { options: Option[]; search?: ComponentChildren };

/** What is chosen stays in the list, whatever is sought. */
function useNarrowing(
  label: string,
  options: Option[],
  isChosen: (value: unknown) => boolean,
  onFound?: (first?: Option) => void,
) {
  const [typed, setTyped] = useState("");
  if (options.length <= WHOLE) return { listed: options };

  function find(text: string) {
    const sought = fold(text.trim());
    return sought ? options.filter((option) => fold(option.label).includes(sought)) : options;
  }

  function seek(text: string) {
    setTyped(text);
    if (text.trim()) onFound?.(find(text)[0]);
  }

  const found = find(typed);
  const first = new Set(found.slice(0, DRAWN));
  const box = <SearchBox label={label} value={typed} onChange={seek} drawn={first.size} found={found.length} />;
  return { box, listed: options.filter((option) => first.has(option) || isChosen(option.value)) };
}

/** It shows a blank while `value` is none of its options, and offers one if it `mayBeBlank`. */
export function SelectField<Value>(props: FieldProps<Value> & Listed & { mayBeBlank?: boolean }) {
  const { value, onChange, options, mayBeBlank, search, look, required, ...field } = props;
  const { box = search, listed } = useNarrowing(
    field.label,
    options,
    (one) => one === value,
    (first) => onChange(first?.value),
  );
  const hasBlank = mayBeBlank || !listed.some((option) => option.value === value);
  const all = hasBlank ? [{ value: undefined, label: "—" }, ...listed] : listed;
  const isWide = box || listed.some((option) => option.label.length > LONG_LABEL);
  const chosen = Math.max(
    all.findIndex((option) => option.value === value),
    0,
  );
  return (
    <Labelled
      {...field}
      look={classes(look, isWide && "wide")}
      control={(attributes) => (
        <>
          {box}
          <select
            {...attributes}
            value={chosen}
            onInput={(event) => onChange(all[event.currentTarget.selectedIndex].value)}
          >
            {all.map((option, rank) => (
              <option value={rank}>{option.label}</option>
            ))}
          </select>
        </>
      )}
    />
  );
}

/** Any number of the options, in the order in which they were ticked. */
export function ChipsField<Value>(props: FieldProps<Value[]> & Listed) {
  const { label, value: ticked, onChange, options, path, look, search, children } = props;
  const { box = search, listed } = useNarrowing(label, options, (one) => ticked.includes(one as Value));
  const toggle = (one: Value) =>
    onChange(ticked.includes(one) ? ticked.filter((other) => other !== one) : [...ticked, one]);
  return (
    <Fieldset label={label} path={path} look="field wide">
      {box}
      <div class={classes("inline", look)}>
        {listed.map((option) => (
          <label class="chip" key={option.value}>
            <input type="checkbox" checked={ticked.includes(option.value)} onInput={() => toggle(option.value)} />
            {option.label}
          </label>
        ))}
      </div>
      {children}
    </Fieldset>
  );
}
