// The shapes that the JSDoc comments name. They mirror api/shapes.py and greffier_domain/screen.py.

type Json = Record<string, any>;
type Child = Node | string | number | false | null | undefined | Child[];
type Tag<Name> = Name extends keyof HTMLElementTagNameMap ? HTMLElementTagNameMap[Name] : HTMLElement;
type ElementOf<Selector> = Selector extends `${infer Name}.${string}` ? Tag<Name> : Tag<Selector>;
type Bilingual = { fr: string; en: string };
type Role = "gm" | "moderator" | "player" | "spectator";

type Marks = { marks?: string[]; counts_as?: number };
type Die = Marks & { sides: number; face: number; purpose: string; source: "server" | "entered"; from_seq?: number };
type Roll = {
  name: string;
  test: string;
  faces: number[];
  threshold: string;
  verdict: string;
  success?: boolean;
  critical?: boolean;
};

/** With `hidden`, it has only `seq` and `hash`, and perhaps `changed` and `next_commitment`. */
type Entry = {
  seq: number;
  hash: string;
  hidden?: true;
  at: string;
  author: string;
  author_name: string;
  on_behalf_of_name?: string;
  remarks?: string[];
  duels?: string[];
  command: { id: string; type: string; args: Json };
  rule?: string;
  visibility: string;
  dice: Die[];
  proof?: { commitment: string; seed: string };
  next_commitment?: string;
  events: { on: string; data: Json }[];
  to_names?: string[];
  result: Json;
  result_then?: Json;
  text: string;
  text_then?: string;
  retold_by?: number;
  moved?: Moved[];
  rolls: Roll[];
  effects: string[];
  status: "standing" | "undone";
  changed?: number[];
  carried?: { seq: number; text: string }[];
  undone_by?: {
    seq: number;
    kind?: "undo" | "correct" | "reroll";
    along_with?: number;
    author_name?: string;
    reason?: string;
  };
  revised_by?: number;
  revealed?: boolean;
  erased_by?: number;
  reworded?: true;
};

