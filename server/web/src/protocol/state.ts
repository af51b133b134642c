// The state of a campaign, as one member may see it.

import type { Json } from "../kit/json";
import type { Order } from "./commands";
import type { Game } from "./games";

export type Role = "gm" | "moderator" | "player" | "spectator";

export type Member = { name: string; role: Role; sponsor?: string };

export type Character = {
  name: string;
  system: string;
  owner?: string;
  /** While it is lent, its `owner` is the borrower. */
  lent_by?: string;
  hidden?: true;
  /** Every player may act for it. */
  shared?: true;
  offered?: true;
  offstage?: true;
  alias?: string;
  sheet?: Json;
  extras?: Extra[];
  saved_rolls?: SavedRoll[];
  conditions?: Condition[];
  down?: true;
  review?: Review;
  brief?: true;
};

export type Readers = "gm" | "owner";

export type Notes = { [readers in Readers]?: string } & { written_for?: string };

export type Review = { status: "submitted" | "sent_back"; submission?: string; changed?: string[]; reason?: string };

export type Condition = { name: string; rounds?: number };

/** Only one of the whole table may be `secret`. */
export type Extra = { name: string; value: number; maximum?: number; secret?: true };

/** One that comes with a game's rules has its `system`. Of the others, only staff get the `text`. */
export type RandomTable = { name: string; text?: string; secret?: true; system?: string };

export type SavedRoll = { id: string; name: string; notation: string };

export type Participant = { id: string; name?: string; value?: number; secret?: true };

export type Turns = { participants: Participant[]; turn?: string; round?: number; lowest_first?: true };

export type Duel = {
  system: string;
  characters: string[];
  status: string;
  turn?: string;
  expects?: string;
  winner?: string;
  names?: Record<string, string>;
  brief?: true;
};

export type ListedDuel = Duel & {
  id: string;
  names: Record<string, string>;
  fought: boolean;
  seq: number;
  at: string;
  since?: string;
  deadline?: string;
  reminded?: string;
  held_by?: string[];
  contested?: number[];
};

export type RollRequest = {
  command: Order;
  visibility: string;
  characters: string[];
  waiting: string[];
  note?: string;
};

export type State = {
  campaign: {
    name: string;
    systems: string[];
    options: Json;
    masked?: number[];
    creation?: Record<string, Game["creation"]>;
  };
  members: Record<string, Member>;
  characters: Record<string, Character>;
  duels: Record<string, Duel>;
  requests: Record<string, RollRequest>;
  contests: Record<string, { entry: number; member: string; reason: string }>;
  systems: Record<string, Json>;
  notes?: Record<string, Notes>;
  session?: { id: string; title: string };
  scene?: { title: string; systems: Record<string, Json> };
  turns?: Turns;
  turn_notation?: string;
  extras?: Extra[];
  tables?: Record<string, RandomTable>;
};

export type Session = {
  id: string;
  title: string;
  at: string;
  first: number;
  last: number;
  summary?: string;
  summary_seq?: number;
};
