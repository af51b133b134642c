// The faces of dice that were rolled at the table, in place of the server's.

import { t } from "../../src/kit/language";
import { device } from "../../src/kit/storage";
import { mayEnterDice } from "../model/table.js";
import { freeText } from "./inputs.js";

export const rollsRealDice = () => mayEnterDice() && Boolean(device.get("real-dice"));

/** @returns {Field} */
export function realDiceField() {
  const field = freeText(t("Vrais dés, dans l’ordre", "Real dice, in order"), "", { examples: ["6 4 8"] });
  return { ...field, read: () => faces(field.read()) };
}

/** "6 4 8", percentile dice as they lie ("90 + 0"), or Fate dice ("+ 0 - +"). @param {string} [text] */
function faces(text) {
  const typed = text
    ?.replace(/\b(\d0)\s*\+\s*(\d)\b/g, "$1+$2")
    .split(/[\s,;]+/)
    .filter(Boolean);
  return typed?.map((face) => (/^\d{1,4}$/.test(face) && face !== "00" ? Number(face) : face));
}
