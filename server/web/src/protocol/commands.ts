// A command before it is sent, and what the server foresees of it.

import type { Json } from "../kit/json";

export type Order = { type: string; args: Json; visibility?: string; to?: string[]; dice?: (number | string)[] };

export type Option = { value: any; label: string };

export type Preview = Json & {
  seen_by?: { visibility: string; members: string[]; text: string };
  notices?: string[];
  confirmation?: string;
  /** Left out if it needs new dice. */
  patch?: Json;
};
