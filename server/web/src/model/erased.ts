// Words for what an erasure left in the state, which keeps its placeholders, such as "[…85.5]".

import type { Json } from "../kit/json";
import { t } from "../kit/language";

const PLACEHOLDER = /\[…\d+(\.\d+)?\]/g;
const MEMBER = t("Un ancien membre", "A former member");
const CHARACTER = t("Personnage sans nom", "Nameless character");
const WORDS = t("[texte effacé]", "[erased text]");

/** For any other text that comes from the state, such as a note on a sheet. */
export const readable = (text: string, words = WORDS) => text.replace(PLACEHOLDER, words);

function rename(holder: Json | undefined, field: string, words?: string) {
  if (typeof holder?.[field] === "string") holder[field] = readable(holder[field], words);
}

/** Changes a state or a patch that has just been read. Names on sheets stay, since commands look things up by them. */
export function nameTheErased<Fresh extends Json>(state: Fresh): Fresh {
  for (const member of Object.values<Json>(state.members ?? {})) rename(member, "name", MEMBER);
  for (const character of Object.values<Json>(state.characters ?? {})) {
    rename(character, "name", CHARACTER);
    rename(character, "alias", CHARACTER);
  }
  for (const contest of Object.values<Json>(state.contests ?? {})) rename(contest, "reason");
  rename(state.campaign, "name");
  rename(state.session, "title");
  rename(state.scene, "title");
  return state;
}
