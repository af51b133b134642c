// Values that no layout has put in words, such as those of a file or a form.

import { t } from "../kit/language";
import { word } from "../model/catalogue";
import { findName } from "../model/table";
import type { Game } from "../protocol/games";

const ID = /^[0-9a-f]{16}$/;
const GONE = t("quelqu’un qui n’est plus là", "someone who has left");

export const numeral = (value: number | string) => String(value).replace(/^-/, "−");

/** With a game, its keys are translated. */
export function spell(value: any, game?: Game): string {
  if (typeof value === "number") return numeral(value);
  if (typeof value === "boolean") return value ? t("oui", "yes") : t("non", "no");
  if (value === undefined || value === null || value.length === 0) return "—";
  if (typeof value === "string") return ID.test(value) ? (findName(value) ?? GONE) : game ? word(value, game) : value;
  if (Array.isArray(value)) return value.map((item) => spell(item, game)).join(", ");
  const { name, ...rest } = value;
  const details = Object.entries(rest)
    .map(([key, item]) => `${word(key, game)} ${spell(item, game)}`)
    .join(", ");
  return name ? `${name} (${details})` : details;
}
