// The banner that says that the server was caught out, and hands over the evidence.

import { saveFile } from "../kit/clipboard";
import { Button } from "../kit/controls";
import { t } from "../kit/language";
import { ALARMS, alarms, dismissAlarms } from "../model/alarms";

const saveEvidence = () =>
  saveFile(new Blob([JSON.stringify(alarms(), null, 2)], { type: "application/json" }), "greffier-alarm.json");

export function AlarmBanner() {
  const kinds = [...new Set(alarms().map(({ alarm }) => alarm))];
  if (!kinds.length) return null;
  const mayBeInnocent = kinds.every((kind) => kind === "history");
  return (
    <div class="alarm error" role="alert" data-alarm={kinds.join(" ")}>
      <p>
        <b>{mayBeInnocent ? t("Le journal a changé.", "The log has changed.") : t("Alerte.", "Alarm.")}</b>
        {kinds.map((kind) => ` ${ALARMS[kind]}`)}
        {!mayBeInnocent &&
          t(
            " Celui qui l’héberge choisit peut-être vos résultats. Prévenez la table.",
            " Whoever hosts it may be choosing your results. Tell the table.",
          )}
      </p>
      <div class="inline">
        <Button onClick={saveEvidence}>{t("Enregistrer les preuves", "Save the evidence")}</Button>
        <Button onClick={dismissAlarms}>{t("Fermer l’alerte", "Dismiss")}</Button>
      </div>
    </div>
  );
}
