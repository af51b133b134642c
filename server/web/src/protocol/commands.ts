// A command before it is sent, and what the server foresees of it.

import type { Json } from "../kit/json";
import type { Moved } from "./changes";
import type { Later, Quoted } from "./quotes";

export type Order = { type: string; args: Json; visibility?: string; to?: string[]; dice?: (number | string)[] };

export type Option = { value: any; label: string };

export type Preview = Json & {
  seen_by?: { visibility: string; members: string[]; text: string };
  notices?: string[];
  confirmation?: string;
  /** Left out if it needs new dice. */
  patch?: Json;
  parts?: Quoted["parts"];
  moved?: Moved[];
  moved_more?: number;
  /** For an amendment: the later entries that go whatever the dice. */
  drop?: number[];
  later?: Later[];
  restored?: Quoted[];
};

export type Odds = {
  headline?: { label: string; chance: number };
  threshold?: number;
  breakdown: { label: string; value: number }[];
  outcomes: Record<string, number>;
  labels: Record<string, string>;
  estimate?: true;
};

/** One argument of a command, as `POST form` resolves it. */
export type FormField = {
  name: string;
  label: string;
  asked: boolean;
  required: boolean;
  value?: any;
  options?: Option[];
  found?: number;
  free?: true;
  several?: true;
  maximum?: number;
  rare?: true;
  /** For one of the `inputs`, which the command's own schema does not describe. */
  schema?: Json;
  from_sheet?: true;
  line?: FormField[];
  lines?: FormField[][];
};

export type ResolvedForm = { type: string; schema: Json; alternatives: string[]; arguments: FormField[] };
