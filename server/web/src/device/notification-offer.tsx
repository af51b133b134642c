// Offering notifications, until the member has said yes or no.

import "./notification-offer.css";
import { computed, useSignal, useSignalEffect } from "@preact/signals";
import { Button } from "../kit/controls";
import { t } from "../kit/language";
import { toast } from "../kit/notices";
import { isWorkerRunning } from "../link/worker";
import { waiting } from "../model/moves";
import { go } from "../model/navigation";
import { isReplaying, live, table } from "../model/table";
import { isAwaited } from "./concerns";
import { endOffer, isNotified, obstacle, setNotified, showSettings, wasOffered } from "./notifications";

const isWaitedFor = computed(() => waiting.moves.value.some(isAwaited));
const isInADuel = computed(() =>
  Object.values(live.duels.value).some(
    ({ characters, status }) =>
      status !== "ended" && characters.some((id) => live.characters.value[id]?.owner === table.me.value),
  ),
);

/** To someone who now waits for the others: they have made their move, or their duel is at the opponent's turn. */
export function NotificationOffer() {
  const hasMoved = useSignal(false);
  useSignalEffect(() => void (isWaitedFor.value && (hasMoved.value = true)));
  const inTheWay = obstacle();
  const isPossible = inTheWay ? inTheWay === "install" : isWorkerRunning.value;
  if (!isPossible || wasOffered() || isNotified() || isReplaying()) return null;
  if (isWaitedFor.value || !(hasMoved.value || isInADuel.value)) return null;

  async function accept() {
    if (inTheWay) {
      endOffer();
      showSettings.value = true;
      return go("settings");
    }
    const done = t("C’est noté. Cela se règle dans les Coulisses.", "Done. You can change that Backstage.");
    toast((await setNotified(true)) ?? done);
  }

  return (
    <aside class="notice device-news push-offer" aria-label="Notifications">
      <p>{t("Vous prévenir quand ce sera à vous ?", "Be notified when it is your move?")}</p>
      <Button onClick={accept}>{inTheWay ? t("Voir comment", "See how") : t("Me prévenir", "Notify me")}</Button>
      <Button look="quiet" onClick={endOffer}>
        {t("Non merci", "No thanks")}
      </Button>
    </aside>
  );
}
