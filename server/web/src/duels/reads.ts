// What the server knows of duels beyond the state.

import type { Json } from "../kit/json";
import { ask } from "../model/table";
import type { ListedDuel } from "../protocol/state";

/** One forum post: the entries between two. */
export type Turn = { after: number; before: number };

let line: Promise<unknown> = Promise.resolve();

/** A dozen at once would fill the member's queue of reads, and get their next one refused. */
function askInTurn(path: string, query?: Json) {
  const answer = line.then(() => ask(path, { query }));
  line = answer.catch(() => {});
  return answer;
}

export const listedDuels = async (query: Json): Promise<ListedDuel[]> => (await askInTurn("duels", query)).duels;

export const listedDuel = async (duel: string): Promise<ListedDuel | undefined> => (await listedDuels({ duel }))[0];

export const turnsOf = (duel: string): Promise<{ turns: Turn[]; hidden: number[] }> =>
  askInTurn(`duels/${encodeURIComponent(duel)}/turns`);
