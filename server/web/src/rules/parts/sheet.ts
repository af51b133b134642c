// The parts that make a sheet: kinds, stats, gauges and lists.

import { t } from "../../kit/language";
import type { DefinedStat, Definition } from "../../protocol/definitions";
import type { Part } from "../draft";
import { choicesOf, mapOf, sectionsOf } from "../sheet/values";
import { cleared, type Field, flag, formula, labelled, NAME, named, number, only, optionsOf } from "./shape";
import { parts, pick, picks, type Shape, type Spot, text, variant, YES_OR_NO } from "./shape";

const NONE = t("aucun", "none");
const DEFAULT = t("Par défaut", "Default");

/** It is in plain sight once the sheet's other parts are in sections. */
function section({ game, part }: Spot, applies = true) {
  const rare = ![...(game.stats ?? []), ...(game.gauges ?? [])].some((other) => other !== part && other.section);
  return text("section", t("Rubrique", "Section"), {
    suggestions: sectionsOf(game),
    hint: t("aucune", "none"),
    rare,
    applies,
  });
}

const OPTION: Shape = {
  noun: t("Option", "Option"),
  fresh: () => ({ name: t("Nouvelle option", "New option") }),
  fields: ({ path }) => [
    NAME,
    number("value", t("Vaut, dans une formule", "Counts in a formula as"), { hint: String(Number(path.at(-1)) + 1) }),
  ],
};

const poolsOf = (game: Definition) => optionsOf([...(game.lists ?? []).map(({ name }) => name), ...sectionsOf(game)]);

export const CHOICE_TYPES = {
  choice: t("Un choix entre des options", "A choice of options"),
  among: t("Un choix dans une liste", "A choice from a list"),
};

/** To its author, a choice among items or stats is a type of its own. */
export const typeOf = (part: Part): string | undefined => ("among" in part ? "among" : part.type);

export function ofType(game: Definition, type?: string) {
  const blank = cleared("default", "min", "max", "options", "among");
  if (type === "among")
    return {
      ...blank,
      type: "choice",
      among: poolsOf(game)
        .slice(0, 1)
        .map(({ value }) => value),
    };
  return { ...blank, type, options: type === "choice" ? [{ name: "Option 1" }, { name: "Option 2" }] : undefined };
}

/** What a stat and an action's input have in common, by their type. */
export function typedFields({ game, part }: Spot, isWritten = true): Field[] {
  const [isNumber, isChoice] = [!part.type, part.type === "choice"];
  const defaults: Record<string, Field> = {
    flag: pick("default", DEFAULT, YES_OR_NO, { hint: t("Non", "No"), size: "short" }),
    choice: pick("default", DEFAULT, optionsOf(choicesOf(part as DefinedStat, game))),
    dice: formula("default", DEFAULT, { hint: t("ex. 1d6", "e.g. 1d6") }),
    text: text("default", DEFAULT),
    clock: text("default", DEFAULT, { rare: true }),
  };
  return [
    number("min", "Minimum", { hint: NONE, applies: isNumber }),
    number("max", "Maximum", { hint: NONE, applies: isNumber }),
    defaults[part.type] ?? number("default", DEFAULT, { applies: isWritten }),
    picks("among", t("Parmi ces listes et rubriques", "Among these lists and sections"), poolsOf(game), {
      applies: "among" in part,
      required: true,
    }),
    parts("options", "Options", t("Ajouter une option", "Add an option"), OPTION, { applies: isChoice && !part.among }),
  ];
}

const STAT_TYPES = labelled({
  number: t("Un nombre", "A number"),
  formula: t("Un nombre calculé", "A worked-out number"),
  start: t("Tiré à la création", "Rolled at creation"),
  flag: t("Une case à cocher", "A box to tick"),
  ...CHOICE_TYPES,
  dice: t("Des dés", "Dice"),
  text: t("Un texte", "A text"),
});

function statOfType({ game, part: stat }: Spot, type: string) {
  const amount = stat.formula ?? stat.start ?? "";
  const numeric: Record<string, Part> = {
    number: {},
    formula: { formula: amount, ...cleared("min", "max") },
    start: { start: amount },
  };
  const blank = cleared("type", "formula", "start", "default", "options", "among");
  if (type in numeric) return { ...blank, ...numeric[type] };
  return { ...blank, signed: undefined, ...ofType(game, type) };
}

const areForOtherKinds = (one: Part, other: Part) =>
  Boolean(one.only && other.only) && !one.only.some((kind: string) => other.only.includes(kind));

