// An action: what it asks for, requires and rolls, and how its roll is read.

import { equal } from "../../kit/json";
import { t } from "../../kit/language";
import type { Option } from "../../protocol/commands";
import { costs, effects, offers, ONLY_IF } from "./effects";
import { likeliest, readableAt } from "./readable";
import { chainOf, condition, type Field, flag, formula, given, inherited, inputsOf, labelled, NAME } from "./shape";
import { named, number, only, parts, pick, rollable, type Shape, type Spot, text, variant } from "./shape";
import { CHOICE_TYPES, ofType, typedFields, typeOf } from "./sheet";

const INPUT_TYPES = labelled({
  "": t("Un nombre", "A number"),
  flag: t("Une case à cocher", "A box to tick"),
  ...CHOICE_TYPES,
  dice: t("Des dés", "Dice"),
  clock: t("Une horloge de la table", "One of the table’s clocks"),
});

const INPUT: Shape = {
  noun: "Question",
  fresh: () => ({ name: t("Nouvelle question", "New question"), default: 0 }),
  fields: (spot) => [
    NAME,
    variant("type", t("La réponse est", "The answer is"), {
      options: INPUT_TYPES,
      value: typeOf(spot.part),
      become: (type) => ofType(spot.game, type),
    }),
    ...typedFields(spot),
    flag("gm", t("Seul le MJ y répond", "Only the GM answers it"), { rare: true }),
    flag("hidden", t("Jamais posée : seules les règles y répondent", "Never asked: only rules answer it"), {
      rare: true,
    }),
  ],
};

const REQUIREMENT: Shape = {
  noun: t("Prérequis", "Requirement"),
  fresh(owner) {
    const names = readableAt({ ...owner, part: {}, path: [...owner.path, "requires", 0] }, "when");
    return { when: `${likeliest(names)?.formula ?? 1} >= 1` };
  },
  fields: () => [
    condition("when", t("Il faut que", "It must be that"), { required: true }),
    text("otherwise", t("Sinon, dire au joueur", "If not, tell the player"), { size: "full" }),
  ],
};

const DICE: Shape = {
  noun: t("Dés nommés", "Named dice"),
  mayShareName: () => true,
  fresh: () => ({ name: t("Nouveaux dés", "New dice"), roll: "1d6" }),
  fields: () => [
    NAME,
    formula("roll", t("Dés ou calcul", "Dice or formula"), { required: true }),
    condition("when", ONLY_IF),
  ],
};

const OUTCOME: Shape = {
  noun: t("Issue", "Outcome"),
  mayShareName: () => true,
  endsWithOtherwise: true,
  fresh: (_, siblings) => ({
    name: t("Nouvelle issue", "New outcome"),
    when: siblings.length ? (siblings.at(-2)?.when ?? "") : undefined,
  }),
  fields: () => [
    NAME,
    condition("when", t("Quand", "When"), { hint: t("aucune autre ne convient.", "no other fits.") }),
    flag("success", t("C’est une réussite", "It is a success"), { size: "short" }),
    flag("critical", t("C’est un critique", "It is a critical"), { size: "short" }),
    number("value", t("Vaut, dans une formule", "Counts in a formula as"), { rare: true }),
    effects(),
    offers(),
  ],
};

const TARGETS = labelled({
  "": t("Une, si une règle en parle", "One, if a rule speaks of it"),
  optional: t("Une ou aucune", "One or none"),
  several: t("Plusieurs", "Several"),
});

const WHERE = labelled({
  "": t("Sur la fiche et à son tour", "On the sheet and on one’s turn"),
  sheet: t("Sur la fiche seulement", "On the sheet only"),
  group: t("Pour tout le groupe", "For the whole party"),
  gm: t("Au MJ seulement", "To the GM only"),
  nowhere: t("Nulle part : d’autres règles s’en servent", "Nowhere: other rules use it"),
});

const ANY_OUTCOME = t(", quelle que soit l’issue", ", whatever the outcome");

