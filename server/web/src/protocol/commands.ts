// A command before it is sent, and what the server foresees of it.

import type { Json } from "../kit/json";
import type { Later, Moved, Quoted } from "./changes";

export type Order = { type: string; args: Json; visibility?: string; to?: string[]; dice?: (number | string)[] };

export type Option = { value: any; label: string };

export type Preview = Json & {
  seen_by?: { visibility: string; members: string[]; text: string };
  notices?: string[];
  confirmation?: string;
  /** Left out if it needs new dice. */
  patch?: Json;
  moved?: Moved[];
  moved_more?: number;
  /** For an amendment: the later entries that go whatever the dice. */
  drop?: number[];
  later?: Later[];
  restored?: Quoted[];
};
