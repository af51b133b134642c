// The host's own panels on the home page.

import { askFirst } from "../backstage/Settings";
import { Button, Panel } from "../kit/controls";
import { closeDialogs } from "../kit/dialog";
import { t } from "../kit/language";
import { Landing } from "../shell/landing";
import { showPage } from "../shell/page";
import { control, hosting, isAtTheHost, isAway, useHosting } from "./controls";
import { Discord } from "./Discord";
import { FixedAddress, Internet, WiFi } from "./Ways";

export function Access() {
  const host = useHosting();
  if (!host) return null;
  return (
    <Panel title={t("Accueillir les joueurs", "Let players in")}>
      {isAway.value && (
        <p class="notice" role="status">
          {t("Greffier ne répond pas pour l’instant.", "Greffier is not answering just now.")}
        </p>
      )}
      {isAtTheHost.value ? (
        <div class="ways">
          <WiFi {...host} />
          <Internet {...host} />
          <Discord {...host.bot} />
          <FixedAddress {...host} />
        </div>
      ) : (
        <p class="path">
          {t(
            `Le Wi-Fi, la mise en ligne, le robot Discord et la restauration se règlent sur l’ordinateur qui héberge Greffier, à l’adresse ${host.local_url}, s’il ne tourne pas dans un conteneur.`,
            `The Wi-Fi, going online, the Discord bot and restores are handled on the computer that hosts Greffier, at ${host.local_url}, unless it runs in a container.`,
          )}
        </p>
      )}
    </Panel>
  );
}

const QUIT = t("Quitter Greffier", "Quit Greffier");
const WARNING = t(
  "Toutes les tables s’arrêtent jusqu’à ce que vous le rouvriez. Ce qui a été joué est déjà enregistré.",
  "Every table stops until you open it again. All that was played is already saved.",
);

async function quit() {
  await control("quit", { body: {} });
  closeDialogs();
  showPage(
    <Landing>
      <Panel title={t("Greffier est arrêté", "Greffier has stopped")}>
        <p role="status">{t("Vous pouvez fermer cet onglet.", "You can close this tab.")}</p>
      </Panel>
    </Landing>,
  );
}

export function Quitting() {
  if (!(isAtTheHost.value && hosting.value)) return null;
  return (
    <div class="quitting">
      <Button onClick={() => askFirst(QUIT, WARNING, quit)}>{QUIT}</Button>
      <small>{t("Fermer cet onglet ne l’arrête pas.", "Closing this tab does not stop it.")}</small>
    </div>
  );
}
