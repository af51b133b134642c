// Sheets, cards and panels, as the server resolves them for this viewer.

import type { Order } from "./commands";

export type Action = {
  kind: "action";
  label: string;
  command: Order;
  character?: string;
  at_once?: true;
  without?: string[];
  among?: Record<string, string[]>;
};

type Shown = { beside?: Action[]; moved?: true };
type Value = Shown & { label: string; field?: string; character?: string; action?: Action; was?: string | number };

export type Stat = Value & {
  kind: "stat";
  value: string;
  unit?: string;
  detail?: string;
  large?: true;
  pips?: number;
  out_of?: number;
};

export type Gauge = Value & {
  kind: "gauge";
  value: number;
  maximum: number;
  style: "life" | "energy" | "progress" | "track" | "dice";
  down?: Action;
  up?: Action;
};

export type Line = Shown & { kind: "line"; text: string; action?: Action };

export type Group = Shown & {
  kind: "group";
  title?: string;
  layout: "rows" | "tiles" | "grid" | "inline";
  parts: Part[];
};

export type Part = Action | Stat | Gauge | Line | Group;

export type SheetLayout = { subtitle?: string; parts: Part[]; extras_were?: Record<string, number> };

/** By the first word of a key. */
export type LayoutOf = {
  sheet: SheetLayout;
  card: SheetLayout;
  table: { parts: Part[]; extras_were?: Record<string, number> };
  ready: { subtitles: Record<string, string> };
  board: { title: string; parts: Part[]; fighters: string[] };
  row: { columns: Part[][] };
  duel: { sides: Record<string, Part[]>; parts: Part[] };
};

/** Null where there is none. */
export type Layout = LayoutOf[keyof LayoutOf] | null;
export type Layouts = Record<string, Layout>;
