// Fields that are typed in. The server judges their values, so that every message is in the reader's language.

import type { Signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useRef, useState } from "preact/hooks";
import { type Children, classes } from "../kit/controls";
import { useUniqueId } from "../kit/ids";
import { t } from "../kit/language";
import { useFault } from "./faults";

export type FieldProps<Value> = Children & {
  label: string;
  value: Value;
  onChange: (value: Value) => void;
  /** The field under which a refusal names it. */
  path?: string;
  required?: boolean;
  look?: string;
};

/** `<TextField label="Name" {...bind(name)} />` */
export const bind = <Value,>(held: Signal<Value>) => ({
  value: held.value,
  onChange: (value: Value) => void (held.value = value),
});

/** For a button that changes a value: its form and its dialog take that for typing. */
export const signalInput = (element: Element) => element.dispatchEvent(new Event("input", { bubbles: true }));

type Attributes = { id: string; "aria-required"?: true; "aria-invalid"?: boolean; "aria-describedby"?: string };
type LabelledProps = Omit<FieldProps<unknown>, "value" | "onChange"> & {
  control: (attributes: Attributes) => ComponentChildren;
};

/** A label, a control, any hint, and the refusal if there is one. */
export function Labelled({ label, path, required, look, control, children }: LabelledProps) {
  const [id, { note, aria }] = [useUniqueId(), useFault(path)];
  return (
    <div class={classes("field", look)}>
      <label for={id}>{label}</label>
      {control({ id, "aria-required": required || undefined, ...aria })}
      {children}
      {note}
    </div>
  );
}

export function Fieldset({
  label,
  path,
  look = "wide",
  children,
}: Pick<LabelledProps, "label" | "path" | "look" | "children">) {
  const { note } = useFault(path);
  return (
    <fieldset class={look}>
      <legend>{label}</legend>
      {children}
      {note}
    </fieldset>
  );
}

/** The text stays as it was typed for as long as it means the value, so that "1 " or "-" can be gone on with. */
export function useTyped<Value>(value: Value, onChange: (value: Value) => void, parse: (text: string) => Value) {
  const [typed, setTyped] = useState("");
  return {
    value: parse(typed) === parse(String(value ?? "")) ? typed : String(value ?? ""),
    onInput({ currentTarget }: { currentTarget: HTMLInputElement | HTMLTextAreaElement }) {
      setTyped(currentTarget.value);
      onChange(parse(currentTarget.value));
    },
  };
}

const asText = (text: string) => text.trim() || undefined;

/** What is not a whole number goes as it was typed, to be refused by name. */
export function asNumber(text: string) {
  const tidy = text.trim().replace(/^[−–-]\s*/, "-");
  return /^[+-]?\d{1,15}$/.test(tidy) ? Number(tidy) : tidy || undefined;
}

type TextProps<Value> = FieldProps<Value> & {
  placeholder?: string;
  rows?: number;
  password?: boolean;
  suggestions?: string[];
};

/** Its value is trimmed, and `undefined` when it is blank. With `rows`, it takes several lines. */
export const TextField = (props: TextProps<string | undefined>) => <TypedField look="wide" {...props} parse={asText} />;

/** For a number or a notation. */
export const AmountField = (props: TextProps<number | string | undefined>) => (
  <TypedField {...props} parse={asNumber} />
);

function TypedField<Value>(props: TextProps<Value> & { parse: (text: string) => Value }) {
  const { value, onChange, parse, placeholder, rows, password, suggestions, ...field } = props;
  const [typed, list] = [useTyped(value, onChange, parse), useUniqueId()];
  const control = (attributes: Attributes) => {
    const common = { ...attributes, ...typed, placeholder, autocomplete: "off" };
    if (rows) return <textarea {...common} rows={rows} />;
    if (password) return <input {...common} type="password" />;
    if (!suggestions) return <input {...common} type="text" />;
    return (
      <>
        <input {...common} type="text" list={list} />
        <datalist id={list}>
          {suggestions.map((suggestion) => (
            <option value={suggestion} />
          ))}
        </datalist>
      </>
    );
  };
  return <Labelled {...field} control={control} />;
}

type NumberProps = FieldProps<number | string | undefined> & {
  minimum?: number;
  maximum?: number;
  placeholder?: string;
  describedBy?: string;
};

export function NumberField(props: NumberProps) {
  const { value, onChange, minimum = -Infinity, maximum = Infinity, placeholder, describedBy, ...field } = props;
  const [typed, element] = [useTyped(value, onChange, asNumber), useRef<HTMLInputElement>(null)];

  function step(by: number) {
    const input = element.current!;
    input.value = String(Math.min(Math.max((Number(asNumber(input.value)) || 0) + by, minimum), maximum));
    signalInput(input);
  }

  const control = (attributes: Attributes) => (
    <div class="stepper">
      <button type="button" class="step" tabIndex={-1} aria-label={t("Moins", "Less")} onClick={() => step(-1)}>
        −
      </button>
      <input
        aria-describedby={describedBy}
        {...attributes}
        {...typed}
        ref={element}
        // A phone's number pad has no minus sign.
        inputMode={minimum < 0 ? "text" : "numeric"}
        autocomplete="off"
        placeholder={placeholder}
        onKeyDown={({ key }) => (key === "ArrowUp" ? step(1) : key === "ArrowDown" && step(-1))}
      />
      <button type="button" class="step" tabIndex={-1} aria-label={t("Plus", "More")} onClick={() => step(1)}>
        +
      </button>
    </div>
  );
  return <Labelled {...field} control={control} />;
}

export function FlagField({ label, value, onChange, path, look, children }: FieldProps<boolean>) {
  const { note, aria } = useFault(path);
  return (
    <div class={classes("field wide", look)}>
      <label class="flag">
        <input type="checkbox" checked={value} onInput={(event) => onChange(event.currentTarget.checked)} {...aria} />
        {label}
      </label>
      {children}
      {note}
    </div>
  );
}
