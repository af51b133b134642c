// Which commands the viewer may send.

import { commandOf, gameOfCommand } from "../model/catalogue";
import { cast, controls, isStaff, mayAct, mayAdminister, myCharacters } from "../model/table";

const CORE_PLAY = ["answer", "roll", "note", "extra.change", "turns.roll", "table.roll"];

/** Unlike housekeeping, play can be secret and may take dice. */
export const isPlay = (type: string) => Boolean(gameOfCommand(type)) || CORE_PLAY.includes(type);

export function maySend(type: string) {
  const { role, args, for_moderators } = commandOf(type);
  const needsCharacter = args.required?.some((name: string) => name.startsWith("character"));
  if (!for_moderators) return mayAdminister();
  const hasCharacter = () => myCharacters().length > 0 || cast().some(controls);
  return mayAct() && (isStaff() || (role === "player" && (!needsCharacter || hasCharacter())));
}

export const controlsAnyone = () => mayAct() && (isStaff() ? cast() : myCharacters()).length > 0;
