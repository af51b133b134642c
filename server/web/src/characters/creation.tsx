// Making a character: step by step as its game describes, or the whole sheet at once. The draft outlives a reload.

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Form, type FormButton, FormDialog } from "../forms/form";
import { TextField } from "../forms/inputs";
import { SelectField } from "../forms/pickers";
import { Audience, usePreview, Warnings } from "../forms/previews";
import { SchemaFields } from "../forms/SchemaFields";
import { Button } from "../kit/controls";
import { Dialog, openDialog, useClose } from "../kit/dialog";
import type { Json } from "../kit/json";
import { say, t, typeset } from "../kit/language";
import { device } from "../kit/storage";
import { Problem } from "../link/http";
import { send } from "../link/outbox";
import { commandOf, gameOf, labelOf } from "../model/catalogue";
import { withoutPath } from "../model/refusals";
import { characterOf, isStaff, live, table } from "../model/table";
import type { Game } from "../protocol/games";
import { type Draft, fieldsOf, fitted, onItsRow, orderOf, startOf, withoutZeroes, withPicks } from "./draft";
import { SheetFields } from "./sheet-fields";
import { type Budget, Budgets, type PageProps, RECAP, Recap, StepFields, Trail, Unspent } from "./steps";
import "./creation.css";

const SEAT = ["owner", "hidden", "offered", "offstage", "alias"];
const COUNTS = Array.from({ length: 20 }, (_, index) => ({ value: index + 1, label: String(index + 1) }));

type Model = Pick<Draft, "name" | "sheet"> & Partial<Pick<Draft, "seat" | "lists">>;

/** `model` is a sheet to start from, which is shown whole. */
export function openCreation(printed: Game, model?: Model) {
  const game = { ...printed, creation: live.campaign.value.creation?.[printed.key] ?? printed.creation };
  openDialog(<Creation game={game} model={model} />);
}

/** The copy starts as secret as the original, and has its extras and saved rolls. */
export function openDuplicate(id: string) {
  const original = characterOf(id);
  if (!original) return;
  const { name, system, sheet = {}, hidden, offstage, alias, extras, saved_rolls: rolls } = original;
  const lists = (extras || rolls) && { extras, saved_rolls: rolls?.map(({ name, notation }) => ({ name, notation })) };
  openCreation(gameOf(system), { name, sheet, seat: { hidden, offstage, alias: hidden ? alias : undefined }, lists });
}

/** One that has a model is not kept. A GM mostly makes adversaries, who have no budgets to be guided through. */
function useDraft(game: Game, model?: Model) {
  const shelf = `draft.${table.me.value}.${game.key}`;
  function opening(kept?: Draft): Draft {
    const draft = kept ?? { sheet: startOf(game), seat: {}, step: 0, isWhole: isStaff(), ...model };
    const { length } = game.creation.steps;
    const step = length > 1 ? Math.min(draft.step, length) : 0;
    return { ...draft, sheet: fitted(game, draft.sheet), step, isWhole: Boolean(model) || !length || draft.isWhole };
  }
  const [draft, setDraft] = useState(() => opening(model ? undefined : device.get(shelf)));
  const keep = (kept?: Draft) => model || device.set(shelf, kept);
  return {
    draft,
    isKept: !model && Boolean(device.get(shelf)),
    change: (changes: Partial<Draft>) => void (setDraft({ ...draft, ...changes }), keep({ ...draft, ...changes })),
    forget: () => keep(undefined),
    restart: () => (keep(undefined), setDraft(opening())),
  };
}

/** Where a refusal can be put right. */
function stepOf(game: Game, draft: Draft, { field: path }: Problem) {
  const [[root, field, row], { steps }] = [onItsRow(path, withPicks(game, draft)).split("."), game.creation];
  if (draft.isWhole || !root) return draft.step;
  if (root !== "sheet") return 0;
  const offering = steps.findIndex(({ offers }, rank) =>
    draft.picks?.[rank]?.some((pick) => pick && offers?.[pick.offer]?.field === field),
  );
  if (offering === draft.step || (offering >= 0 && Number(row) >= draft.sheet[field]?.length)) return offering;
  const asks = steps.map((step) => fieldsOf(step).includes(field) || !(step.fields.length || step.offers));
  return asks[draft.step] || !asks.includes(true) ? draft.step : asks.indexOf(true);
}

