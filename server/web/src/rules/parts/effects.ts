// What a rule does: its effects, and the follow-ups that it offers.

import { t } from "../../kit/language";
import type { Option } from "../../protocol/commands";
import type { Part } from "../draft";
import { chainOf, cleared, condition, type Field, flag, formula, given, inputsOf, labelled, NAME } from "./shape";
import { named, namesAt, number, optionsOf, parts, pick, picks, placeOf, type Shape, type Spot } from "./shape";
import { text, variant } from "./shape";

const MOVES = ["lose", "gain", "set", "change"];
const MOVED = ["gauge", "stat", "clock"];
const DEEDS = ["condition", "clear", "table", "run"];

const VERBS = labelled({
  lose: t("perd", "loses"),
  gain: t("gagne", "gains"),
  set: t("voit fixer une valeur", "has a value set"),
  change: t("gagne ou perd, selon le signe", "gains or loses, by the sign"),
  condition: t("reçoit un état", "gets a condition"),
  clear: t("sort d’un état", "is rid of a condition"),
  table: t("tire dans une table", "draws from a table"),
  run: t("fait une action", "does an action"),
});

const SELF = t("Le personnage", "The character");
const TARGET = t("La cible", "The target");
const A_CLOCK = t("Une horloge de la table…", "One of the table’s clocks…");
export const ONLY_IF = t("Seulement si", "Only if");
const YES_AS_NUMBER = [
  { value: 1, label: t("Oui", "Yes") },
  { value: 0, label: t("Non", "No") },
];

/** One pick for fields of which a part has just one. Each option's value is `field:name`. */
export function oneOf(part: Part, label: string, groups: Record<string, Option[]>): Field {
  const keys = Object.keys(groups);
  const key = keys.find((each) => each in part) ?? keys[0];
  const options = keys.flatMap((each) => groups[each].map((one) => ({ ...one, value: `${each}:${one.value}` })));
  const value = `${key}:${part[key] ?? ""}`;
  if (!options.some((one) => one.value === value)) options.push({ value, label: part[key] || "—" });
  function become(picked: string) {
    const [field, ...name] = picked.split(":");
    return { ...cleared(...keys), [field]: name.join(":") };
  }
  return variant(key, label, { options, value, become });
}

function movable(spot: Spot): Record<string, Option[]> {
  const clocks = (spot.told.inputs?.[placeOf(spot)] ?? []).filter(({ type }) => type === "clock");
  return {
    gauge: named(spot.game.gauges),
    stat: spot.told.places?.[placeOf(spot)] ?? [],
    clock: named(clocks).map(({ value }) => ({ value, label: t(`${value} (horloge)`, `${value} (a clock)`) })),
  };
}

function firstMovable(spot: Spot): Part {
  const [key, options] = Object.entries(movable(spot)).find(([, found]) => found.length) ?? [];
  return key ? { [key]: options![0].value } : { gauge: "" };
}

const objectsOf = ({ game }: Spot, deed: string) =>
  named(deed === "table" ? game.tables : deed === "run" ? game.tests : game.conditions);

/** The minus of a signed change gives way to the verb: whoever wrote -1d8+@might and picks "loses" means 1d8+@might. */
function amountOf(effect: Part) {
  const amount = MOVES.map((key) => effect[key]).find((held) => held !== undefined) ?? 1;
  if (!("change" in effect)) return amount;
  if (typeof amount === "number") return Math.abs(amount);
  const rest = amount.match(/^\s*-\s*(.*)/)?.[1];
  if (rest === undefined) return amount;
  return /^[^-]*$|^\([^()]*\)$/.test(rest) ? rest : `-(${amount})`;
}

function effectWithVerb(spot: Spot, verb: string) {
  const { part } = spot;
  const blank = cleared(...MOVES, ...DEEDS, "rounds", "given", "each");
  if (DEEDS.includes(verb)) return { ...blank, ...cleared(...MOVED), [verb]: objectsOf(spot, verb)[0]?.value ?? "" };
  return { ...blank, ...(MOVED.some((key) => key in part) ? {} : firstMovable(spot)), [verb]: amountOf(part) };
}

function moveFields(spot: Spot, verb: string): Field[] {
  const [{ part }, groups] = [spot, movable(spot)];
  const label = groups.stat.find(({ value }) => value === part.stat)?.label;
  const isFlag = namesAt(spot).some((name) => name.label === label && name.type === "flag");
  const isOfTheTable = "clock" in part && !groups.clock.some(({ value }) => value === part.clock);
  const all = { ...groups, clock: [...groups.clock, { value: isOfTheTable ? part.clock : "", label: A_CLOCK }] };
  const picked = oneOf(part, t("Quoi", "What"), all);
  const what = isOfTheTable
    ? [{ ...picked, key: "what" }, text("clock", t("Nom de l’horloge", "Name of the clock"), { required: true })]
    : [picked];
  if (verb !== "set")
    return [formula(verb, t("Combien", "How much"), { required: true, hint: t("ex. 1d6", "e.g. 1d6") }), ...what];
  return [
    ...what,
    isFlag && typeof part.set === "number"
      ? pick("set", t("À", "To"), YES_AS_NUMBER, { required: true })
      : formula("set", t("À", "To"), { required: true }),
  ];
}

