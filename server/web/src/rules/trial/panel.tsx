// The draft at work: an action on sample sheets, with its odds and the range of each effect. The server works them out.

import { AmountField, FlagField, NumberField } from "../../forms/inputs";
import { SelectField } from "../../forms/pickers";
import { Button, classes } from "../../kit/controls";
import { dig, merge } from "../../kit/json";
import { capitalised, t, typeset } from "../../kit/language";
import type { Trial } from "../../protocol/definitions";
import { follow, idOf, type Part } from "../draft";
import { inherited } from "../parts/shape";
import { triedAction } from "./asked";
import { byRanges, chanceText } from "./chances";
import { SampleField } from "./samples";
import { Figures } from "../sheet/figures";
import { isWritten, partsFor } from "../sheet/values";
import { useWorkshop } from "../workshop";
import "./trial.css";

const TITLE = t("Essai", "Trial");

export function TrialPanel() {
  const workshop = useWorkshop();
  const { draft, tried, open, fault, chapter } = workshop;
  const [{ game }, { trial }, action] = [draft.value, workshop.told.value, triedAction(workshop)];
  const sheet = trial?.sheet ?? {};
  const lacking = trial?.fault && trial.asks?.find(({ options }) => options?.length === 0);

  function pick(id: string) {
    tried.value = { ...tried.value, action: id };
    if (open.value[0] === idOf(action!)) open.value = [id];
  }

  return (
    <section class="trial" aria-label={TITLE}>
      <h3 tabIndex={-1}>{TITLE}</h3>
      <SampleField side="sheet" label={t("Personnage", "Character")} foreseen={trial?.sheet} />
      {chapter.value === 0 && (
        <Figures
          stats={partsFor(game, sheet, game.stats).filter((stat) => !isWritten(stat))}
          gauges={partsFor(game, sheet, game.gauges)}
          sheet={trial?.sheet}
        />
      )}
      {action && (
        <SelectField
          label={t("Action essayée", "Action to try")}
          options={game.tests!.map((each) => ({ value: idOf(each), label: each.name }))}
          value={idOf(action)}
          onChange={pick}
        />
      )}
      {action && <SampleField side="opponent" label={t("Cible", "Target")} />}
      {action && <Asked action={action} asks={trial?.asks} />}
      {fault.value ? (
        <p class="muted">
          {t(
            "L’essai reprendra dès que les règles seront complètes.",
            "The trial resumes once the rules are complete.",
          )}
        </p>
      ) : lacking ? (
        <p class="notice">
          {t(
            `Cette fiche n’a rien qui convienne dans « ${lacking.label} ». Changez ses valeurs, ou prenez un autre personnage.`,
            `This sheet has nothing suitable under “${lacking.label}”. Change its values, or pick another character.`,
          )}
        </p>
      ) : trial?.fault ? (
        <div class="notice">
          <p>{capitalised(typeset(trial.fault.detail))}</p>
          <Button look="quiet" onClick={() => (tried.value = { action: tried.value.action, terms: {} })}>
            {t("Remettre l’essai à zéro", "Reset the trial")}
          </Button>
        </div>
      ) : (
        action && trial && <Results action={action} trial={trial} />
      )}
    </section>
  );
}

function Asked({ action, asks = [] }: { action: Part; asks: Trial["asks"] }) {
  const { tried } = useWorkshop();
  const terms = tried.value.terms[idOf(action)] ?? {};
  return (
    <div class="fields">
      {asks.map(({ name, label, type, value: usual, options = [] }) => {
        const steps = name.startsWith("inputs.") ? ["inputs", name.slice("inputs.".length)] : [name];
        function onChange(value: unknown) {
          const patch = steps.reduceRight<any>((inner, step) => ({ [step]: inner }), value ?? null);
          tried.value = { ...tried.value, terms: { ...tried.value.terms, [idOf(action)]: merge(terms, patch) } };
        }
        const field = { key: name, label: capitalised(label), value: dig(terms, steps), onChange };
        if (type === "flag") return <FlagField {...field} look="ticked" value={Boolean(field.value ?? usual)} />;
        if (type === "choice")
          return (
            <SelectField
              {...field}
              value={options.some(({ value }) => value === field.value) ? field.value : usual}
              options={options}
            />
          );
        if (type === "dice") return <AmountField {...field} placeholder={String(usual ?? "")} />;
        return <NumberField {...field} placeholder={String(usual ?? "")} />;
      })}
    </div>
  );
}

function Results({ action, trial: { odds, ranges = [] } }: { action: Part; trial: Trial }) {
  const { game } = useWorkshop().draft.value;
  const outcomes: Part[] | undefined = inherited(game, action, "outcomes");
  // The odds may still be those of the action that was tried before.
  const all = Object.entries(odds?.outcomes ?? {});
  const areTotals =
    all.length > 0 && all.every(([key]) => /^-?\d+$/.test(key) && !outcomes?.some(({ name }) => name === key));
  const chances = areTotals ? byRanges(odds!.outcomes) : all;
  const fullBar = areTotals ? Math.max(...chances.map(([, chance]) => chance)) : 1;
  const isWon = (name: string) => outcomes?.some((outcome) => outcome.name === name && outcome.success);
  const labelled = ranges.map(({ field, text }) => {
    const names = follow(game, field)
      .trail.slice(1)
      .flatMap(({ name }) => name ?? []);
    return { under: names.join(" › "), text };
  });
  return (
    <div class="rows results" aria-live="polite">
      {areTotals && <small>{t("Total du jet", "The roll’s total")}</small>}
      {chances.length > 0 && (
        <ul class={classes("list likelihoods", areTotals && "totals")}>
          {chances.map(([name, chance]) => (
            <li class={classes(isWon(name) && "won")}>
              <span>{dig(odds!.labels, [name]) ?? name}</span> <b>{chanceText(chance)}</b>
              <span class="bar" style={{ "--share": chance / fullBar }} />
            </li>
          ))}
        </ul>
      )}
      {odds?.estimate && <p class="muted">{t("Ces chances sont une estimation.", "These odds are an estimate.")}</p>}
      {!odds && outcomes && outcomes.length > 1 && (
        <p class="muted">
          {t(
            "Ce jet a trop de cas pour en calculer les chances.",
            "This roll has too many cases to work out its odds.",
          )}
        </p>
      )}
      {labelled.length > 0 && (
        <ul class="list ranges">
          {labelled.map(({ under, text }) => (
            <li>
              {under && <small>{under}</small>} {capitalised(typeset(text))}
            </li>
          ))}
        </ul>
      )}
    </div>
  );
}
