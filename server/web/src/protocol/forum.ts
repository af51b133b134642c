// The staff's desk, and the standings.

import type { Moved } from "./changes";
import type { Order } from "./commands";
import type { Entry } from "./entries";
import type { ListedDuel, Review } from "./state";

export type DeskContest = { id: string; reason: string; entry: Entry; member_name?: string };

export type DeskSheet = {
  character: string;
  name: string;
  system: string;
  since: string;
  review: Review;
  member_name?: string;
  changes: Moved[];
  duels: ListedDuel[];
};

export type DeskDuel = ListedDuel & {
  overdue: boolean;
  member_name?: string;
  choices: { label: string; command: Order }[];
};

export type Desk = {
  counts: { contests: number; sheets: number; duels: number; overdue: number };
  contests: DeskContest[];
  sheets: DeskSheet[];
  duels: DeskDuel[];
};

export type Standing = {
  character: string;
  name: string;
  rank: number;
  retired?: true;
  wins?: number;
  losses?: number;
  draws?: number;
};

export type Standings = { standings: Standing[]; more: boolean };
