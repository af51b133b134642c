// The two private notes of a character, and who reads each.

import { t } from "../kit/language";
import { keyed } from "../kit/signals";
import { isOfStaff, isStaff, keeperOf, memberOf, shown } from "../model/table";
import type { Notes, Readers } from "../protocol/state";

export const TITLES: Record<Readers, string> = {
  owner: t("Note privée", "Private note"),
  gm: t("Note du MJ", "GM’s note"),
};

export const notesOf = keyed<Notes | undefined>((id) => shown.notes.value?.[id]);

/** `former` is the player for whom it was written, if the character is no longer theirs. */
export function audienceOf(character: string, readers: Readers, former?: string) {
  if (readers === "gm") return t("Aucun joueur ne la lit.", "No player reads it.");
  if (!isStaff()) return t("Entre vous et le MJ.", "Between you and the GM.");
  if (former)
    return t(
      "Écrite pour son ancien joueur : plus aucun ne la lit.",
      "Written for its former player: none reads it any more.",
    );
  const player = memberOf(keeperOf(character) ?? "");
  if (!player || isOfStaff(player)) return t("Pour qui prendra ce personnage.", "For whoever takes this character.");
  return t(`Entre vous et ${player.name}.`, `Between you and ${player.name}.`);
}
