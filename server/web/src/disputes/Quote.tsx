// An entry, as another screen quotes it.

import { t, typeset } from "../kit/language";
import type { Quoted } from "../protocol/changes";

export const numbered = (seq: number) => t(`n°\u00a0${seq}`, `#${seq}`);

export const Quote = ({ entry: { seq, text } }: { entry: Quoted }) => (
  <p class="story">
    {typeset(text ?? t(`Entrée n° ${seq}, derrière l’écran du MJ`, `Entry ${seq}, behind the GM’s screen`))}
  </p>
);

export const headline = ({ text = "" }: Quoted) => text;
