// The values that an entry moves.

export type Moved = { text: string; uncertain?: true };
