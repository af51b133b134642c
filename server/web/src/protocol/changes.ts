// The values that an entry moves.

/** With neither `from` nor `to`, its label says what happens. */
export type Change = { subject?: string; label: string; from?: string; to?: string; uncertain?: true };

export type Moved = Change & { on: string; field?: string; text: string };