function Creation({ game, model }: { game: Game; model?: Model }) {
  const { draft, isKept, change, forget, restart } = useDraft(game, model);
  const [close, page] = [useClose(), useRef<HTMLDivElement>(null)];
  /** A refusal of Create, and the count of pages shown: each gets a form of its own. */
  const [{ refusal, turn }, setShown] = useState<{ refusal?: Problem; turn: number }>({ turn: 0 });
  const { steps } = game.creation;
  const step = draft.isWhole ? undefined : steps[draft.step];
  const hasTrail = !draft.isWhole && steps.length > 1;
  const isLast = !hasTrail || !step;

  const alone = orderOf(game, { ...draft, name: draft.name ?? "…", copies: 1, lists: undefined });
  const { preview, problem } = usePreview(alone);
  // Nothing is counted until it is put right.
  const fault = problem && !problem.inconclusive && problem.status !== 429 ? problem : undefined;
  const isHere = fault && stepOf(game, draft, fault) === draft.step;
  // A choice shows for itself that it has been made.
  const isChosen = (rank: number) => draft.picks?.[rank]?.every(Boolean);
  const budgets: Budget[] = preview?.budgets?.filter(({ step, left }: Budget) => left < 0 || !isChosen(step)) ?? [];
  const foreseen = Object.values<Json>(preview?.patch?.characters ?? {})[0]?.sheet;

  useLayoutEffect(() => {
    if (!turn || refusal) return;
    (page.current!.querySelector("h3") ?? page.current!).focus({ preventScroll: true });
    page.current!.closest("dialog")!.scrollTo(0, 0);
  }, [turn]);

  function show(changes: Partial<Draft>, refusal?: Problem) {
    const mistake = page.current!.querySelector(".fault");
    if (mistake) return mistake.scrollIntoView({ block: "center" });
    change(changes);
    setShown({ refusal, turn: turn + 1 });
  }

  const go = (step: number) => show({ step });
  const switchForm = () => show({ isWhole: !draft.isWhole, step: 0, sheet: withPicks(game, draft), picks: {} });
  const askToRestart = () => openDialog(<Restarting run={() => (restart(), setShown({ turn: turn + 1 }))} />);

  async function create() {
    try {
      await send(orderOf(game, draft));
    } catch (error) {
      if (!(error instanceof Problem) || stepOf(game, draft, error) === draft.step) throw error;
      return show({ step: stepOf(game, draft, error) }, error);
    }
    forget();
    close();
  }

  const buttons: (FormButton | false)[] = [
    isLast
      ? { label: t("Créer", "Create"), run: create }
      : { label: t("Suivant", "Next"), run: () => go(draft.step + 1) },
    hasTrail && draft.step > 0 && { label: t("Retour", "Back"), run: () => go(draft.step - 1), look: "back" },
  ];
  const cautions = isLast && (
    <>
      {preview?.result?.warnings?.map((text: string) => (
        <p class="notice">{typeset(text)}</p>
      ))}
      <Warnings preview={preview} />
    </>
  );
  const summary = (
    <div class="ahead" aria-live="polite">
      {fault && !isHere && <WayBack game={game} fault={fault} step={stepOf(game, draft, fault)} go={go} />}
      {step && <Budgets budgets={budgets.filter((each) => each.step === draft.step)} />}
      {!hasTrail && cautions}
      {isLast && <Audience order={alone} preview={preview} />}
    </div>
  );
  const props = { game, draft, change };

  return (
    <Dialog
      title={say(commandOf("character.create").caption)}
      look="creation"
      focus={(dialog) => dialog.querySelector<HTMLElement>(draft.name || draft.step ? "[type=submit]" : "input")}
    >
      <Form
        key={turn}
        buttons={buttons}
        summary={summary}
        problem={refusal}
        foreseen={isHere ? fault : undefined}
        pathOf={(field) => onItsRow(field, withPicks(game, draft))}
      >
        <div class="rows creation-page" tabIndex={-1} ref={page}>
          {hasTrail && <Trail steps={steps} current={draft.step} budgets={budgets} go={go} />}
          {hasTrail && <h3 tabIndex={-1}>{step ? say(step.title) : RECAP}</h3>}
          {step && <p class="muted">{typeset(say(step.advice))}</p>}
          {draft.step === 0 && <Identity {...props} />}
          {step && <StepFields {...props} foreseen={foreseen} />}
          {draft.isWhole && <WholeSheet {...props} foreseen={foreseen} />}
          {hasTrail && !step && (
            <>
              {cautions}
              <Recap game={game} draft={draft} />
              <Unspent steps={steps} budgets={budgets} go={go} />
            </>
          )}
          <div class="inline other-ways">
            {!model && steps.length > 1 && draft.step === 0 && (
              <Button look="quiet" onClick={switchForm}>
                {draft.isWhole
                  ? t("Créer un héros pas à pas", "Make a hero step by step")
                  : t("Toute la fiche d’un coup", "The whole sheet at once")}
              </Button>
            )}
            {isKept && (
              <Button look="quiet" onClick={askToRestart}>
                {t("Repartir de zéro", "Start again")}
              </Button>
            )}
          </div>
        </div>
      </Form>
    </Dialog>
  );
}

