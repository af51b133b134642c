// What the server asks about a file. Each answer is a parameter to send it again with.

import { Button } from "../kit/controls";
import type { Json } from "../kit/json";
import { t, typeset } from "../kit/language";

export type Answer = { label: string; param: string; value: string };

const ANOTHER = t("Lire comme un autre champ…", "Read as another field…");

export const Questions = (props: { questions: Json[]; onAnswer: (answer: Answer, question: string) => void }) => (
  <>
    {props.questions.map(({ text, choices, others }) => (
      <div class="question rows" role="group" aria-label={text} key={text}>
        {(text as string).split("\n").map((line) => (
          <p>{typeset(line)}</p>
        ))}
        <div class="inline">
          {(choices as Answer[]).map((answer) => (
            <Button onClick={() => props.onAnswer(answer, text)}>{typeset(answer.label)}</Button>
          ))}
          {others && (
            <select
              aria-label={ANOTHER}
              onChange={({ currentTarget: { value } }) => value && props.onAnswer(others[value], text)}
            >
              <option value="">{ANOTHER}</option>
              {(others as Answer[]).map(({ label }, rank) => (
                <option value={rank}>{label}</option>
              ))}
            </select>
          )}
        </div>
      </div>
    ))}
  </>
);
