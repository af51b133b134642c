// A condition: a row of comparisons that are picked from lists, or else typed.

import { useState } from "preact/hooks";
import { type FieldProps, Fieldset } from "../../forms/inputs";
import { Button, classes, IconButton } from "../../kit/controls";
import { capitalised, t } from "../../kit/language";
import type { Option } from "../../protocol/commands";
import type { Readable } from "../../protocol/definitions";
import { likeliest } from "../parts/readable";
import { labelled } from "../parts/shape";
import { FormulaInput } from "./formula";
import { type Clause, clausesOf, conditionOf, isOneName, keyOf } from "./spelling";

const SIGNS = labelled({
  ">=": t("vaut au moins", "is at least"),
  ">": t("dépasse", "is more than"),
  "<=": t("vaut au plus", "is at most"),
  "<": t("est sous", "is less than"),
  "=": t("vaut", "is"),
  "!=": t("ne vaut pas", "is not"),
});
const JOINTS = labelled({ and: t("et", "and"), or: t("ou", "or") });
const TICKED = [
  { value: 1, label: t("oui", "yes") },
  { value: 0, label: t("non", "no") },
];
const SHORT_CHARS = 6;
const TYPED = { value: "", label: t("Un nombre ou une formule…", "A number or a formula…") };

type Props = FieldProps<string | undefined> & { names: Readable[]; hint?: string };

export function ConditionField({ label, value = "", onChange, names, hint, path, look, children }: Props) {
  const [isTyping, setTyping] = useState(false);
  // Clauses that are half written have no spelling to be read back from.
  const [written, setWritten] = useState<Clause[]>([]);
  const clauses = conditionOf(written) === value ? written : clausesOf(value);

  function write(fresh: Clause[]) {
    setWritten(fresh);
    onChange(conditionOf(fresh) || undefined);
  }

  function add() {
    const first = likeliest(names);
    const answer = answersOf(first)?.[0];
    write([
      ...clauses!,
      { joint: "and", left: first?.formula ?? "", sign: answer ? "=" : ">=", right: String(answer?.value ?? 1) },
    ]);
  }

  const isPicked = clauses && !isTyping;
  return (
    <Fieldset label={label} path={path} look={classes("field clauses", look, isPicked && !clauses.length && "unset")}>
      {isPicked ? (
        clauses.map((clause, rank) => (
          <Comparison
            key={`${rank}/${clauses.length}`}
            {...{ clause, rank, names }}
            onChange={(fresh) => write(clauses.flatMap((old, other) => (other === rank ? (fresh ?? []) : old)))}
          />
        ))
      ) : (
        <FormulaInput
          {...{ value, names, label }}
          isText
          hint={t("ex. @total >= 10 et @force > 2", "e.g. @total >= 10 and @strength > 2")}
          attributes={{ "aria-label": label, onFocus: () => setTyping(true) }}
          onChange={(text) => onChange(text as string | undefined)}
        />
      )}
      <div class="inline">
        {isPicked && !clauses.length && hint && <small>{hint}</small>}
        {isPicked && (
          <Button icon="plus" look="quiet" onClick={add}>
            {clauses.length ? t("Et, ou…", "And, or…") : t("Poser une condition", "Set a condition")}
          </Button>
        )}
        {clauses && (isTyping || clauses.length > 0) && (
          <Button look="quiet" onClick={() => setTyping(!isTyping)}>
            {isTyping ? t("Choisir dans des listes", "Pick from lists") : t("Écrire à la main", "Type it instead")}
          </Button>
        )}
      </div>
      {children}
    </Fieldset>
  );
}

const findName = (names: Readable[], text: string) =>
  isOneName(text) ? names.find(({ formula }) => keyOf(formula) === keyOf(text)) : undefined;

const answersOf = (name?: Readable) => (name?.type === "flag" ? TICKED : name?.options);

type ComparisonProps = { clause: Clause; rank: number; names: Readable[]; onChange: (clause?: Clause) => void };

function Comparison({ clause, rank, names, onChange }: ComparisonProps) {
  const change = (changes: Partial<Clause>) => onChange({ ...clause, ...changes });
  const answers = answersOf(findName(names, clause.left));
  const isAnswer = answers?.some(({ value }) => String(value) === clause.right);
  const signs =
    isAnswer && answers === TICKED ? SIGNS.filter(({ value }) => [clause.sign, "="].includes(value)) : SIGNS;
  const against = t("Comparée à", "Compared with");

  function setLeft(left: string) {
    const first = answersOf(findName(names, left))?.[0];
    change(first ? { left, sign: "=", right: String(first.value) } : { left });
  }

  return (
    <div class="comparison" role="group" aria-label={t(`Comparaison ${rank + 1}`, `Comparison ${rank + 1}`)}>
      {rank > 0 && (
        <div class="joint">
          <Select
            label={t("Et, ou", "And, or")}
            options={JOINTS}
            value={clause.joint}
            onChange={(joint) => change({ joint: joint as Clause["joint"] })}
          />
        </div>
      )}
      <Operand label={t("Valeur", "Value")} names={names} text={clause.left} onChange={setLeft} />
      <div class="sign">
        <Select
          label={t("Comparaison", "Comparison")}
          options={signs}
          value={clause.sign}
          onChange={(sign) => change({ sign })}
        />
      </div>
      {isAnswer ? (
        <div class="operand">
          <Select label={against} options={answers!} value={clause.right} onChange={(right) => change({ right })} />
        </div>
      ) : (
        <Operand label={against} names={names} text={clause.right} onChange={(right) => change({ right })} />
      )}
      <IconButton
        icon="close"
        label={t("Retirer la comparaison", "Remove the comparison")}
        onClick={() => onChange()}
      />
    </div>
  );
}

type OperandProps = { label: string; names: Readable[]; text: string; onChange: (text: string) => void };

/** A lone name shows as its label in a list. Anything else is a formula. */
function Operand({ label, names, text, onChange }: OperandProps) {
  const [isTyping, setTyping] = useState(false);
  const name = isTyping ? undefined : findName(names, text);
  // A choice is offered as one test for each option, which still holds if the options change places.
  const offered = names.filter((each) => each === name || !each.options);
  const options = [TYPED, ...offered.map(({ formula, label }) => ({ value: formula, label: capitalised(label) }))];
  return (
    <div class={classes("operand", (name?.label ?? text).length > SHORT_CHARS && "long")}>
      {name ? (
        <Select {...{ label, options }} value={name.formula} onChange={(to) => (to ? onChange(to) : setTyping(true))} />
      ) : (
        <FormulaInput
          {...{ label, names }}
          isText
          value={text}
          attributes={{ "aria-label": label, onFocus: () => setTyping(true) }}
          onChange={(typed) => onChange(String(typed ?? ""))}
          onPicked={(formula) => (setTyping(false), onChange(formula))}
        />
      )}
    </div>
  );
}

type SelectProps = { label: string; options: Option[]; value: string; onChange: (value: string) => void };

const Select = ({ label, options, value, onChange }: SelectProps) => (
  <select aria-label={label} value={value} onInput={(event) => onChange(event.currentTarget.value)}>
    {options.map((option) => (
      <option value={option.value}>{option.label}</option>
    ))}
  </select>
);
