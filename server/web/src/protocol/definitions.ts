// The rules of a game that its GM defines, as far as sheets need them, and what the server says of those rules.

import type { Json } from "../kit/json";
import type { Odds, Option } from "./commands";

export type Formula = number | string;

/** `only` names the kinds of sheet that have it. */
export type Named = { name: string; only?: string[] };

export type DefinedStat = Named & {
  type?: "flag" | "choice" | "dice" | "text";
  min?: number;
  max?: number;
  default?: Formula | boolean;
  formula?: Formula;
  start?: Formula;
  options?: Named[];
  among?: string[];
  section?: string;
  hidden?: boolean;
};

export type DefinedGauge = Named & { section?: string; rises?: boolean };

export type DefinedList = Named & { stats?: DefinedStat[]; counted?: boolean; items?: (Named & Json)[] };

export type Definition = {
  title: string;
  stats?: DefinedStat[];
  gauges?: DefinedGauge[];
  tests?: (Named & Json)[];
  kinds?: (Named & { shared?: boolean })[];
  lists?: DefinedList[];
  conditions?: Named[];
  triggers?: Named[];
  tables?: (Named & { text: string })[];
  initiative?: string;
};

export type ReadyCharacter = { name: string; sheet: Json };

export type Starter = { key: string; summary: string; game: Definition; pregens?: ReadyCharacter[] };

/** `field` is a dotted path in the game, such as `tests.2.outcomes.0.when`. */
export type Fault = { field: string; code: string; detail: string };
export type Remark = { field: string; text: string };

/** Something that a formula may read. */
export type Readable = { formula: string; label: string; type: string; options?: Option[] };

export type ActionInput = { name: string; type?: string; options?: string[] };

export type Trial = {
  fault?: Fault;
  sheet?: Json;
  asks?: { name: string; label: string; type: string; value?: any; options?: Option[] }[];
  odds?: Odds & { estimate?: boolean };
  ranges?: Remark[];
};

/** Of a draft that does not have the shape of a game, there is only the `fault`. */
export type Explanation = {
  fault?: Fault;
  sentences?: Record<string, string>;
  cautions?: Remark[];
  names?: Record<string, Readable[]>;
  places?: Record<string, Option[]>;
  inputs?: Record<string, ActionInput[]>;
  outcomes?: Record<string, string[]>;
  trial?: Trial;
};
