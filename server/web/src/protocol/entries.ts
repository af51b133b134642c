// An entry of the journal, as `api/shapes.py` describes it.

import type { Json } from "../kit/json";
import type { Judged, Marks } from "../kit/dice";
import type { Change, Moved } from "./changes";

export type Die = Marks & {
  sides: number;
  face: number;
  purpose: string;
  source: "server" | "entered";
  from_seq?: number;
};

export type Roll = {
  name: string;
  test: string;
  faces: number[];
  threshold: string;
  verdict: string;
  success?: boolean;
  critical?: boolean;
};

export type JudgedDie = Judged & { sides: number; face: number };

export type RollPart = {
  kind: "roll";
  who: string;
  what: string;
  target?: string;
  dice: JudgedDie[];
  against?: string;
  verdict?: string;
  success?: boolean;
  critical?: boolean;
};

export type RankingPart = {
  kind: "ranking";
  title: string;
  rows: { name: string; rank?: number; score?: number; reason?: string; dice?: JudgedDie[] }[];
};

export type Part =
  | RollPart
  | RankingPart
  | { kind: "dice"; what: string; dice: JudgedDie[] }
  | { kind: "changes"; rows: Change[]; note?: string; net?: true }
  | { kind: "quote"; who: string; text: string }
  | { kind: "line"; text: string };

export type Moment = { label: string; success?: boolean };

export type Assurance = "witnessed" | "signed" | "server" | "entered";
/** `rank` may be left out for a member's first. */
export type Device = { key: string; rank?: number; relinked?: boolean };
type ByADevice = Device & { head: string; value: string };
export type Signature = ByADevice & { digest: string; commitment: string; follows?: string; resent?: number };
export type Witness = ByADevice & { member: string; number: number };

/** With `hidden`, it has only `seq` and `hash`, and perhaps `changed`, `next_commitment` and the viewer's own signature. */
export type Entry = {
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
  assurance?: Assurance;
  signature?: Signature;
  witness?: Witness;
  events: { type: string; on: string; data: Json }[];
  to?: string[];
  to_names?: string[];
  result: Json;
  result_then?: Json;
  text: string;
  text_then?: string;
  retold_by?: number;
  moved?: Moved[];
  rolls: Roll[];
  effects: string[];
  parts: Part[];
  moment?: Moment;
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
  hidden_rolls?: number;
  erased_by?: number;
  reworded?: true;
};
