// The games, as the server describes them.

import type { Json } from "../kit/json";
import type { Bilingual } from "../kit/language";

export type Command = {
  caption: Bilingual;
  role: "player" | "gm";
  for_moderators: boolean;
  args: Json;
  gm_args: string[];
  player_choices: string[];
  alternatives: string[];
  group: boolean;
  undoable: boolean;
  revealable?: false;
  confirmation?: Bilingual;
};

/** It adds `by` to one number of a map, or a `row` to a list. */
export type Offer = { title: Bilingual; field: string; by?: number; row?: Json };

/** One page of a character's creation. */
export type Step = {
  title: Bilingual;
  advice: Bilingual;
  fields: string[];
  scale?: number[];
  offers?: Offer[];
  picks?: number;
};

export type Game = {
  key: string;
  title: Bilingual;
  credit: Bilingual;
  words: Record<string, Bilingual>;
  commands: Record<string, Command>;
  sheet: Json;
  options: Json;
  shared: Json;
  has_duels: boolean;
  /** The command by which a GM defines its rules, if they do. */
  defined_by?: string;
  creation: { steps: Step[]; start: Json; gm_fields: string[] };
  pregens: { name: string; sheet: Json }[];
};