export const STAT: Shape = {
  mayShareName: areForOtherKinds,
  noun: t("Caractéristique", "Stat"),
  fresh: ({ path }) => ({
    name: path.length ? t("Nouvelle valeur", "New value") : t("Nouvelle caractéristique", "New stat"),
  }),
  fields(spot) {
    const { part, path } = spot;
    const type = typeOf(part) ?? ["formula", "start"].find((key) => key in part) ?? "number";
    return [
      NAME,
      variant("type", t("C’est", "It is"), { options: STAT_TYPES, value: type, become: (to) => statOfType(spot, to) }),
      formula("formula", t("Formule", "Formula"), {
        hint: t("ex. @force / 2", "e.g. @strength / 2"),
        required: true,
        applies: false,
        size: "full",
      }),
      formula("start", t("Tiré ou calculé une fois", "Rolled or worked out once"), {
        hint: t("ex. 3d6 * 5", "e.g. 3d6 * 5"),
        required: true,
        applies: false,
        size: "full",
      }),
      ...typedFields(spot, type === "number"),
      section(spot, path[0] === "stats"),
      only(spot),
      flag("signed", t("Afficher le signe, comme +2", "Show its sign, as in +2"), { rare: true, applies: !part.type }),
      flag("hidden", t("Ne pas l’afficher sur la fiche", "Do not show it on the sheet"), { rare: true }),
    ];
  },
};

export const GAUGE: Shape = {
  mayShareName: areForOtherKinds,
  noun: t("Jauge", "Gauge"),
  fresh: () => ({ name: t("Nouvelle jauge", "New gauge"), max: 10 }),
  fields: (spot) => [
    NAME,
    formula("max", "Maximum", { required: true, hint: t("ex. 10, ou @force / 5", "e.g. 10, or @strength / 5") }),
    formula("start", t("Au départ", "At the start"), {
      hint: spot.part.rises ? t("vide", "empty") : t("pleine", "full"),
    }),
    pick(
      "vital",
      spot.part.rises
        ? t("Hors de combat une fois pleine", "Down once it is full")
        : t("Hors de combat à 0", "Down at 0"),
      YES_OR_NO,
      {
        hint: t("Si ce sont des points de vie", "If it is named as hit points"),
      },
    ),
    flag("rises", t("Elle se remplit, comme des blessures ou du stress", "It counts up, as wounds or stress do")),
    formula("min", "Minimum", { hint: "0", rare: true }),
    pick(
      "shield",
      t("Une perte entame d’abord", "A loss is first taken from"),
      named(spot.game.gauges?.filter((gauge) => gauge !== spot.part)),
      { rare: true },
    ),
    section(spot),
    only(spot),
  ],
};

export const KIND: Shape = {
  noun: t("Type de fiche", "Kind of sheet"),
  fresh: (_, siblings) => ({ name: siblings.length ? t("Nouveau type", "New kind") : t("Héros", "Hero") }),
  fields: ({ game, part }) => [
    NAME,
    flag("shared", t("Fiche commune, que tous les joueurs modifient", "A shared sheet, which every player may change")),
    variant("down", t("Hors de combat", "It is down"), {
      options: labelled({
        "": t("Comme le disent les jauges", "As the gauges say"),
        never: t("Jamais", "Never"),
        own: t("Selon certaines jauges", "By certain gauges"),
      }),
      value: part.vital && (part.vital.length ? "own" : "never"),
      become: (to) => ({ vital: to && (to === "own" && game.gauges?.length ? [game.gauges[0].name] : []) }),
    }),
    picks("vital", t("Jauges qui le mettent hors de combat", "Gauges that put it down"), named(game.gauges), {
      advice: t(
        "À 0, ou une fois pleine pour une jauge qui se remplit.",
        "At 0, or once full for a gauge that counts up.",
      ),
      applies: false,
    }),
  ],
};

function stockField(stat: DefinedStat, { game }: Spot): Field {
  const common = { within: mapOf(stat), hint: stat.default === undefined ? undefined : String(stat.default) };
  if (stat.type === "flag")
    return pick(stat.name, stat.name, YES_OR_NO, { ...common, hint: t("Par défaut", "As by default") });
  if (stat.type === "choice") return pick(stat.name, stat.name, optionsOf(choicesOf(stat, game)), common);
  return formula(stat.name, stat.name, { ...common, applies: stat.type !== "text" && stat.formula === undefined });
}

const STOCK_ITEM: Shape = {
  noun: t("Élément", "Item"),
  fresh: () => ({ name: t("Nouvel élément", "New item") }),
  fields(spot) {
    const [list] = spot.trail;
    return [
      NAME,
      number("quantity", t("Quantité", "Quantity"), { hint: "1", applies: Boolean(list.counted) }),
      ...(list.stats ?? []).map((stat: DefinedStat) => stockField(stat, spot)),
      only(spot),
    ];
  },
};

export const LIST: Shape = {
  noun: t("Liste", "List"),
  fresh: () => ({ name: t("Nouvelle liste", "New list") }),
  fields: (spot) => [
    NAME,
    flag("counted", t("Ses éléments se comptent et se donnent", "Its items have a quantity, and can be given away")),
    only(spot),
    parts("stats", t("Chaque élément a", "Each item has"), t("Ajouter une valeur", "Add a value"), STAT),
    parts(
      "items",
      t("Sur toute nouvelle fiche", "On every new sheet"),
      t("Ajouter un élément de départ", "Add a starting item"),
      STOCK_ITEM,
    ),
  ],
};