const forAnyOutcome = (field: Field) =>
  field.control === "parts" ? { ...field, label: field.label + ANY_OUTCOME, add: field.add + ANY_OUTCOME } : field;

const PLACEHOLDERS = {
  roll: "1d20",
  outcomes: [{ name: t("Réussite", "Success"), when: "@total >= 10", success: true }, { name: t("Échec", "Failure") }],
};

/** What a new action came with would replace what it takes over, so it goes unless it has been changed. */
function takingOver({ game, part }: Spot, like?: string) {
  if (!like || part.like) return { like };
  const outcomes = equal(part.outcomes, PLACEHOLDERS.outcomes) ? undefined : part.outcomes;
  const isSpare = part.roll === PLACEHOLDERS.roll && (!outcomes || inherited(game, { like }, "roll"));
  return { like, outcomes, roll: isSpare ? undefined : part.roll };
}

export const ACTION: Shape = {
  noun: "Action",
  fresh: () => ({ name: t("Nouvelle action", "New action"), ...PLACEHOLDERS }),
  fields(spot) {
    const { game, part } = spot;
    const [{ like }, inputs] = [part, inputsOf(spot, part.like)];
    const bases = named(game.tests?.filter((action) => action.name === like || !chainOf(game, action).includes(part)));
    /** What a blank stands for, if the action takes that field over. */
    function hintOf(key: string, options: Option[] = []) {
      const value = inherited(game, { like }, key);
      const told = options.find((option) => option.value === value)?.label ?? value;
      return value === undefined ? undefined : t(`comme ${like} : ${told}`, `as for ${like}: ${told}`);
    }
    const targets = hintOf("targets", TARGETS);
    return [
      NAME,
      pick("list", t("Se fait avec un élément de", "Done with an item of"), named(game.lists), {
        hint: hintOf("list"),
        applies: Boolean(game.lists?.length),
      }),
      formula("roll", t("Jet", "Roll"), {
        isText: true,
        hint: hintOf("roll") ?? t("aucun ; ex. 2d6 + 1", "none; e.g. 2d6 + 1"),
        advice:
          part.roll && hintOf("roll") && t(`Remplace le jet de « ${like} ».`, `It replaces the roll of “${like}”.`),
        size: "full",
      }),
      variant("like", t("Reprend les règles de", "Takes over the rules of"), {
        options: [{ value: undefined, label: "—" }, ...bases],
        value: like,
        become: (to) => takingOver(spot, to),
        rare: true,
      }),
      given("given", t("Avec ces réponses", "With these answers"), { inputs, applies: inputs.length > 0 }),
      pick("targets", t("Cibles", "Targets"), TARGETS.slice(targets ? 1 : 0), { hint: targets, rare: true }),
      pick("where", t("Proposée", "Offered"), WHERE, { rare: true }),
      pick("stat", t("Caractéristique par défaut", "Default stat"), rollable(game), {
        hint: hintOf("stat"),
        rare: true,
      }),
      number("difficulty", t("Difficulté par défaut", "Default difficulty"), {
        hint: inherited(game, { like }, "difficulty")?.toString(),
        rare: true,
      }),
      only(spot),
      parts("inputs", t("Questions posées", "Questions asked"), t("Ajouter une question", "Add a question"), INPUT),
      parts("requires", t("Prérequis", "Requirements"), t("Ajouter un prérequis", "Add a requirement"), REQUIREMENT),
      costs(),
      parts("dice", t("Dés nommés", "Named dice"), t("Ajouter des dés nommés", "Add named dice"), DICE, {
        advice: t("Lancés une fois, et lus par leur nom.", "Rolled once, and read by their name."),
      }),
      parts("outcomes", t("Issues", "Outcomes"), t("Ajouter une issue", "Add an outcome"), OUTCOME, {
        advice: t(
          "La première qui convient l’emporte : commencez par la plus exigeante.",
          "The first that fits wins, so put the hardest first.",
        ),
      }),
      ...[effects(), offers()].map((field) => (part.outcomes?.length || part.like ? forAnyOutcome(field) : field)),
    ];
  },
};
