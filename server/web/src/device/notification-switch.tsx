// The switch for notifications, or why this device cannot have them.

import { useSignal } from "@preact/signals";
import { FlagField } from "../forms/inputs";
import { t } from "../kit/language";
import { myself } from "../model/table";
import { isNotified, type Obstacle, obstacle, pending, setNotified, showSettings } from "./notifications";

const OBSTACLES: Record<Obstacle, string> = {
  http: t(
    "Les notifications demandent une adresse en https. L’hébergeur en obtient une en mettant la table en ligne.",
    "Notifications need an https address. The host gets one by putting the table online.",
  ),
  install: t(
    "Sur iPhone et iPad, mettez d’abord la table sur l’écran d’accueil, puis activez-les depuis son icône. Il faut iOS 16.4.",
    "On an iPhone or an iPad, first add the table to the home screen, then turn them on from its icon. That needs iOS 16.4.",
  ),
  browser: t(
    "Ce navigateur ne reçoit pas de notifications, ou pas dans une fenêtre privée.",
    "This browser gets no notifications, or none in a private window.",
  ),
  denied: t(
    "Les notifications de ce site sont bloquées. Autorisez-les dans les réglages du navigateur ou de l’appareil, puis revenez ici.",
    "This site’s notifications are blocked. Allow them in the browser’s or the device’s settings, then come back here.",
  ),
};

function showIfAsked(words: HTMLElement | null) {
  if (!words || !showSettings.peek()) return;
  showSettings.value = false;
  words.scrollIntoView({ block: "center" });
}

export function NotificationSwitch() {
  const [fault, inTheWay] = [useSignal<string | undefined>(undefined), obstacle()];
  if (myself()?.role === "spectator") return null;
  if (inTheWay)
    return (
      <p class="muted" ref={showIfAsked}>
        {OBSTACLES[inTheWay]}
      </p>
    );
  return (
    <FlagField
      label={t("Me prévenir en mon absence", "Notify me when I am away")}
      value={pending.value ?? isNotified()}
      onChange={async (isWanted) => (fault.value = await setNotified(isWanted))}
    >
      <p class="muted">
        {t(
          "Une notification quand une action, une décision ou un délai vous attend, même si la table est fermée.",
          "A notification when a move, a ruling or a deadline waits for you, even with the table closed.",
        )}
      </p>
      {fault.value && (
        <p class="error" role="alert">
          {fault.value}
        </p>
      )}
    </FlagField>
  );
}
