// Backstage's section on this device: its alerts and notifications, its screen, and the home screen.

import { copy } from "../kit/clipboard";
import { FlagField } from "../forms/inputs";
import { Button, Panel } from "../kit/controls";
import { t } from "../kit/language";
import { device } from "../kit/storage";
import { campaignId, tableUrl } from "../link/http";
import { table } from "../model/table";
import { canStayAwake, wantsAwake } from "./awake";
import { canVibrate, chime, vibrate, wakeSound, wantsChime, wantsVibration } from "./chime";
import { installPrompt, isInstalled, keepsAppsApart } from "./installing";
import { NotificationSwitch } from "./notification-switch";
import { hasWorker } from "../link/worker";

export const DeviceSettings = () => (
  <Panel title={t("Cet appareil", "This device")}>
    <div class="group">
      <p class="muted">
        {t(
          "Quand on vous chuchote, quand c’est à vous de jouer, et quand le MJ tranche sur l’un de vos jets :",
          "When someone whispers to you, when it is your move, and when the GM rules on a roll of yours:",
        )}
      </p>
      <FlagField label={t("Jouer un carillon", "Play a chime")} value={wantsChime()} onChange={setChime} />
      {canVibrate && <FlagField label={t("Vibrer", "Vibrate")} value={wantsVibration()} onChange={setVibration} />}
    </div>
    <NotificationSwitch />
    {canStayAwake && (
      <FlagField
        label={t("Garder l’écran allumé", "Keep the screen on")}
        value={wantsAwake()}
        onChange={(isWanted) => device.set("awake", isWanted)}
      />
    )}
    {hasWorker && !isInstalled && <Installing />}
    {!isSecureContext && (
      <p class="muted">
        {t(
          "Pour garder l’écran allumé, installer la table ou lire sa fiche hors ligne, il faut une adresse en https.",
          "Keeping the screen on, installing the table and reading a sheet offline all need an https address.",
        )}
      </p>
    )}
  </Panel>
);

async function setChime(isWanted: boolean) {
  device.set("chime", isWanted);
  await wakeSound();
  chime("move");
}

function setVibration(isWanted: boolean) {
  device.set("vibration", isWanted);
  vibrate("move");
}

function install() {
  installPrompt.value?.prompt();
  installPrompt.value = undefined;
}

const copyLink = () => copy(tableUrl(campaignId, { token: table.token.value }));

const Installing = () => (
  <div class="group">
    <p class="muted">
      {t(
        "Sur l’écran d’accueil, la table s’ouvre comme une application, et votre fiche reste lisible sans réseau.",
        "From the home screen, the table opens like an app, and your sheet can be read with no network.",
      )}{" "}
      {keepsAppsApart
        ? t(
            "Copiez votre lien, puis choisissez Partager et « Sur l’écran d’accueil ». L’application vous le demandera une fois.",
            "Copy your link, then choose Share and “Add to Home Screen”. The app will ask you for it once.",
          )
        : !installPrompt.value &&
          t("Installez-la depuis le menu du navigateur.", "Install it from the browser’s menu.")}
    </p>
    <div class="inline">
      {keepsAppsApart && <Button onClick={copyLink}>{t("Copier mon lien", "Copy my link")}</Button>}
      {installPrompt.value && <Button onClick={install}>{t("Installer la table", "Install the table")}</Button>}
    </div>
  </div>
);