type Moved = { text: string; uncertain?: true };
type Order = { type: string; args: Json; visibility?: string; to?: string[]; dice?: (number | string)[] };
type MoveChoice = {
  label: string;
  command: Order;
  needs?: string[];
  options?: Record<string, Option[]>;
  may_add?: string[];
  notices?: string[];
};
type Move = {
  id: string;
  character?: string;
  prompt: string;
  since: number;
  at: string;
  choices: MoveChoice[];
  optional?: true;
  seconds?: number;
  duel?: string;
  entry?: number;
};
type DigestLine = { seq: number; text?: string; status?: Entry["status"] };
type DigestDecision = DigestLine & { entries: DigestLine[]; more?: true };
type Digest = {
  after: number;
  sheets: { character: string; name: string; changes: Moved[]; more?: true }[];
  amendments: DigestDecision[];
  rulings: DigestDecision[];
  duels: { id: string; status: string; text: string; entries: DigestLine[]; more?: true }[];
  moves: Move[];
  more: boolean;
};
type Member = { name: string; role: Role; sponsor?: string };
type Character = {
  name: string;
  system: string;
  owner?: string;
  hidden?: true;
  offered?: true;
  offstage?: true;
  alias?: string;
  sheet?: Json;
  extras?: Extra[];
  saved_rolls?: SavedRoll[];
  review?: Review;
  brief?: true;
};
type Review = { status: "submitted" | "sent_back"; submission?: string; changed?: string[]; reason?: string };
type Extra = { name: string; value: number; maximum?: number };
type SavedRoll = { id: string; name: string; notation: string };
type Participant = { id: string; name?: string; value?: number; secret?: true };
type Turns = { participants: Participant[]; turn?: string; round?: number; lowest_first?: true };
type Duel = {
  system: string;
  characters: string[];
  status: string;
  turn?: string;
  expects?: string;
  winner?: string;
  names?: Record<string, string>;
  brief?: true;
};
type ListedDuel = Duel & {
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
type RollRequest = { command: Order; visibility: string; characters: string[]; waiting: string[]; note?: string };
type State = {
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
  session?: { id: string; title: string };
  scene?: { title: string; systems: Record<string, Json> };
  turns?: Turns;
  turn_notation?: string;
};
type Session = { id: string; title: string; at: string; first: number; last: number };
type Seat = { campaign: string; title: string; member: string; name: string; token: string };

type Command = {
  caption: Bilingual;
  role: "player" | "gm";
  for_moderators: boolean;
  args: Json;
  gm_args: string[];
  player_choices: string[];
  alternatives: string[];
  group: boolean;
  undoable: boolean;
  confirmation?: Bilingual;
};
type Game = {
  key: string;
  title: Bilingual;
  credit: Bilingual;
  words: Record<string, Bilingual>;
  commands: Record<string, Command>;
  sheet: Json;
  options: Json;
  shared: Json;
  screen: Layout;
  creation: { steps: { title: Bilingual; advice: Bilingual; fields: string[] }[]; start: Json };
  pregens: { name: string; sheet: Json }[];
};

type Caption = string | Bilingual;
type Shown = { when?: Json; unless?: Json; caption?: Caption };
type Action = Shown & { kind: "action"; type: string; args?: Json; at_once?: boolean; among?: Record<string, string> };
type Stat = Shown & {
  kind: "stat";
  path: string;
  action?: Action;
  style?: string;
  unit?: string;
  detail?: Caption;
  large?: boolean;
  out_of?: string;
  less?: string;
};
type Gauge = Shown & {
  kind: "gauge";
  path: string;
  maximum: string | number;
  action?: Action;
  style: string;
  down?: Action;
  up?: Action;
};
type Line = Shown & { kind: "line" };
type Each = Shown & { kind: "each"; name: string; path: string; part: Part | Part[] };
type Group = Shown & { kind: "group"; parts: Part[]; layout: string };
type Part = Action | Stat | Gauge | Line | Each | Group;
type Board = Shown & { head: Part[]; columns: Part[]; leaving_out: Json[] };
type Among = Shown & { path: string };
type Offer = {
  paths: string[];
  when?: Json;
  free_in: string[];
  current?: string;
  preferred?: Among[];
  label?: Caption;
};
type Argument = { when: Json; current?: string };
type Layout = Record<"sheet" | "glance" | "table" | "fighter" | "duel", Part[]> & {
  subtitle?: Caption;
  choices: Record<string, Offer>;
  board?: Board;
  arguments: Record<string, Argument>;
  defined_by?: string;
};

/** What paths read. `origins` gives, for each name that an `Each` made, the full path that it stands for. */
type Scope = { game: Game; values: Json; origins: Record<string, string[]> };

/** One control of a form, or a group of them. */
type Field = {
  node: HTMLElement;
  /** `undefined` when it is blank. */
  read(): any;
  /** Follows the values beside it, such as the character whose weapons it lists. */
  refresh?(siblings: Json): void;
  child?(name: string): Field | undefined;
  /** Those of an object, in the order shown. */
  slots?: Slot[];
  /** A list's values, with those that it was told to leave out. */
  offered?(): any[];
  refuse?(values: any[]): void;
  /** For a list that may be left blank. */
  clear?(): void;
};
type Slot = { name: string; label: string; schema: Json; value: any; required: boolean };
type FormContext = {
  game?: Game;
  type?: string;
  definitions: Json;
  fixed: Json;
  options?: MoveChoice["options"];
  /** For a correction, which the table as it now stands says nothing about. */
  isPast?: boolean;
  /** The game's shared state at that time, where it holds the rules. */
  shared?: Json;
  /** Lists and objects hold fields of any kind, and importing this from them would make a cycle. */
  fieldFor: (slot: Slot, context: FormContext) => Field;
};
type Option = { value: any; label: string };

/** The rules of a game that its GM defines. */
type Formula = number | string;
type DefinedStat = { name: string; min?: number; max?: number; default?: number; formula?: Formula; was?: string };
type DefinedGauge = { name: string; max: Formula; min?: Formula; start?: Formula; was?: string };
type DefinedEffect = { gauge: string; change: Formula; on: "self" | "opponent" };
type DefinedOutcome = { name: string; when?: string; success: boolean; critical: boolean; effects: DefinedEffect[] };
type DefinedTest = { name: string; roll: string; stat?: string; difficulty?: number; outcomes: DefinedOutcome[] };
type Definition = { title: string; stats: DefinedStat[]; gauges: DefinedGauge[]; tests: DefinedTest[] };
