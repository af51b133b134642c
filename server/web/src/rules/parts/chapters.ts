// The outline of a game: its chapters, and the fields of the definition that each holds.

import { t } from "../../kit/language";
import { ACTION } from "./actions";
import { type Field, formula, parts } from "./shape";
import { GAUGE, KIND, LIST, STAT } from "./sheet";
import { CONDITION, TABLE, TRIGGER } from "./standing";

const STATS = parts("stats", t("Caractéristiques", "Stats"), t("Ajouter une caractéristique", "Add a stat"), STAT, {
  advice: t("Les nombres, cases, choix et textes d’une fiche.", "The numbers, boxes, choices and texts on a sheet."),
});

const GAUGES = parts("gauges", t("Jauges", "Gauges"), t("Ajouter une jauge", "Add a gauge"), GAUGE, {
  advice: t(
    "Ce qui monte et descend en jeu, comme les points de vie.",
    "What rises and falls in play, like hit points.",
  ),
});

const KINDS = parts("kinds", t("Types de fiche", "Kinds of sheet"), t("Ajouter un type", "Add a kind"), KIND, {
  advice: t(
    "Héros, monstres, fiche du groupe. Le premier est celui des joueurs.",
    "Heroes, monsters, the party’s sheet. The first is the players’.",
  ),
});

const LISTS = parts("lists", t("Listes", "Lists"), t("Ajouter une liste", "Add a list"), LIST, {
  advice: t(
    "Compétences, armes, sorts, équipement : chaque personnage a les siens.",
    "Skills, weapons, spells, gear: each character has their own.",
  ),
});

const ACTIONS = parts("tests", "Actions", t("Ajouter une action", "Add an action"), ACTION, {
  advice: t(
    "Ce que fait un personnage : un jet, une attaque, un sort, un repos.",
    "What a character does: a roll, an attack, a spell, a rest.",
  ),
});

const INITIATIVE = formula("initiative", t("Jet d’initiative", "Initiative roll"), {
  isText: true,
  hint: t("choisi à chaque combat", "chosen at each fight"),
});

const CONDITIONS = parts("conditions", t("États", "Conditions"), t("Ajouter un état", "Add a condition"), CONDITION, {
  advice: t(
    "Empoisonné, béni, à terre : ce qui change les nombres tant que cela dure.",
    "Poisoned, blessed, prone: what changes numbers while it lasts.",
  ),
});

const TRIGGERS = parts(
  "triggers",
  t("Déclencheurs", "Triggers"),
  t("Ajouter un déclencheur", "Add a trigger"),
  TRIGGER,
  {
    advice: t(
      "Ce qui arrive tout seul : après une blessure, à chaque tour, après un repos.",
      "What happens by itself: after a wound, on each turn, after a rest.",
    ),
  },
);

const TABLES = parts("tables", "Tables", t("Ajouter une table", "Add a table"), TABLE, {
  advice: t("Des résultats que les effets tirent au hasard.", "Results that effects draw at random."),
});

export const CHAPTERS: { title: string; fields: Field[] }[] = [
  { title: t("Fiche", "Sheet"), fields: [STATS, GAUGES, KINDS] },
  { title: LISTS.label, fields: [LISTS] },
  { title: ACTIONS.label, fields: [ACTIONS, INITIATIVE] },
  { title: CONDITIONS.label, fields: [CONDITIONS] },
  { title: TRIGGERS.label, fields: [TRIGGERS] },
  { title: TABLES.label, fields: [TABLES] },
];

/** The rank of the chapter that holds a dotted path. */
export function chapterOf(path: string) {
  const rank = CHAPTERS.findIndex(({ fields }) => fields.some(({ key }) => key === path.split(".")[0]));
  return rank < 0 ? undefined : rank;
}
