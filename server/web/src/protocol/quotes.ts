// An entry as a preview, a history or a digest quotes it.

import type { Entry } from "./entries";

export type Quoted = { seq: number; type?: string } & Partial<
  Pick<Entry, "text" | "parts" | "remarks" | "author_name" | "at">
>;

export type Later = Quoted & { fate: "carried" | "may_be_undone" | "undone"; becomes?: Quoted };
