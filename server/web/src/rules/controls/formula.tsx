// A formula, with a picker of the names that it may read.

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { asNumber, type FieldProps, Labelled, signalInput, useTyped } from "../../forms/inputs";
import { classes } from "../../kit/controls";
import type { Json } from "../../kit/json";
import { capitalised, fold, t } from "../../kit/language";
import type { Formula, Readable } from "../../protocol/definitions";
import { keyOf, nameAt } from "./spelling";

const AS_TYPED = { autocomplete: "off", autocapitalize: "none", autocorrect: "off", spellcheck: false } as const;
const SHORT_CHARS = 14;
const MOST = 60;
const SEARCHED = 12;

const asText = (text: string) => text.trim() || undefined;

/** Two values side by side would mean nothing, and a sum is what is mostly meant. After a lone `d` comes a die's size. */
function jointAfter(text: string) {
  const awaitsAValue = /\s(and|or|et|ou)\s+$/i.test(text) || /(^|[^\p{L}\d_.@])\d*d$/iu.test(text);
  return /[\p{L}\d)}%!]\s*$/u.test(text) && !awaitsAValue ? " + " : "";
}

type InputProps = {
  value: Formula | undefined;
  onChange: (value: Formula | undefined) => void;
  names: Readable[];
  /** What the field is called, for the button of its picker. */
  label: string;
  hint?: string;
  /** Whether a bare number stays a text. */
  isText?: boolean;
  attributes: Json;
  /** Called in place of inserting a name into a field that holds no more than a number. */
  onPicked?: (formula: string) => void;
};

export function FormulaInput({ value, onChange, names, label, hint, isText, attributes, onPicked }: InputProps) {
  const typed = useTyped<Formula | undefined>(value, onChange, isText ? asText : asNumber);
  const input = useRef<HTMLInputElement>(null);
  const [[begun, setBegun], [isPicking, setPicking]] = [useState(""), useState(false)];

  function insert({ formula }: Readable) {
    const field = input.current!;
    setPicking(false);
    if (onPicked && /^\d*$/.test(field.value.trim())) return onPicked(formula);
    const [start, caret] = [field.selectionStart ?? 0, field.selectionEnd ?? 0];
    const { begun: stem, end } = nameAt(field.value, caret);
    const from = start < caret ? start : end - (begun ? stem.length : 0);
    field.setRangeText(jointAfter(field.value.slice(0, from)) + formula, from, Math.max(end, caret), "end");
    field.focus();
    signalInput(field);
    setBegun("");
  }

  const isBegun = ({ formula, label }: Readable) => [formula, label].some((text) => keyOf(text).includes(keyOf(begun)));
  const isWhole = names.some(({ formula }) => keyOf(formula) === keyOf(begun));
  const completions = begun && !isWhole ? names.filter(isBegun) : [];
  const isOffering = isPicking || completions.length > 0;

  // Escape closes the list, and not the dialog. Safari gives no focus to the button that opened it.
  useLayoutEffect(() => {
    if (!isOffering) return;
    const field = input.current!;
    function dismiss(event: KeyboardEvent) {
      const dialog = (event.target as Element).closest("dialog");
      if (event.key !== "Escape" || (dialog && !dialog.contains(field))) return;
      event.preventDefault();
      field.focus();
      setPicking(false);
      setBegun("");
    }
    document.addEventListener("keydown", dismiss);
    return () => document.removeEventListener("keydown", dismiss);
  }, [isOffering]);

  return (
    <>
      <div class="formula-box">
        <input
          {...attributes}
          {...AS_TYPED}
          ref={input}
          value={typed.value}
          placeholder={hint}
          onInput={(event) => {
            typed.onInput(event);
            setBegun(nameAt(event.currentTarget.value, event.currentTarget.selectionEnd ?? 0).begun);
          }}
        />
        {names.length > 0 && (
          <button
            type="button"
            class="step"
            aria-expanded={isPicking}
            aria-label={t(`Insérer une valeur : ${label}`, `Insert a value: ${label}`)}
            title={t("Insérer une valeur", "Insert a value")}
            onClick={() => (setPicking(!isPicking), setBegun(""))}
          >
            @
          </button>
        )}
      </div>
      {isPicking ? <Picker names={names} onPick={insert} /> : <Names names={completions} onPick={insert} />}
    </>
  );
}

type NamesProps = { names: Readable[]; onPick: (name: Readable) => void };

function Picker({ names, onPick }: NamesProps) {
  const [sought, setSought] = useState("");
  const search = t("Chercher une valeur", "Search for a value");
  const found = names.filter(({ label }) => fold(label).includes(fold(sought.trim())));
  return (
    <div class="picker">
      {names.length > SEARCHED && (
        <input
          type="search"
          value={sought}
          aria-label={search}
          placeholder={search}
          onInput={(event) => setSought(event.currentTarget.value)}
          onKeyDown={(event) => event.key === "Enter" && found[0] && (event.preventDefault(), onPick(found[0]))}
        />
      )}
      <Names names={found} onPick={onPick} />
    </div>
  );
}

function Names({ names, onPick }: NamesProps) {
  if (!names.length) return null;
  return (
    <div class="suggestions" role="group" aria-label={t("Valeurs à insérer", "Values to insert")}>
      {names.slice(0, MOST).map((name) => (
        <button
          type="button"
          class="step"
          key={name.formula}
          title={name.formula}
          // Tapping a name must not close a phone's keyboard.
          onMouseDown={(event) => event.preventDefault()}
          onClick={() => onPick(name)}
        >
          {capitalised(name.label)}
        </button>
      ))}
      {names.length > MOST && <small>…</small>}
    </div>
  );
}

type Props = FieldProps<Formula | undefined> & Pick<InputProps, "names" | "hint" | "isText">;

export function FormulaField({ value, onChange, names, hint, isText, look, ...field }: Props) {
  // It keeps its width while it is typed in.
  const [isLong] = useState(String(value ?? "").length > SHORT_CHARS);
  return (
    <Labelled
      {...field}
      look={classes("of-formula", isLong && "long", look)}
      control={(attributes) => (
        <FormulaInput {...{ value, onChange, names, hint, isText, attributes }} label={field.label} />
      )}
    />
  );
}
