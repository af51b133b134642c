// What a reader must know before trusting an entry.

import { t } from "../kit/language";
import { steadyList } from "../kit/signals";
import { word } from "../model/catalogue";
import { isSecret } from "../model/journal";
import { shown } from "../model/table";
import type { Entry } from "../protocol/entries";

const contested = steadyList(() => Object.values(shown.contests.value).map(({ entry }) => entry));
const masked = steadyList(() => shown.campaign.value.masked ?? []);

export const isWhisper = (entry: Entry) => entry.command.type === "note" && isSecret(entry);

export function Badges({ entry }: { entry: Entry }) {
  const { seq, dice, visibility, to_names, revealed, remarks = [] } = entry;
  const audience = [
    visibility !== "public" && (revealed ? t("révélé", "revealed") : word(visibility)),
    to_names && t(`pour ${to_names.join(", ")}`, `to ${to_names.join(", ")}`),
  ];
  const labels = [
    ...remarks,
    dice.some(({ source }) => source === "entered") && t("dés saisis à la main", "dice entered by hand"),
    ...(isWhisper(entry) ? [] : audience),
    contested.value.includes(seq) && t("contesté", "contested"),
    masked.value.includes(seq) && t("masqué aux joueurs", "masked from players"),
  ];
  return <>{labels.map((label) => label && [<span class="badge">{label}</span>, " "])}</>;
}
