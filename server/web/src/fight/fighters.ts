// Who is in the fight, and what is known of each. Every reader is keyed, so that an entry redraws only the rows that it changed.

import { computed } from "@preact/signals";
import type { Json } from "../kit/json";
import { keyed, steadyList } from "../kit/signals";
import { send } from "../link/outbox";
import { shownLayout } from "../model/layouts";
import { complain } from "../model/refusals";
import { characterOf, games, nameOf, shown } from "../model/table";
import type { LayoutOf } from "../protocol/layouts";

export const steer = (type: string, args: Json = {}) => send({ type, args }).catch(complain);

export const hasTurnOrder = computed(() => shown.turns.value !== undefined);
export const turn = computed(() => shown.turns.value?.turn);
export const round = computed(() => shown.turns.value?.round);
export const participants = steadyList(() => shown.turns.value?.participants.map(({ id }) => id) ?? []);

const boardOf = (game: string) => shownLayout(`board:${game}`) as LayoutOf["board"] | null | undefined;

/** The games whose own combat is under way. */
export const gamesInCombat = steadyList(() => games().flatMap(({ key }) => (boardOf(key) ? [key] : [])));

/** In the turn order, then anyone else in a game's own combat. */
export const fighters = steadyList(() => {
  const others = gamesInCombat.value.flatMap((game) => boardOf(game)?.fighters ?? []).filter(characterOf);
  return [...new Set([...participants.value, ...others])];
});

const participantOf = (id: string) => shown.turns.value?.participants.find((each) => each.id === id);

/** A horde or a trap has a name of its own, and no sheet. */
export const fighterName = keyed((id) => participantOf(id)?.name ?? nameOf(id));
export const isCharacter = keyed((id) => characterOf(id) !== undefined);
export const valueOf = keyed((id) => participantOf(id)?.value);
export const hasTheTurn = keyed((id) => turn.value === id);
export const isDown = keyed((id) => Boolean(characterOf(id)?.down));
export const isOffstage = keyed((id) => Boolean(characterOf(id)?.offstage));
export const conditionsOf = keyed((id) => characterOf(id)?.conditions);
