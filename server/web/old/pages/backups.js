// For the host: the automatic backups, why one failed, and the command that mends a damaged store.

import { copy } from "../../src/kit/clipboard";
import { button, h, panel } from "../kit/dom.js";
import { dayOf, t, timeOf } from "../../src/kit/language";

/** What needs the host comes first on their page. @param {Json} status */
export function backupAlerts({ failure, command }) {
  const alerts = [
    command &&
      h(
        "div.rows",
        { role: "alert" },
        h(
          "p.error",
          {},
          t(
            "Des données sont endommagées, et les sauvegardes sont suspendues. Cette commande restaure ce qui doit l’être, sans perdre ce qui reste lisible :",
            "Stored data is damaged, and backups are on hold. This command restores what needs it, and keeps all that can still be read:",
          ),
        ),
        h("code.path", {}, command),
        button(t("Copier la commande", "Copy the command"), () => copy(command)),
      ),
    failure &&
      !command &&
      h(
        "p.error.path",
        { role: "alert" },
        t(
          `La dernière sauvegarde a échoué. Le serveur réessaie de lui-même. Cause : ${failure}`,
          `The last backup failed. The server keeps trying by itself. Cause: ${failure}`,
        ),
      ),
  ];
  return alerts.some(Boolean) && panel(t("À régler", "Needs your attention"), alerts);
}

/** @param {Json} status */
export function backupList({ folder, backups: [latest] }) {
  const title = t("Sauvegardes", "Backups");
  if (!folder)
    return panel(
      title,
      h(
        "p.notice",
        {},
        t(
          "Ce serveur ne fait aucune sauvegarde. Pour qu’il en fasse, indiquez un dossier dans GREFFIER_BACKUPS.",
          "This server makes no backups. For it to make them, name a folder in GREFFIER_BACKUPS.",
        ),
      ),
    );
  const when = latest
    ? t(
        `La dernière date du ${dayOf(latest.at)}, à ${timeOf(latest.at)}.`,
        `The latest was made on ${dayOf(latest.at)}, at ${timeOf(latest.at)}.`,
      )
    : t("Il n’y en a pas encore.", "There is none yet.");
  const how = t(
    "Le serveur en fait une au démarrage, puis chaque jour, si l’on a joué. Elles sont dans :",
    "The server makes one when it starts, then daily, if anyone has played. They are in:",
  );
  return panel(title, h("p", {}, when, " ", how), h("code.path", {}, folder));
}
