// The rules editor. It keeps a draft, has the server try it at each keystroke, and applies it.

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { usePreview } from "../forms/previews";
import { saveFile } from "../kit/clipboard";
import { Button } from "../kit/controls";
import { merge } from "../kit/json";
import { t, typeset } from "../kit/language";
import { Problem } from "../link/http";
import { send } from "../link/outbox";
import { ask, live } from "../model/table";
import type { Order, Preview } from "../protocol/commands";
import type { Definition } from "../protocol/definitions";
import type { Game } from "../protocol/games";
import { Text } from "./controls";
import { definitionOf, type Draft, draftOf, isOvertaken, keep } from "./draft";
import { NotationHelp } from "./help";
import { isKind, Lists, nameOfItem } from "./items";
import { keptDraft, shelve } from "./shelf";
import { trialAsked, trialIn, TrialPanel } from "./trial";
import {
  createWorkshop,
  type Fault,
  faultOf,
  idOf,
  OpenWorkshop,
  TAKE_BACK,
  type TakeBack,
  type Workshop,
} from "./workshop";

const APPLY = "rule-apply";
const TITLE = t("Nom du jeu", "Name of the game");

/** `warnings` tell what was not carried over from a file. */
export type Opening = { draft: Draft; warnings?: string[]; takeBack?: TakeBack };

export const rulesInForce = (game: Game): Definition | undefined => live.systems.value[game.key]?.game;

type Props = { game: Game; opening: Opening; onRestart: (left: Draft) => void; onApplied: () => void };

export function Editor({ game, opening, onRestart, onApplied }: Props) {
  const [workshop] = useState(() => createWorkshop(opening.draft, opening.takeBack));
  const [draft, fault, takeBack] = [workshop.draft.value, workshop.fault.value, workshop.takeBack.value];
  const rules = rulesInForce(game);
  const order = { type: game.defined_by!, args: { game: definitionOf(draft, rules) } };
  /** What applying would cost, as the GM has been shown it. */
  const [costs, setCosts] = useState<string[]>([]);
  const [[isBusy, setBusy], running] = [useState(false), useRef(false)];

  useTrial(game, workshop, order, setCosts);
  useLayoutEffect(() => keep(draft), [draft]);
  useLayoutEffect(() => {
    const id = workshop.sought.value?.id;
    if (!id) return;
    document.getElementById(id)?.focus();
    document.getElementById(`${id}-fault`)?.scrollIntoView({ block: "center" });
  }, [workshop.sought.value]);

  function replace(other: Draft, told?: string) {
    workshop.replace(other, told);
    workshop.fault.value = undefined;
    workshop.focus(told ? TAKE_BACK : APPLY);
  }

  function reveal(found: Fault) {
    workshop.fault.value = { ...found, isBlank: false };
    if (isKind(found.kind)) [workshop.tab.value, workshop.open.value] = [found.kind, found.trail[0]?.id];
    workshop.focus(idOf(found.owner, found.field));
  }

  /** Neither a file nor the table gets rules that the server would refuse. */
  async function attempt(next: (found: Preview) => unknown) {
    if (running.current) return;
    setBusy((running.current = true));
    try {
      await next(await ask("preview", { body: order }));
    } catch (problem) {
      if (!(problem instanceof Problem)) throw problem;
      reveal(faultOf(draft, problem));
    } finally {
      setBusy((running.current = false));
    }
  }

  async function apply({ notices = [] }: Preview) {
    setCosts(notices);
    if (notices.some((text) => !costs.includes(text))) return;
    await send(order);
    shelve(undefined);
    onApplied();
  }

  function save() {
    const saved = definitionOf(draft);
    saveFile(new Blob([`${JSON.stringify(saved, null, 2)}\n`], { type: "application/json" }), `${saved.title}.json`);
  }

  const discard = () => replace(draftOf(rules ?? {}, rules), t("Brouillon abandonné.", "The draft was discarded."));

  return (
    <OpenWorkshop.Provider value={workshop}>
      <form noValidate aria-busy={isBusy || undefined} onSubmit={(event) => event.preventDefault()}>
        <div class="workshop">
          <div class="rows">
            <LeftBehind warnings={opening.warnings} />
            {!isBusy && isOvertaken(draft, rules) && <p class="notice">{OVERTAKEN}</p>}
            <div class="fields">
              <Text owner={draft} field="title" label={TITLE} look="wide" />
            </div>
            <Lists />
            <NotationHelp />
          </div>
          <TrialPanel />
        </div>
        <div class="inline">
          <Button look="quiet" onClick={() => attempt(save)}>
            {t("Enregistrer dans un fichier", "Save as a file")}
          </Button>
          <Button look="quiet" onClick={() => onRestart(draft)}>
            {t("Partir d’un modèle ou d’un fichier", "Start from a starter or a file")}
          </Button>
          {rules && keptDraft() && (
            <Button look="quiet" onClick={discard}>
              {t("Abandonner le brouillon", "Discard the draft")}
            </Button>
          )}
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
            {fault && fault.kind !== "trial" && <WayToFault fault={fault} onClick={() => reveal(fault)} />}
            {costs.map((text) => (
              <p class="notice">{typeset(text)}</p>
            ))}
          </div>
          <div class="inline">
            <Button look="primary" id={APPLY} onClick={() => attempt(apply)}>
              {costs.length ? t("Appliquer quand même", "Apply anyway") : t("Appliquer les règles", "Apply the rules")}
            </Button>
          </div>
        </div>
      </form>
    </OpenWorkshop.Provider>
  );
}

/** Has the server try the draft, and files its answer in the workshop. */
function useTrial(game: Game, workshop: Workshop, { type, args }: Order, onCosts: (costs: string[]) => void) {
  const { preview, problem, isFresh } = usePreview({ type, args: { ...args, trial: trialAsked(workshop) } });
  // The same rules may come back with other ids, when a draft is replaced.
  useLayoutEffect(() => {
    if (!isFresh) return;
    const [found, shown] = [problem && faultOf(workshop.draft.value, problem), workshop.fault.value];
    const wasRevealed =
      found &&
      shown &&
      !shown.isBlank &&
      idOf(found.owner, found.field) === idOf(shown.owner, shown.field) &&
      found.message === shown.message;
    if (!wasRevealed) workshop.fault.value = found;
    onCosts(preview?.notices ?? []);
    if (!preview) return;
    const { forms } = merge(live.systems.value[game.key], preview.patch?.systems?.[game.key] ?? {});
    workshop.trial.value = trialIn(workshop, preview, forms);
  }, [preview, problem, isFresh, workshop.draft.value]);
}

const OVERTAKEN = t(
  "Les règles en vigueur ont changé depuis le début de ce brouillon. L’appliquer les remplacera.",
  "The rules in force have changed since this draft was begun. Applying it will replace them.",
);

/** In sight wherever the fault is. */
function WayToFault({ fault: { kind, trail, message, isBlank }, onClick }: { fault: Fault; onClick: () => void }) {
  if (!trail.length && kind !== "title") return <p class="notice">{message}</p>;
  const named = trail.filter((each) => !("on" in each));
  const place = named.map(nameOfItem).join(" › ") || TITLE;
  return (
    <Button look="quiet" onClick={onClick}>
      {isBlank
        ? t(`À compléter : ${place}`, `To complete: ${place}`)
        : t(`À corriger : ${place}`, `To correct: ${place}`)}
      {!isBlank && <span class="unseen"> ({message})</span>}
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
