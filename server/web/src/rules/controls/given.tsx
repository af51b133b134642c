// The answers that a rule gives, in the player's place, to the questions of an action.

import { useState } from "preact/hooks";
import { type FieldProps, Fieldset } from "../../forms/inputs";
import { IconButton } from "../../kit/controls";
import type { Json } from "../../kit/json";
import { t } from "../../kit/language";
import type { ActionInput, Readable } from "../../protocol/definitions";
import { patched } from "../draft";
import { optionsOf, YES_OR_NO } from "../parts/shape";
import { FormulaField } from "./formula";
import { PickField } from "./pick";

const ADD = t("Répondre à une question…", "Answer a question…");
const TYPED = { value: null, label: t("Une formule…", "A formula…") };

const answersTo = (input?: ActionInput) => (input?.type === "flag" ? YES_OR_NO : optionsOf(input?.options ?? []));

type Props = FieldProps<Json | undefined> & { inputs: ActionInput[]; names: Readable[] };

export function GivenField({ label, value = {}, onChange, inputs, names, path, look, children }: Props) {
  const inputOf = (name: string) => inputs.find((input) => input.name === name);
  const unanswered = inputs.filter(({ name }) => !Object.hasOwn(value, name));

  function answer(name: string, given: unknown) {
    const all = patched(value, { [name]: given });
    onChange(Object.keys(all).length ? all : undefined);
  }

  return (
    <Fieldset label={label} path={path} look={`field given ${look}`}>
      {Object.keys(value).map((name) => (
        <div class="answer" key={name}>
          <Answer
            label={name}
            path={`${path}.${name}`}
            input={inputOf(name)}
            names={names}
            value={value[name]}
            onChange={(given) => answer(name, given ?? "")}
          />
          <IconButton
            icon="close"
            label={t(`Retirer : ${name}`, `Remove: ${name}`)}
            onClick={() => answer(name, undefined)}
          />
        </div>
      ))}
      {unanswered.length > 0 && (
        <select
          aria-label={ADD}
          value=""
          onInput={({ currentTarget: { value: name } }) =>
            name && answer(name, answersTo(inputOf(name))[0]?.value ?? 0)
          }
        >
          <option value="">{ADD}</option>
          {unanswered.map(({ name }) => (
            <option key={name}>{name}</option>
          ))}
        </select>
      )}
      {children}
    </Fieldset>
  );
}

function Answer({ input, names, ...field }: FieldProps<any> & { input?: ActionInput; names: Readable[] }) {
  const [[isTyping, setTyping], answers] = [useState(false), answersTo(input)];
  if (isTyping || !answers.some(({ value }) => value === field.value))
    return <FormulaField {...field} names={names.filter(({ type }) => type !== "dice" || input?.type !== "number")} />;
  const choose = (value: unknown) => (value === null ? (setTyping(true), field.onChange("")) : field.onChange(value));
  return <PickField {...field} options={[...answers, TYPED]} onChange={choose} />;
}