/** Its name and, for a GM, how many of it and who knows of it. */
const Identity = ({ draft, change }: PageProps) => (
  <>
    <div class="identity">
      <TextField
        label={t("Nom du personnage", "Character’s name")}
        path="name"
        required
        value={draft.name}
        onChange={(name) => change({ name })}
      />
      {isStaff() && (
        <SelectField
          label={t("Combien", "How many")}
          options={COUNTS}
          value={draft.copies ?? 1}
          onChange={(copies) => change({ copies })}
        />
      )}
    </div>
    {isStaff() && (
      <SchemaFields
        schema={commandOf("character.create").args}
        only={(name) => SEAT.includes(name)}
        value={draft.seat}
        onChange={(seat) => change({ seat })}
      />
    )}
  </>
);

/** What no step asks for is set in play, and is folded away. */
function WholeSheet({ game, draft, change, foreseen }: PageProps & { foreseen?: Json }) {
  const { steps, gm_fields } = game.creation;
  const asksAll = !steps.length || steps.some(({ fields, offers }) => !fields.length && !offers);
  const usual = [...steps.flatMap(fieldsOf), ...(isStaff() ? gm_fields : [])];
  return (
    <SheetFields
      game={game}
      schema={withoutZeroes(game.sheet)}
      path="sheet"
      value={draft.sheet}
      onChange={(sheet) => change({ sheet })}
      foreseen={foreseen}
      isRare={(name) => !asksAll && !usual.includes(name)}
    />
  );
}

/** A fault that was left on another step. */
function WayBack({ game, fault, step, go }: { game: Game; fault: Problem; step: number; go: (step: number) => void }) {
  const [root, field = root] = fault.field.split(".");
  const [label, told] = [labelOf(field, game), withoutPath(fault)];
  return (
    <div class="notice group">
      <p>{typeset(t(`${label} : ${told}`, `${label}: ${told}`))}</p>
      <Button onClick={() => go(step)}>{t(`Corriger à l’étape ${step + 1}`, `Correct it in step ${step + 1}`)}</Button>
    </div>
  );
}

const Restarting = ({ run }: { run: () => void }) => (
  <FormDialog
    title={t("Repartir de zéro ?", "Start again?")}
    buttons={[
      { label: t("Garder mon brouillon", "Keep my draft"), run: () => {} },
      { label: t("Tout effacer", "Erase it all"), run, look: "back" },
    ]}
  >
    <p>
      {t(
        "Tout ce que vous avez saisi pour ce personnage sera perdu.",
        "All that you have entered for this character will be lost.",
      )}
    </p>
  </FormDialog>
);
