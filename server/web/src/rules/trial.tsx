// The draft at work: a sample sheet, and the odds of the test being written. The server works out both.

import { asNumber } from "../forms/inputs";
import { classes } from "../kit/controls";
import { dig, type Json } from "../kit/json";
import { percent, t } from "../kit/language";
import type { Preview } from "../protocol/commands";
import { Choice, optionsOf, Text } from "./controls";
import { definitionOf, type Item } from "./draft";
import { Figures } from "./figures";
import { type Trial, useWorkshop, type Workshop } from "./workshop";

/** For a test that sets none of its own. */
const USUAL_DIFFICULTY = 10;

function triedTest({ draft, open, tried }: Workshop): Item | undefined {
  const { tests } = draft.value;
  return [open.value, tried.value.test].map((id) => tests.find((test) => test.id === id)).find(Boolean) ?? tests[0];
}

function triedStat({ draft, tried }: Workshop, test: Item): Item | undefined {
  const all = [...draft.value.stats, ...draft.value.gauges];
  const named = (name?: string) => all.find(({ known }) => name && known === name);
  return named(tried.value.stat) ?? named(test.stat) ?? all[0];
}

const writtenStats = ({ draft }: Workshop) =>
  draft.value.stats.filter((stat) => !stat.isWorkedOut && stat.name?.trim());

/** A lone minus sign is a number on its way. */
function wholeNumber(typed = "") {
  const number = asNumber(typed);
  return typeof number === "number" ? number : undefined;
}

/** The `trial` of a preview. Every term is given, and the server takes those that the test uses. */
export function trialAsked(workshop: Workshop) {
  const [tried, test] = [workshop.tried.value, triedTest(workshop)];
  const stats = writtenStats(workshop).map(({ id, name }) => [name.trim(), wholeNumber(tried[id])]);
  const terms = test && {
    test: test.name?.trim(),
    stat: triedStat(workshop, test)?.name?.trim(),
    modifier: wholeNumber(tried.modifier),
    difficulty: wholeNumber(tried.difficulty) ?? wholeNumber(test.difficulty) ?? USUAL_DIFFICULTY,
  };
  return { sheet: { stats: Object.fromEntries(stats) }, terms };
}

/** `forms` says what each test would ask for. */
export function trialIn(workshop: Workshop, { odds, result }: Preview, forms: Json): Trial {
  const [draft, test] = [workshop.draft.value, triedTest(workshop)];
  const byId = (items: Item[], read: (name: string) => any) =>
    Object.fromEntries(items.map(({ id, name }) => [id, read(name.trim())]));
  return {
    rules: definitionOf(draft),
    sample: result.sample,
    test: test?.id,
    asks: byId(draft.tests, (name) => dig(forms, ["by_test", name, "asks"])),
    chances: odds && test && byId(test.outcomes, (name) => dig(odds.outcomes, [name])),
  };
}

export function TrialPanel() {
  const workshop = useWorkshop();
  const [trial, fault, draft] = [workshop.trial.value, workshop.fault.value, workshop.draft.value];
  const [test, stats, hasNumbers] = [
    triedTest(workshop),
    writtenStats(workshop),
    draft.stats.length + draft.gauges.length > 0,
  ];
  if (!test && !hasNumbers) return null;
  return (
    <section class="trial" aria-label={t("Essai", "Trial")}>
      {test && <Odds test={test} />}
      {fault?.kind === "trial" ? (
        <p class="notice">
          {fault.message} {/* With no stat to give it, the server only says that one is missing. */}
          {!hasNumbers && t("Ajoutez une caractéristique pour essayer ce jet.", "Add a stat to try this test.")}
        </p>
      ) : (
        fault && (
          <p class="muted">
            {t(
              "L’essai reprendra dès que les règles seront complètes.",
              "The trial resumes once the rules are complete.",
            )}
          </p>
        )
      )}
      <h3>{t("Fiche d’essai", "Sample sheet")}</h3>
      {stats.length > 0 && (
        <p class="muted">
          {t("Changez ses valeurs pour voir ce qui en découle.", "Change its values to see what follows.")}
        </p>
      )}
      <div class="fields sample">
        {stats.map(({ id, name }) => (
          <Text
            key={id}
            owner={workshop.tried.value}
            field={id}
            label={name}
            hint={String(dig(trial?.sample, ["stats", name.trim()]) ?? "")}
          />
        ))}
      </div>
      {trial && <Figures rules={trial.rules} sheet={trial.sample} />}
    </section>
  );
}

function Odds({ test }: { test: Item }) {
  const workshop = useWorkshop();
  const [trial, draft, tried] = [workshop.trial.value, workshop.draft.value, workshop.tried.value];
  const asks = trial?.asks[test.id] ?? [];
  const isKnown = !workshop.fault.value && trial?.test === test.id;
  const tests = draft.tests.map(({ id, name }) => ({ value: id, label: name || "…" }));
  const stats = optionsOf([...draft.stats, ...draft.gauges]);
  return (
    <div class="rows">
      <h3>{t(`Chances : ${test.name || "…"}`, `Odds: ${test.name || "…"}`)}</h3>
      <div class="fields halves">
        {workshop.open.value !== test.id && tests.length > 1 && (
          <Choice owner={tried} field="test" label={t("Jet essayé", "Test to try")} options={tests} value={test.id} />
        )}
        {asks.includes("stat") && (
          <Choice
            owner={tried}
            field="stat"
            label={t("Avec", "With")}
            options={stats}
            value={triedStat(workshop, test)?.known}
          />
        )}
        {asks.includes("modifier") && (
          <Text owner={tried} field="modifier" label={t("Modificateur", "Modifier")} hint="0" />
        )}
        {asks.includes("difficulty") && (
          <Text
            owner={tried}
            field="difficulty"
            label={t("Difficulté", "Difficulty")}
            hint={test.difficulty || String(USUAL_DIFFICULTY)}
          />
        )}
      </div>
      {isKnown && <Likelihoods outcomes={test.outcomes} chances={trial.chances} />}
      {asks.includes("opponent") && (
        <p class="muted">{t("L’adversaire a la même fiche.", "The opponent has the same sheet.")}</p>
      )}
    </div>
  );
}

function Likelihoods({ outcomes, chances }: { outcomes: Item[]; chances: Trial["chances"] }) {
  if (!chances)
    return (
      <p class="muted">
        {t("Ce jet a trop de cas pour en calculer les chances.", "This test has too many cases to work out its odds.")}
      </p>
    );
  // Outcomes of one name have one chance between them.
  const isFirst = ({ name }: Item, rank: number) =>
    outcomes.findIndex((other) => other.name?.trim() === name?.trim()) === rank;
  return (
    <ul class="list likelihoods">
      {outcomes.filter(isFirst).map(
        ({ id, name, success }) =>
          chances[id] !== undefined && (
            <li class={classes(success && "won")}>
              <span>{name}</span> <b>{percent(chances[id])}</b>
              <span class="bar" style={{ "--share": chances[id] }} />
            </li>
          ),
      )}
    </ul>
  );
}
