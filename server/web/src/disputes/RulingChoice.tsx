// Uphold, correct, reroll or undo.

import { useUniqueId } from "../kit/ids";
import { say, t } from "../kit/language";
import { commandOf } from "../model/catalogue";
import type { Ruling } from "./rulings";

const MEANINGS: Record<Ruling, string> = {
  uphold: t(
    "L’entrée reste telle quelle, et la contestation est close.",
    "The entry stands, and the contest is closed.",
  ),
  correct: t("Les dés sont gardés : changez ce qui était faux.", "The dice are kept: change what was wrong."),
  reroll: t("De nouveaux dés, dans la situation d’alors.", "New dice, as things stood at the time."),
  undo: t(
    "L’entrée est barrée, comme si elle n’avait pas eu lieu.",
    "The entry is struck out, as if it never happened.",
  ),
};

type Props = { among: Ruling[]; value: Ruling; onChange: (ruling: Ruling) => void };

export function RulingChoice({ among, value, onChange }: Props) {
  const id = useUniqueId();
  return (
    <div class="rulings">
      {among.some((ruling) => ruling !== value) && (
        <div role="radiogroup" aria-label={t("Votre décision", "Your ruling")} aria-describedby={id}>
          {among.map((ruling) => (
            <label key={ruling}>
              <input type="radio" name={id} checked={ruling === value} onChange={() => onChange(ruling)} />
              <span>{say(commandOf(ruling).caption)}</span>
            </label>
          ))}
        </div>
      )}
      <p class="muted" id={id}>
        {MEANINGS[value]}
      </p>
    </div>
  );
}
