// What is being tried: which action, and on which sheets. Until the GM picks them, they are the likeliest.

import { dig, type Json } from "../../kit/json";
import { live } from "../../model/table";
import type { ReadyCharacter } from "../../protocol/definitions";
import { idOf, type Part } from "../draft";
import { kindOf, partsFor } from "../sheet/values";
import type { Sample, Workshop } from "../workshop";

export type Side = "sheet" | "opponent";

/** The source of a blank sheet, or for a target of the same sheet as the character's. */
export const PLAIN = "plain";

/** The one that is unfolded, or else the one that was picked. */
export function triedAction({ draft, open, tried }: Workshop): Part | undefined {
  const actions = draft.value.game.tests ?? [];
  const found = [open.value[0], tried.value.action].map((id) => actions.find((action) => idOf(action) === id));
  return found.find(Boolean) ?? actions.find(({ where }) => where !== "nowhere") ?? actions[0];
}

/** A ready character who can do the action, against a ready adversary. */
export function sampleOf(workshop: Workshop, side: Side): Sample {
  const [{ game }, action] = [workshop.draft.value, triedAction(workshop)];
  const canDoIt = ({ sheet }: ReadyCharacter) =>
    !action ||
    (partsFor(game, sheet, [{ name: action.name, only: action.only }]).length > 0 &&
      (!action.list || Object.keys(dig(sheet, ["lists", action.list]) ?? {}).length > 0));
  const isFoe = ({ sheet }: ReadyCharacter) => kindOf(game, sheet) !== game.kinds?.[0] && !kindOf(game, sheet)?.shared;
  const found = workshop.ready.value.find(side === "sheet" ? canDoIt : isFoe);
  return workshop.tried.value[side] ?? { source: found ? `ready:${found.name}` : PLAIN };
}

export function sheetOf(workshop: Workshop, side: Side): Json | undefined {
  const { source, sheet } = sampleOf(workshop, side);
  if (sheet) return sheet;
  if (source.startsWith("kind:")) return { kind: source.slice("kind:".length) };
  const ready = workshop.ready.value.find(({ name }) => source === `ready:${name}`);
  return (ready ?? live.characters.value[source])?.sheet;
}

export function trialOf(workshop: Workshop) {
  const action = triedAction(workshop);
  return {
    sheet: sheetOf(workshop, "sheet") ?? {},
    opponent: sheetOf(workshop, "opponent"),
    terms: action && { ...workshop.tried.value.terms[idOf(action)], test: action.name },
  };
}
