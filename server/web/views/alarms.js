// The banner that says that the server was caught out, and hands over the evidence.

import { saveFile } from "../kit/clipboard.js";
import { button, h } from "../kit/dom.js";
import { t } from "../kit/language.js";
import { ALARMS, alarms, dismissAlarms } from "../model/alarms.js";

export function alarmView() {
  const kinds = [...new Set(alarms().map(({ alarm }) => alarm))];
  if (!kinds.length) return undefined;
  const mayBeInnocent = kinds.every((kind) => kind === "history");
  return h(
    "div.alarm.error",
    { role: "alert", "data-alarm": kinds.join(" ") },
    h(
      "p",
      {},
      h("b", {}, mayBeInnocent ? t("Le journal a changé.", "The log has changed.") : t("Alerte.", "Alarm.")),
      kinds.map((kind) => ` ${ALARMS[kind]}`),
      !mayBeInnocent &&
        t(
          " Celui qui l’héberge choisit peut-être vos résultats. Prévenez la table.",
          " Whoever hosts it may be choosing your results. Tell the table.",
        ),
    ),
    h(
      "div.inline",
      {},
      button(t("Enregistrer les preuves", "Save the evidence"), saveEvidence),
      button(t("Fermer l’alerte", "Dismiss"), dismissAlarms),
    ),
  );
}

function saveEvidence() {
  saveFile(new Blob([JSON.stringify(alarms(), null, 2)], { type: "application/json" }), "greffier-alarm.json");
}
