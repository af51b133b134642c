// Writing a test: its dice, then its outcomes in order, each with its effects.

import { classes } from "../kit/controls";
import { percent, t } from "../kit/language";
import type { DefinedTest } from "../protocol/definitions";
import { AddButton, Arranging, Choice, FaultAt, Flag, optionsOf, RemoveButton, Text } from "./controls";
import type { Item } from "./draft";
import type { KindOfItem } from "./kind";
import { useWorkshop } from "./workshop";

export const TESTS: KindOfItem<DefinedTest> = {
  title: t("Jets", "Tests"),
  advice: t(
    "Les dés que l’on lance, la façon de les lire et ce qu’il en coûte.",
    "The dice that are rolled, how they are read and what they cost.",
  ),
  add: t("Ajouter un jet", "Add a test"),
  fresh: (list) => ({
    roll: list.at(-1)?.roll,
    outcomes: [
      { name: t("Réussite", "Success"), success: true, effects: [] },
      { name: t("Échec", "Failure"), effects: [] },
    ],
  }),
  about: ({ outcomes }) => outcomes.map(({ name }) => name).join(", "),
  Fields: TestFields,
};

function TestFields({ item: test }: { item: Item }) {
  const { draft, trial } = useWorkshop();
  const rollable = [
    { value: "", label: t("Choisie à chaque jet", "Chosen at each roll") },
    ...optionsOf([...draft.value.stats, ...draft.value.gauges]),
  ];
  const takes = (name: string) => test[name] || trial.value?.asks[test.id]?.includes(name);
  const outcomes = (test.outcomes as Item[]).map(({ id }, rank) => <Outcome key={id} test={test} rank={rank} />);
  return (
    <>
      <div class="fields pair">
        <Text owner={test} field="name" label={t("Nom", "Name")} />
        <Text
          owner={test}
          field="roll"
          label={t("Dés", "Dice")}
          use="roll"
          hint={t("ex. d100, ou 2d6 + @carac", "e.g. d100, or 2d6 + @stat")}
        />
        {takes("stat") && (
          <Choice
            owner={test}
            field="stat"
            label={t("Caractéristique par défaut", "Default stat")}
            options={rollable}
          />
        )}
        {takes("difficulty") && (
          <Text
            owner={test}
            field="difficulty"
            label={t("Difficulté par défaut", "Default difficulty")}
            hint={t("fixée à chaque jet", "set at each roll")}
          />
        )}
      </div>
      <p class="muted">
        <b>{t("Issues. ", "Outcomes. ")}</b>
        {t("La première dont la condition est remplie l’emporte.", "The first whose condition holds wins.")}
      </p>
      {outcomes.slice(0, -1)}
      <AddButton
        owner={test}
        field="outcomes"
        label={t("Ajouter une issue", "Add an outcome")}
        values={{ effects: [] }}
        kept={1}
      />
      {outcomes.at(-1)}
      <FaultAt owner={test} field="outcomes" />
    </>
  );
}

function Outcome({ test, rank }: { test: Item; rank: number }) {
  const { draft, trial, fault } = useWorkshop();
  const [outcome, isLast]: [Item, boolean] = [test.outcomes[rank], rank === test.outcomes.length - 1];
  const chance = fault.value ? undefined : trial.value?.chances?.[outcome.id];
  const title = !isLast
    ? t(`Issue ${rank + 1}`, `Outcome ${rank + 1}`)
    : rank
      ? t("Sinon", "Otherwise")
      : t("Toujours", "Always");
  const gauge = optionsOf(draft.value.gauges).at(-1)?.value;
  return (
    <div class={classes("outcome", outcome.success && "won")} role="group" aria-label={title}>
      <div class="outcome-head">
        <span class="kicker">{title}</span>
        {chance !== undefined && <b>{percent(chance)}</b>}
        {!isLast && (
          <Arranging owner={test} field="outcomes" rank={rank} name={outcome.name?.trim() || title} kept={1} />
        )}
      </div>
      <div class="fields pair">
        <Text owner={outcome} field="name" label={t("Nom de l’issue", "Outcome’s name")} />
        {!isLast && (
          <Text
            owner={outcome}
            field="when"
            label="Condition"
            use="when"
            hint={t("ex. @total <= @carac", "e.g. @total <= @stat")}
          />
        )}
      </div>
      {(outcome.effects as Item[]).map(({ id }, rank) => (
        <Effect key={id} outcome={outcome} rank={rank} />
      ))}
      <div class="inline">
        <Flag owner={outcome} field="success" label={t("Réussite", "Success")} />
        <Flag owner={outcome} field="critical" label={t("Critique", "Critical")} />
        {draft.value.gauges.length > 0 && (
          <AddButton
            owner={outcome}
            field="effects"
            label={t("Effet sur une jauge", "Effect on a gauge")}
            values={{ gauge, on: "self" }}
            first="change"
          />
        )}
      </div>
      <FaultAt owner={outcome} field="effects" />
      <FaultAt owner={outcome} field="" />
    </div>
  );
}

const BEARERS = [
  { value: "self", label: t("le personnage", "the character") },
  { value: "opponent", label: t("l’adversaire", "the opponent") },
];

function Effect({ outcome, rank }: { outcome: Item; rank: number }) {
  const [effect, gauges]: [Item, Item[]] = [outcome.effects[rank], useWorkshop().draft.value.gauges];
  const name = t(`effet sur ${effect.gauge ?? "…"}`, `effect on ${effect.gauge ?? "…"}`);
  return (
    <div class="row consequence">
      <div class="fields">
        <Choice owner={effect} field="gauge" label={t("Jauge", "Gauge")} options={optionsOf(gauges)} />
        <Text
          owner={effect}
          field="change"
          label={t("Variation", "Change")}
          use="change"
          hint={t("ex. -1d6", "e.g. -1d6")}
        />
        <Choice owner={effect} field="on" label={t("Sur", "On")} options={BEARERS} value={effect.on ?? "self"} />
      </div>
      <RemoveButton owner={outcome} field="effects" rank={rank} name={name} />
    </div>
  );
}
