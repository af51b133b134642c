// The rules that nobody plays: conditions, triggers and tables.

import { t } from "../../kit/language";
import type { Part } from "../draft";
import { effects, offers, oneOf, ONLY_IF } from "./effects";
import { cleared, condition, formula, labelled, lines, NAME, named, namesAt, only, parts, pick } from "./shape";
import { type Shape, type Spot, variant } from "./shape";

const isNumeric = ({ type = "number" }: Part) => ["number", "flag", "dice"].includes(type);

function modifiable({ game }: Spot) {
  const asked = named(game.tests?.flatMap(({ inputs }) => inputs ?? []).filter(isNumeric));
  const ofAnyRoll = labelled({ modifier: t("Modificateur", "Modifier"), difficulty: t("Difficulté", "Difficulty") });
  return {
    stat: named(game.stats?.filter(isNumeric)),
    input: [...asked, ...ofAnyRoll].map(({ value, label }) => ({
      value,
      label: t(`${label} (dans une action)`, `${label} (in an action)`),
    })),
  };
}

const WAYS = labelled({ add: t("Y ajouter", "Add to it"), set: t("Le fixer à", "Set it to") });

const MODIFIER: Shape = {
  noun: t("Modification", "Change"),
  fresh: (owner) => ({ stat: modifiable(owner).stat[0]?.value ?? "", add: -1 }),
  fields(spot) {
    const way = "set" in spot.part ? "set" : "add";
    const become = (to: string) => ({ ...cleared("add", "set"), [to]: spot.part[way] ?? 1 });
    return [
      oneOf(spot.part, t("Quoi", "What"), modifiable(spot)),
      variant("way", t("Comment", "How"), { options: WAYS, value: way, become }),
      formula(way, t("Combien", "How much"), { required: true, hint: t("1 pour cocher une case", "1 to tick a box") }),
    ];
  },
};

export const CONDITION: Shape = {
  noun: t("État", "Condition"),
  fresh: () => ({ name: t("Nouvel état", "New condition") }),
  fields: () => [
    NAME,
    parts("changes", t("Tant qu’il dure", "While it lasts"), t("Ajouter une modification", "Add a change"), MODIFIER),
  ],
};

const MOMENTS = labelled({
  loss: t("Quand une jauge baisse", "When a gauge falls"),
  gain: t("Quand une jauge monte", "When a gauge rises"),
  threshold: t("Quand une jauge passe un seuil", "When a gauge passes a threshold"),
  turn: t("Au début de son tour", "As one’s turn begins"),
  turn_end: t("À la fin de son tour", "As one’s turn ends"),
  action: t("Après une action", "After an action"),
});

const OF_A_GAUGE = ["loss", "gain"];

/** A first threshold: its gauge is at 0, or is full if it counts up. */
function spent(spot: Spot) {
  const gauge = spot.game.gauges?.find(({ name }) => name === spot.part.gauge) ?? spot.game.gauges?.[0];
  const level = namesAt(spot).find(({ label }) => label === gauge?.name)?.formula;
  return level && (gauge!.rises ? `${level} >= ${level}.max` : `${level} <= 0`);
}

export const TRIGGER: Shape = {
  noun: t("Déclencheur", "Trigger"),
  fresh({ game }) {
    const gauge = game.gauges?.[0]?.name;
    return { name: t("Nouveau déclencheur", "New trigger"), on: gauge ? "loss" : "turn", gauge };
  },
  fields(spot) {
    const { game, part } = spot;
    const become = (on: string) => ({
      on,
      when: part.when ?? (on === "threshold" ? spent(spot) : undefined),
      gauge: OF_A_GAUGE.includes(on) ? (part.gauge ?? game.gauges?.[0]?.name ?? "") : undefined,
      test: on === "action" ? (game.tests?.[0]?.name ?? "") : undefined,
    });
    const isThreshold = part.on === "threshold";
    return [
      NAME,
      variant("on", t("Se déclenche", "It fires"), { options: MOMENTS, value: part.on, become }),
      pick("gauge", t("Jauge", "Gauge"), named(game.gauges), { required: true, applies: OF_A_GAUGE.includes(part.on) }),
      pick("test", "Action", named(game.tests), { required: true, applies: part.on === "action" }),
      condition("when", isThreshold ? t("Dès que", "As soon as") : ONLY_IF),
      only(spot),
      effects(),
      offers(),
    ];
  },
};

export const TABLE: Shape = {
  noun: "Table",
  fresh: () => ({ name: t("Nouvelle table", "New table"), text: "" }),
  fields: () => [
    NAME,
    lines("text", t("Lignes", "Rows"), {
      required: true,
      hint: t("1-3 Rien\n4-5 [[1d4]] loups\n6 Un ours", "1-3 Nothing\n4-5 [[1d4]] wolves\n6 A bear"),
      advice: t(
        "Un résultat par ligne, numéroté ou non. Les dés entre [[ et ]] sont lancés. Collez les lignes depuis un livre ou un tableur.",
        "One result to a line, numbered or not. Dice between [[ and ]] are rolled. Paste the rows from a book or a spreadsheet.",
      ),
    }),
  ],
};
