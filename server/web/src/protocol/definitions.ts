// The rules of a game that its GM defines.

export type Formula = number | string;

export type DefinedStat = {
  name: string;
  min?: number;
  max?: number;
  default?: number;
  formula?: Formula;
  was?: string;
};

export type DefinedGauge = {
  name: string;
  max: Formula;
  min?: Formula;
  start?: Formula;
  vital?: boolean;
  was?: string;
};

export type DefinedEffect = { gauge: string; change: Formula; on: "self" | "opponent" };

export type DefinedOutcome = {
  name: string;
  when?: string;
  success: boolean;
  critical: boolean;
  effects: DefinedEffect[];
};

export type DefinedTest = {
  name: string;
  roll: string;
  stat?: string;
  difficulty?: number;
  outcomes: DefinedOutcome[];
};

export type Definition = { title: string; stats: DefinedStat[]; gauges: DefinedGauge[]; tests: DefinedTest[] };
