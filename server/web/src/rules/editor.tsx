// The rules editor. It keeps a draft, has the server explain and try it as it is typed, and applies it.

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { FormFaults } from "../forms/faults";
import { TextField } from "../forms/inputs";
import { Button, classes } from "../kit/controls";
import { openDialog } from "../kit/dialog";
import { equal } from "../kit/json";
import { t, typeset } from "../kit/language";
import { send } from "../link/outbox";
import type { Game } from "../protocol/games";
import { LossesDialog, rulesInForce, useAttempt } from "./applying";
import { selectorOf } from "./arranging";
import { type Draft, draftOf, follow, idOf, isSame, keep } from "./draft";
import { useExplanation } from "./explaining";
import { saveDraft } from "./files";
import { NotationHelp } from "./help";
import { Outline } from "./outline";
import { chapterOf } from "./parts/chapters";
import { keptDraft, shelve } from "./shelf";
import { useReadyCharacters } from "./starters";
import { TrialPanel } from "./trial/panel";
import { createWorkshop, OpenWorkshop, TAKE_BACK, type TakeBack, useWorkshop } from "./workshop";

const APPLY = "rule-apply";
const TITLE = t("Nom du jeu", "Name of the game");
const OVERTAKEN = t(
  "Les règles en vigueur ont changé depuis le début de ce brouillon. L’appliquer les remplacera.",
  "The rules in force have changed since this draft was begun. Applying it will replace them.",
);

/** One from a file has `warnings`, which tell what was not carried over. */
export type Opening = { draft: Draft; warnings?: string[]; takeBack?: TakeBack };

type Props = {
  game: Game;
  opening: Opening;
  onRestart: (left: Draft) => void;
  onApplied: (hasReadyCharacters: boolean) => void;
};

export function Editor({ game, opening, onRestart, onApplied }: Props) {
  const [workshop] = useState(() => createWorkshop(game, opening.draft, opening.takeBack));
  const [draft, takeBack, isTrying] = [workshop.draft.value, workshop.takeBack.value, workshop.isTrying.value];
  const [rules, { attempt, isBusy }, form] = [rulesInForce(game), useAttempt(workshop), useRef<HTMLFormElement>(null)];
  const ready = useReadyCharacters(game, draft.game);

  useLayoutEffect(() => void (workshop.ready.value = ready), [JSON.stringify(ready)]);
  useExplanation(workshop, opening.warnings !== undefined);
  useLayoutEffect(() => void keep(opening.draft), []);
  useLayoutEffect(() => {
    const selector = workshop.sought.value?.selector;
    const control = selector && form.current!.querySelector<HTMLElement>(selector);
    if (control) control.focus();
    if (control instanceof HTMLInputElement) control.select();
  }, [workshop.sought.value]);

  function replace(other: Draft, told?: string) {
    workshop.replace(other, told);
    workshop.blame(undefined);
    workshop.focus(`#${told ? TAKE_BACK : APPLY}`);
  }

  /** The sheets may have changed while their losses were being read: those are then shown again. */
  const apply = (accepted?: string[]) =>
    attempt(async (order, preview) => {
      const losses = preview.notices;
      if (losses && !equal(losses, accepted))
        return openDialog(<LossesDialog losses={losses} accept={() => apply(losses)} />);
      await send(order);
      shelve(undefined);
      onApplied(ready.length > 0);
    });

  function switchView() {
    workshop.isTrying.value = !isTrying;
    workshop.focus(isTrying ? ".item.open .item-head, .chapters [aria-pressed=true]" : ".trial h3");
  }

  const discard = () => replace(draftOf(rules!, rules), t("Brouillon abandonné.", "The draft was discarded."));

  return (
    <OpenWorkshop.Provider value={workshop}>
      <form ref={form} noValidate aria-busy={isBusy || undefined} onSubmit={(event) => event.preventDefault()}>
        <div class={classes("workshop", isTrying && "trying")}>
          <div class="rows writing">
            <LeftBehind warnings={opening.warnings} />
            {!isBusy && !isSame(draft.base, rules) && <p class="notice">{OVERTAKEN}</p>}
            <FormFaults.Provider value={workshop.faults}>
              <TextField
                label={TITLE}
                path="title"
                value={draft.game.title}
                onChange={(title = "") => workshop.set(draft.game, { title })}
              />
              <Outline />
            </FormFaults.Provider>
            <NotationHelp />
            <div class="inline">
              <Button look="quiet" onClick={() => saveDraft(workshop)}>
                {t("Enregistrer dans un fichier", "Save as a file")}
              </Button>
              <Button look="quiet" onClick={() => onRestart(draft)}>
                {t("Partir d’un autre jeu ou d’un fichier", "Start from another game or a file")}
              </Button>
              {rules && keptDraft() && (
                <Button look="quiet" onClick={discard}>
                  {t("Abandonner le brouillon", "Discard the draft")}
                </Button>
              )}
            </div>
          </div>
          <TrialPanel />
        </div>
        <div class="buttons">
          <div class="ahead" aria-live="polite">
            {takeBack && (
              <p class="audience">
                {takeBack.text}{" "}
                <Button look="quiet" id={TAKE_BACK} onClick={() => replace(takeBack.draft)}>
                  {t("Rétablir", "Bring it back")}
                </Button>
              </p>
            )}
            <WayToFault />
          </div>
          <div class="inline">
            <Button look="switch" onClick={switchView}>
              {isTrying ? t("Règles", "Rules") : t("Essayer", "Try it")}
            </Button>
            <Button look="primary" id={APPLY} onClick={() => apply()}>
              {t("Appliquer les règles", "Apply the rules")}
            </Button>
          </div>
        </div>
      </form>
    </OpenWorkshop.Provider>
  );
}

