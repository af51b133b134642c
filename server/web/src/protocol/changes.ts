// The values that an entry moves, and entries as they are quoted beside them.

import type { Json } from "../kit/json";

/** With neither `from` nor `to`, its label says what happens. */
export type Change = { subject?: string; label: string; from?: string; to?: string; uncertain?: true };

export type Moved = Change & { on: string; field?: string; text: string };

export type Quoted = { seq: number; text?: string; parts?: Json[]; author_name?: string; at?: string };

export type Later = Quoted & { fate: "carried" | "may_be_undone" | "undone"; becomes?: Quoted };
