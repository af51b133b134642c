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
  creation: { steps: { title: Bilingual; advice: Bilingual; fields: string[] }[]; start: Json };
  pregens: { name: string; sheet: Json }[];
};
