// The faces of dice that were rolled at the table, in place of the server's.

import { t } from "../kit/language";
import { type FieldProps, TextField } from "./inputs";

export const RealDiceField = (props: Omit<FieldProps<string | undefined>, "label">) => (
  <TextField label={t("Vrais dés, dans l’ordre", "Real dice, in order")} path="dice" placeholder="6 4 8" {...props} />
);

/** "6 4 8", percentile dice as they lie ("90 + 0"), or Fate dice ("+ 0 - +"). */
export function facesIn(text?: string) {
  const typed = text
    ?.replace(/\b(\d0)\s*\+\s*(\d)\b/g, "$1+$2")
    .split(/[\s,;]+/)
    .filter(Boolean);
  return typed?.map((face) => (/^\d{1,4}$/.test(face) && face !== "00" ? Number(face) : face));
}
