// Who could borrow a character.

import { ownerOf, shown } from "../model/table";

export const borrowersOf = (character: string) =>
  Object.entries(shown.members.value).flatMap(([id, { role, sponsor }]) =>
    role === "player" && !sponsor && id !== ownerOf(character) ? [id] : [],
  );
