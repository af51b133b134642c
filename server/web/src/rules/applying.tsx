// Applying a draft. What the sheets would lose is shown first, and has to be accepted.

import { useRef, useState } from "preact/hooks";
import { FlagField } from "../forms/inputs";
import { Button } from "../kit/controls";
import { Dialog, useClose } from "../kit/dialog";
import { t, typeset } from "../kit/language";
import { Problem } from "../link/http";
import { ask, live } from "../model/table";
import type { Order, Preview } from "../protocol/commands";
import type { Definition } from "../protocol/definitions";
import type { Game } from "../protocol/games";
import { idOf, partsIn } from "./draft";
import { faultOf } from "./explaining";
import { followNames } from "./renaming";
import type { Workshop } from "./workshop";

export const rulesInForce = (game: Game): Definition | undefined => live.systems.value[game.key]?.game;

/** Runs a step on the draft as an order, once every new name has been followed. A refusal is shown at its place. */
export function useAttempt(workshop: Workshop) {
  const [[isBusy, setBusy], running] = [useState(false), useRef(false)];

  function revealName() {
    const found = partsIn(workshop.draft.value.game).find(([, part]) => workshop.newNames.value[idOf(part)]?.refusal);
    if (!found) return false;
    workshop.goTo(found[0]);
    workshop.focus(`[data-naming="${idOf(found[1])}"]`);
    return true;
  }

  async function attempt(step: (order: Order, preview: Preview) => unknown) {
    if (running.current) return;
    setBusy((running.current = true));
    try {
      // Safari leaves the focus in a field when a button is tapped.
      if (document.activeElement instanceof HTMLInputElement) document.activeElement.blur();
      await followNames(workshop);
      if (revealName()) return;
      const order = { type: workshop.game.defined_by!, args: { game: workshop.draft.value.game } };
      await step(order, await ask("preview", { body: order }));
    } catch (problem) {
      if (!(problem instanceof Problem)) throw problem;
      workshop.reveal(faultOf(problem));
    } finally {
      setBusy((running.current = false));
    }
  }

  return { attempt, isBusy };
}

export function LossesDialog({ losses, accept }: { losses: string[]; accept: () => void }) {
  const [[isAccepted, setAccepted], close, top] = [useState(false), useClose(), useRef<HTMLParagraphElement>(null)];
  return (
    <Dialog
      title={t("Ce que les fiches perdraient", "What the sheets would lose")}
      look="losses"
      focus={() => top.current}
    >
      <p tabIndex={-1} ref={top}>
        {t(
          "Rien n’est encore appliqué. Annuler ce changement rendrait tout.",
          "Nothing has been applied yet. Undoing the change would bring it all back.",
        )}
      </p>
      <ul class="list">
        {losses.map((text) => (
          <li>{typeset(text)}</li>
        ))}
      </ul>
      <div class="buttons">
        <FlagField
          label={t("J’accepte ces pertes", "I accept these losses")}
          value={isAccepted}
          onChange={setAccepted}
        />
        <div class="inline">
          <Button onClick={close}>{t("Revenir aux règles", "Back to the rules")}</Button>
          <Button look="primary" disabled={!isAccepted} onClick={() => (close(), accept())}>
            {t("Appliquer quand même", "Apply anyway")}
          </Button>
        </div>
      </div>
    </Dialog>
  );
}
