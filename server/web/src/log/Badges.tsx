// What a reader must know before trusting an entry.

import { t } from "../kit/language";
import { steadyList } from "../kit/signals";
import { word } from "../model/catalogue";
import { isSecret } from "../model/journal";
import { shown } from "../model/table";
import type { Assurance, Entry } from "../protocol/entries";

const contested = steadyList(() => Object.values(shown.contests.value).map(({ entry }) => entry));
const masked = steadyList(() => shown.campaign.value.masked ?? []);

export const isWhisper = (entry: Entry) => entry.command.type === "note" && isSecret(entry);

export const ASSURANCES: Record<Assurance, string> = {
  witnessed: t("contresigné", "witnessed"),
  signed: t("signé", "signed"),
  server: t("parole du serveur", "server’s word"),
  entered: t("dés saisis à la main", "dice entered by hand"),
};

/** If it is not the one with which its author joined. */
function otherDevice({ assurance, signature }: Entry) {
  if (!assurance || !(signature?.rank || signature?.relinked)) return undefined;
  const rank = signature.rank ?? 1;
  return t(`appareil n° ${rank}`, `device ${rank}`) + (signature.relinked ? t(", nouveau lien", ", new link") : "");
}

function revelation({ hidden_rolls: count = 0 }: Entry) {
  return count > 1
    ? t(`révélé, sur ${count} jets cachés`, `revealed, of ${count} hidden rolls`)
    : t("révélé", "revealed");
}

/** `explain` answers a tap on the word for its dice. A keyboard has the lens for that. */
export function Badges({ entry, explain }: { entry: Entry; explain?: () => void }) {
  const { seq, assurance, visibility, to_names, revealed, remarks = [] } = entry;
  const audience = [
    visibility !== "public" && (revealed ? revelation(entry) : word(visibility)),
    to_names && t(`pour ${to_names.join(", ")}`, `to ${to_names.join(", ")}`),
  ];
  const labels = [
    ...remarks,
    otherDevice(entry),
    ...(isWhisper(entry) ? [] : audience),
    contested.value.includes(seq) && t("contesté", "contested"),
    masked.value.includes(seq) && t("masqué aux joueurs", "masked from players"),
  ];
  const trust = assurance && (
    <span class={`badge assurance ${assurance}`} onClick={explain}>
      {ASSURANCES[assurance]}
    </span>
  );
  return (
    <>{[trust, ...labels.map((label) => label && <span class="badge">{label}</span>)].map((it) => it && [it, " "])}</>
  );
}
