// What a part says without being unfolded, besides its own sentence.

import { dig } from "../kit/json";
import { fold, typeset } from "../kit/language";
import { idOf, type Part } from "./draft";
import type { Spot } from "./parts/shape";
import { INNER, Sentence } from "./sentence";
import { triedAction } from "./trial/asked";
import { chanceText } from "./trial/chances";
import { useWorkshop } from "./workshop";

/** What the trial found for it: an outcome's chance, or an effect's range. */
export function Figure({ spot: { part, path, trail, told } }: { spot: Spot }) {
  const workshop = useWorkshop();
  if (triedAction(workshop) !== trail[0]) return null;
  const chance = path.at(-2) === "outcomes" ? dig(told.trial?.odds?.outcomes, [part.name]) : undefined;
  const range = told.trial?.ranges?.find(({ field }) => field === path.join("."));
  const text = chance === undefined ? range && typeset(range.text) : chanceText(chance);
  const isNews =
    text && (chance !== undefined || !fold(typeset(workshop.sentences.value[idOf(part)] ?? "")).includes(fold(text)));
  return isNews ? <span class="badge">{text}</span> : null;
}

/** The sentences of all that a folded part holds. */
export function Digest({ spot }: { spot: Spot }) {
  const sentences = useWorkshop().sentences.value;
  const inner = INNER.flatMap((key) =>
    ((Array.isArray(spot.part[key]) ? spot.part[key] : []) as Part[]).map((part, rank) => ({
      ...spot,
      part,
      path: [...spot.path, key, rank],
    })),
  );
  return (
    <>
      {inner.map((each) => (
        <span class="inner" key={idOf(each.part)}>
          <Sentence name={each.part.name} text={sentences[idOf(each.part)] ?? "…"} />
          <Digest spot={each} />
        </span>
      ))}
    </>
  );
}
