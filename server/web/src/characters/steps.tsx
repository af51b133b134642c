// The pages of a guided creation: one for each of the game's steps, then a recap.

import { plain } from "../forms/schema";
import { SchemaFields } from "../forms/SchemaFields";
import { Button, classes } from "../kit/controls";
import type { Json } from "../kit/json";
import { capitalised, say, t } from "../kit/language";
import { labelOf } from "../model/catalogue";
import type { Game, Step } from "../protocol/games";
import { type Draft, fieldsOf, type Pick, withoutBlankRows, withoutZeroes, withPicks } from "./draft";
import { OffersField } from "./offers";
import { ScaleField } from "./scale";
import { SheetFields } from "./sheet-fields";
import { SheetSummary } from "./summary";

export const RECAP = t("Récapitulatif", "Recap");

export type Budget = { step: number; label: string; left: number; allowed: number };

export type PageProps = { game: Game; draft: Draft; change: (changes: Partial<Draft>) => void };

/** The schema of what a step asks for, in its order. */
function askedOf({ properties, ...schema }: Json, step: Step): Json {
  function narrowed(field: string) {
    const parts = step.fields.filter((path) => path.startsWith(`${field}.`)).map((path) => path.split(".")[1]);
    if (!parts.length) return properties[field];
    const row = plain(properties[field].items, schema.$defs);
    return {
      ...properties[field],
      items: { ...row, properties: Object.fromEntries(parts.map((part) => [part, row.properties[part]])) },
    };
  }
  const known = fieldsOf(step).filter((field) => field in properties);
  return { ...schema, properties: Object.fromEntries(known.map((field) => [field, narrowed(field)])) };
}

export function StepFields({ game, draft, change, foreseen }: PageProps & { foreseen?: Json }) {
  const step = game.creation.steps[draft.step];
  const whole = {
    game,
    schema: withoutZeroes(game.sheet),
    path: "sheet",
    value: draft.sheet,
    onChange: (sheet: Json) => change({ sheet }),
  };
  if (step.offers) return <Picks game={game} draft={draft} change={change} />;
  if (!step.fields.length) return <SheetFields {...whole} foreseen={foreseen} />;
  const schema = askedOf(whole.schema, step);
  const numbersOf = (field: string) => plain(schema.properties[field], schema.$defs).additionalProperties;
  const scaled = step.scale ? Object.keys(schema.properties).filter(numbersOf) : [];
  return (
    <div class={classes("rows step-fields", fieldsOf(step).length === 1 && "alone")}>
      {scaled.map((field) => (
        <ScaleField
          game={game}
          label={labelOf(field, game)}
          path={`sheet.${field}`}
          schema={numbersOf(field)}
          scale={step.scale!}
          value={draft.sheet[field]}
          onChange={(map) => change({ sheet: { ...draft.sheet, [field]: map } })}
        />
      ))}
      <SchemaFields {...whole} schema={schema} only={(field) => !scaled.includes(field)} />
    </div>
  );
}

function Picks({ game, draft, change }: PageProps) {
  const { title, offers, picks: count = 1 } = game.creation.steps[draft.step];
  const picks = Array.from({ length: count }, (_, rank) => draft.picks?.[draft.step]?.[rank] ?? null);
  const having = (made: (Pick | null)[]) => ({ picks: { ...draft.picks, [draft.step]: made } });
  const ordinal = (rank: number) => t(`Choix ${rank + 1}`, `Choice ${rank + 1}`);
  return (
    <>
      {picks.map((pick, rank) => (
        <>
          {count > 1 && <p class="kicker">{ordinal(rank)}</p>}
          <OffersField
            game={game}
            label={count > 1 ? ordinal(rank) : say(title)}
            offers={offers!}
            sheet={withPicks(game, { ...draft, ...having(picks.slice(0, rank)) })}
            value={pick}
            onChange={(fresh) => change(having(picks.map((old, other) => (other === rank ? fresh : old))))}
          />
        </>
      ))}
    </>
  );
}

export function Recap({ game, draft }: Omit<PageProps, "change">) {
  const sheet = withoutBlankRows(withPicks(game, draft));
  const asked = game.creation.steps.flatMap(
    (step) => step.offers?.map(({ field }) => field) ?? (step.fields.length ? fieldsOf(step) : Object.keys(sheet)),
  );
  return (
    <div class="recap">
      <h4>{draft.name ?? t("Sans nom", "Unnamed")}</h4>
      <SheetSummary game={game} sheet={Object.fromEntries(asked.map((field) => [field, sheet[field]]))} />
    </div>
  );
}

type TrailProps = { steps: Step[]; current: number; budgets: Budget[]; go: (rank: number) => void };

export function Trail({ steps, current, budgets, go }: TrailProps) {
  const isOver = (rank: number) => budgets.some(({ step, left }) => step === rank && left < 0);
  const marks = [...steps.map(({ title }, rank) => [rank + 1, `${rank + 1}. ${say(title)}`] as const), ["✓", RECAP]];
  return (
    <div class="trail" role="group" aria-label={t("Étapes", "Steps")}>
      {marks.map(([mark, label], rank) => (
        <button
          type="button"
          class={classes("step", isOver(rank) && "over")}
          aria-label={label}
          title={label}
          aria-current={rank === current ? "step" : undefined}
          onClick={() => go(rank)}
        >
          {mark}
        </button>
      ))}
    </div>
  );
}

/** The steps in which something is left to spend. */
export function Unspent({ steps, budgets, go }: Omit<TrailProps, "current">) {
  const ranks = [...new Set(budgets.filter(({ left }) => left > 0).map(({ step }) => step))];
  if (!ranks.length) return null;
  return (
    <div class="inline unspent">
      <span class="muted">{t("Il reste des choix à faire :", "There are choices left in:")}</span>
      {ranks.map((rank) => (
        <Button onClick={() => go(rank)}>{say(steps[rank].title)}</Button>
      ))}
    </div>
  );
}

export function Budgets({ budgets }: { budgets: Budget[] }) {
  if (!budgets.length) return null;
  return (
    <ul class="budgets">
      {budgets.map(({ label, left, allowed }) => (
        <li class={classes(left < 0 ? "over" : !left && "spent")}>
          {capitalised(label)}{" "}
          <b>
            {left < 0
              ? t(`${-left} de trop`, `${-left} too many`)
              : t(`reste ${left} sur ${allowed}`, `${left} of ${allowed} left`)}
          </b>
        </li>
      ))}
    </ul>
  );
}
