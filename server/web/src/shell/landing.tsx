// The frame of the pages that come before the table, and those that say why it cannot be reached.

import { useLayoutEffect } from "preact/hooks";
import { Button, type Children, Panel } from "../kit/controls";
import { closeDialogs } from "../kit/dialog";
import { DieFigure } from "../kit/dice";
import { t } from "../kit/language";
import { campaignId, Problem, root } from "../link/http";
import { Masthead } from "./masthead";
import { showPage } from "./page";

const DICE = [
  { sides: 6, face: 5 },
  { sides: 12, face: 12 },
  { sides: 20, face: 20 },
  { sides: 10, face: 7 },
  { sides: 8, face: 3 },
];

export function Landing({ title = "Greffier", motto, children }: { title?: string; motto?: string } & Children) {
  useLayoutEffect(() => void (document.title = title), [title]);
  return (
    <div id="page" class="landing">
      <Masthead />
      <main>
        <div class="hero">
          <div class="dice" aria-hidden="true">
            {DICE.map((die) => (
              <DieFigure {...die} />
            ))}
          </div>
          <h1>{title}</h1>
          <p>{motto}</p>
        </div>
        <div class="rows">{children}</div>
      </main>
    </div>
  );
}

const HomeLink = () => (
  <a class="button" href={root.href}>
    {t("Accueil", "Home")}
  </a>
);

const WayBack = () => (
  <p>
    {t(
      "Pour reprendre votre place, ouvrez l’invitation de la table et touchez « J’ai déjà une place ».",
      "To have your seat back, open the table’s invite and tap “I already have a seat”.",
    )}
  </p>
);

export function showTrouble(error: Error) {
  closeDialogs();
  showPage(
    <Landing>
      <Panel title={t("La porte est close", "The door is shut")}>
        <p role="alert">{error.message}</p>
        {campaignId && error instanceof Problem && error.status === 401 && <WayBack />}
        <div class="inline">
          <Button look="primary" onClick={() => location.reload()}>
            {t("Réessayer", "Try again")}
          </Button>
          <HomeLink />
        </div>
      </Panel>
    </Landing>,
  );
}

export function showFarewell(isErased: boolean) {
  closeDialogs();
  showPage(
    <Landing>
      <Panel title={t("Vous avez quitté la table", "You have left the table")}>
        <p role="status">
          {isErased
            ? t("Votre nom et vos textes sont effacés.", "Your name and your words are erased.")
            : t("Votre lien ne fonctionne plus.", "Your link no longer works.")}
        </p>
        <div class="inline">
          <HomeLink />
        </div>
      </Panel>
    </Landing>,
  );
}

/** The device keeps nothing of the seat, so only this page's place in the history can tell a reload. */
export const wasRemoved = () => Boolean(history.state?.removed);

export function showRemoval() {
  history.replaceState({ removed: true }, "");
  closeDialogs();
  showPage(
    <Landing>
      <Panel title={t("Vous n’êtes plus à cette table", "You are no longer at this table")}>
        <p role="alert">
          {t(
            "Votre place dans cette campagne a été retirée. Pour revenir, demandez une invitation au MJ.",
            "You have been removed from this campaign. To come back, ask the GM for an invite.",
          )}
        </p>
        <div class="inline">
          <HomeLink />
        </div>
      </Panel>
    </Landing>,
  );
}