function deedField(spot: Spot, verb: string): Field {
  const options = objectsOf(spot, verb);
  if (verb === "table") return pick(verb, "Table", options, { required: true });
  if (verb === "run") return pick(verb, "Action", options, { required: true });
  // A condition that has no rules is a mere mark, of any name.
  return text(verb, t("État", "Condition"), { required: true, suggestions: options.map(({ value }) => value) });
}

const GIVEN = t("Avec ces réponses", "With these answers");

export const EFFECT: Shape = {
  noun: t("Effet", "Effect"),
  fresh: (owner) => ({ ...firstMovable(owner), lose: 1 }),
  fields(spot) {
    const { game, part } = spot;
    const verb = [...DEEDS, ...MOVES].find((key) => key in part) ?? "lose";
    const bearers = [
      ...labelled({ self: SELF, opponent: TARGET }),
      ...named(game.kinds?.filter((kind) => kind.shared)),
      ...(verb === "clear" || part.on === "everyone" ? labelled({ everyone: t("Tout le monde", "Everyone") }) : []),
    ];
    const verbs = VERBS.filter(({ value }) => value !== "change" || verb === "change");
    const inputs = inputsOf(spot, part.run);
    return [
      variant("on", t("Qui", "Who"), { options: bearers, value: part.on ?? "self", become: (on) => ({ on }) }),
      variant("verb", t("Effet", "Effect"), { options: verbs, value: verb, become: (to) => effectWithVerb(spot, to) }),
      ...(MOVES.includes(verb) ? moveFields(spot, verb) : [deedField(spot, verb)]),
      formula("rounds", t("Durée, en rounds", "For how many rounds"), {
        hint: t("sans fin", "until it is removed"),
        applies: verb === "condition",
      }),
      given("given", GIVEN, { inputs, applies: inputs.length > 0 }),
      flag("each", t("Une fois par élément de sa liste", "Once for each item of its list"), {
        applies: verb === "run",
        rare: true,
      }),
      condition("when", ONLY_IF),
    ];
  },
};

export const effects = () => parts("effects", t("Effets", "Effects"), t("Ajouter un effet", "Add an effect"), EFFECT);

export const costs = () => parts("cost", t("Coûts", "Costs"), t("Ajouter un coût", "Add a cost"), EFFECT);

/** The named dice of an action, with those of the actions that it is like. */
const diceOf = ({ game, trail }: Spot) => named(chainOf(game, trail[0]).flatMap((action) => action.dice ?? []));

const OFFER: Shape = {
  noun: t("Suite", "Follow-up"),
  fresh: () => ({ name: t("Nouvelle suite", "New follow-up") }),
  fields(spot) {
    const { game, part, path, trail, told } = spot;
    const revises = path[0] === "tests";
    const inputs = inputsOf(spot, part.run ?? (revises ? trail[0].name : undefined));
    const rerollable = [{ value: "total", label: t("Tout le jet", "The whole roll") }, ...diceOf(spot)];
    const takers = labelled({ self: SELF, opponent: TARGET, gm: t("Le MJ", "The GM") });
    return [
      NAME,
      variant("by", t("Qui choisit", "Who chooses"), {
        options: takers,
        value: part.by ?? "self",
        become: (by) => ({ by }),
      }),
      pick("run", t("Fait faire l’action", "Runs the action"), named(game.tests)),
      pick(
        "becomes",
        t("Change l’issue en", "Turns the outcome into"),
        optionsOf(told.outcomes?.[placeOf(spot)] ?? []),
        {
          applies: revises,
          rare: "run" in part,
        },
      ),
      picks("reroll", t("Relance", "Rerolls"), rerollable, { applies: revises, rare: "run" in part }),
      given(
        "given",
        part.run ? GIVEN : t("Relit le jet avec ces réponses", "Reads the roll again with these answers"),
        {
          inputs,
          applies: inputs.length > 0,
          rare: !part.run,
        },
      ),
      condition("when", ONLY_IF),
      text("prompt", t("Question posée", "Question that is put"), { rare: true, size: "full" }),
      condition("keep", t("Garder un dé si", "Keep a die if"), { rare: true, applies: "reroll" in part }),
      number("most", t("Dés relancés, au plus", "Most dice to reroll"), { rare: true, applies: "reroll" in part }),
      flag("again", t("Peut servir plusieurs fois pour un jet", "May be taken more than once for a roll"), {
        rare: true,
      }),
      flag("optional", t("Peut rester sans réponse", "May be left unanswered"), { rare: true }),
      costs(),
      effects(),
    ];
  },
};

export const offers = () =>
  parts("offers", t("Suites proposées", "Follow-ups"), t("Ajouter une suite", "Add a follow-up"), OFFER);
