// What the rules wait for from a member.

import type { Option, Order } from "./commands";

export type MoveChoice = {
  label: string;
  command: Order;
  needs?: string[];
  options?: Record<string, Option[]>;
  may_add?: string[];
  notices?: string[];
};

export type Move = {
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