/** In sight wherever the fault is. With none, it leads from one caution to the next. */
function WayToFault() {
  const workshop = useWorkshop();
  const [fault, cautions, [turn, setTurn]] = [workshop.fault.value, workshop.told.value.cautions ?? [], useState(0)];

  function nameOf(field: string) {
    const { trail } = follow(workshop.draft.value.game, field);
    return (
      trail.flatMap((part) => workshop.newNames.value[idOf(part)]?.name ?? part.name ?? []).join(" › ") ||
      (field === "title" ? TITLE : "…")
    );
  }

  function show(field: string) {
    workshop.goTo(field);
    workshop.focus(`${selectorOf(follow(workshop.draft.value.game, field).owner)} .item-head`);
  }

  if (fault && chapterOf(fault.field) === undefined && fault.field !== "title")
    return <p class="notice">{typeset(fault.detail)}</p>;
  if (fault) {
    const place = nameOf(fault.field);
    return (
      <Button look="quiet" onClick={() => workshop.reveal(fault)}>
        {workshop.isBlank(fault)
          ? t(`À compléter : ${place}`, `To complete: ${place}`)
          : t(`À corriger : ${place}`, `To correct: ${place}`)}
      </Button>
    );
  }
  if (!cautions.length) return null;
  const { field } = cautions[turn % cautions.length];
  const place = nameOf(field) + (cautions.length > 1 ? ` (${(turn % cautions.length) + 1}/${cautions.length})` : "");
  return (
    <Button look="quiet" onClick={() => (show(field), setTurn(turn + 1))}>
      {t(`À vérifier : ${place}`, `To check: ${place}`)}
    </Button>
  );
}

function LeftBehind({ warnings }: { warnings?: string[] }) {
  if (!warnings?.length) return null;
  return (
    <div class="notice">
      <b>{t("Ce qui n’a pas été repris du fichier", "What was not carried over from the file")}</b>
      <ul>
        {warnings.map((text) => (
          <li>{typeset(text)}</li>
        ))}
      </ul>
    </div>
  );
}
