// How a part of a definition is described. The editor draws every part from such a description.

import type { Json } from "../../kit/json";
import { t } from "../../kit/language";
import type { Option } from "../../protocol/commands";
import type { ActionInput, DefinedStat, Definition, Explanation } from "../../protocol/definitions";
import type { Part, Path } from "../draft";
import { choicesOf, isSameName } from "../sheet/values";

/** A part and its surroundings. `trail` ends with the part, and `told` is what the server said of the draft. */
export type Spot = { game: Definition; part: Part; trail: Part[]; path: Path; told: Explanation };

export type Control =
  | { control: "name" | "lines" | "number" | "flag" | "condition" }
  | { control: "text"; suggestions?: string[] }
  | { control: "formula"; isText?: boolean }
  | { control: "pick" | "picks"; options: Option[] }
  /** A pick that stands for several of the part's fields. `become` says how they change. */
  | { control: "variant"; options: Option[]; value: unknown; become: (value: any) => Json }
  | { control: "given"; inputs: ActionInput[] }
  | { control: "parts"; shape: Shape; add: string };

export type Field = Control & {
  key: string;
  /** The map of the part in which the key lies, if it does not lie in the part itself. */
  within?: string;
  label: string;
  /** What a blank stands for, or an example. */
  hint?: string;
  advice?: string;
  /** Left blank, it stays in the part, to be refused at its place. */
  required?: boolean;
  /** Folded away while it is blank. */
  rare?: boolean;
  /** False where it has no meaning. One that holds something is shown all the same. */
  applies?: boolean;
  size?: "short" | "full";
};

export type Shape = {
  /** What a part is called that has no name of its own. */
  noun: string;
  /** A new part. It is a valid one wherever that is possible, so that sentences and odds go on. */
  fresh: (owner: Spot, siblings: Part[]) => Part;
  fields: (spot: Spot) => Field[];
  mayShareName?: (part: Part, other: Part) => boolean;
  /** Whether the first that fits wins. A new one then goes before the last, when that one has no condition. */
  endsWithOtherwise?: boolean;
};

type Extra = Partial<Pick<Field, "within" | "hint" | "advice" | "required" | "rare" | "applies" | "size">>;

const maker =
  <Kind extends Control["control"]>(control: Kind, usual: Extra = {}) =>
  (key: string, label: string, extra: Extra & Partial<Control & { control: Kind }> = {}) =>
    ({ control, key, label, ...usual, ...extra }) as Field;

export const text = maker("text");
export const lines = maker("lines", { size: "full" });
export const number = maker("number", { size: "short" });
export const flag = maker("flag", { size: "full" });
export const formula = maker("formula");
export const condition = maker("condition", { size: "full" });
export const variant = maker("variant");
export const given = maker("given", { size: "full" });

export const pick = (key: string, label: string, options: Option[], extra: Extra = {}) =>
  maker("pick")(key, label, { options, ...extra });

export const picks = (key: string, label: string, options: Option[], extra: Extra = {}) =>
  maker("picks")(key, label, { options, size: "full", applies: options.length > 0, ...extra });

export const parts = (key: string, label: string, add: string, shape: Shape, extra: Extra = {}) =>
  maker("parts")(key, label, { add, shape, ...extra });

export const NAME = maker("name")("name", t("Nom", "Name"));

export const YES_OR_NO = [
  { value: true, label: t("Oui", "Yes") },
  { value: false, label: t("Non", "No") },
];

export const optionsOf = (names: string[]): Option[] => [...new Set(names)].map((value) => ({ value, label: value }));

export const named = (all: Part[] = []) => optionsOf(all.map(({ name }) => name));

/** `{ lose: "loses" }` as options. The key "" stands for a field that is left out. */
export const labelled = (labels: Record<string, string>): Option[] =>
  Object.entries(labels).map(([value, label]) => ({ value: value || undefined, label }));

/** The changes that remove those fields. */
export const cleared = (...keys: string[]): Json => Object.fromEntries(keys.map((key) => [key, undefined]));

export const only = ({ game }: Spot) =>
  picks("only", t("Réservé à ces types de fiche", "Only for these kinds of sheet"), named(game.kinds), { rare: true });

/** The key under which the server lists what may be named there. */
export function placeOf({ path: [root, rank, inner] }: Spot) {
  const isOwn = root === "tests" || root === "triggers" || (root === "lists" && inner === "stats");
  return isOwn ? `${root}.${rank}` : "sheet";
}

export const namesAt = (spot: Spot) => spot.told.names?.[placeOf(spot)] ?? spot.told.names?.sheet ?? [];

export const placeOfAction = ({ game }: Spot, action?: string) =>
  `tests.${game.tests?.findIndex(({ name }) => name === action)}`;

/** An action, then those whose rules it takes over, the nearest first. */
export function chainOf(game: Definition, action: Part) {
  const chain = new Set([action]);
  for (const { like } of chain)
    for (const other of game.tests ?? []) if (like && isSameName(other.name, like)) chain.add(other);
  return [...chain];
}

/** An action's own field, or else the one that it takes over. */
export const inherited = (game: Definition, action: Part, key: string) =>
  chainOf(game, action)
    .map((each) => each[key])
    .find((value) => value !== undefined && value.length !== 0);

/** A choice among items or stats is offered those that a new sheet has. */
export function inputsOf(spot: Spot, action?: string): ActionInput[] {
  const { game, told } = spot;
  const declared: DefinedStat[] = game.tests?.flatMap(({ inputs }) => inputs ?? []) ?? [];
  return (told.inputs?.[placeOfAction(spot, action)] ?? []).map((input) => {
    if (input.type !== "choice" || input.options) return input;
    const own = declared.find(({ name, among }) => among && name === input.name);
    return { ...input, options: own ? choicesOf(own, game) : rollable(game).map(({ value }) => value) };
  });
}

export const rollable = ({ stats = [], gauges = [] }: Definition) =>
  named([...stats.filter(({ type }) => !type), ...gauges]);
