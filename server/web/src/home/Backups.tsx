// For the host: the automatic backups, why one failed, and the command that mends a damaged store.

import { copy } from "../kit/clipboard";
import { Button, Panel } from "../kit/controls";
import { dayOf, t, timeOf } from "../kit/language";

export type Backups = { folder?: string; backups: { at: string }[]; failure?: string; command?: string };

/** What needs the host comes first on their page. */
export function BackupAlerts({ failure, command }: Backups) {
  if (!(failure || command)) return null;
  return (
    <Panel title={t("À régler", "Needs your attention")}>
      {command ? (
        <div class="rows" role="alert">
          <p class="error">
            {t(
              "Des données sont endommagées, et les sauvegardes sont suspendues. Cette commande restaure ce qui doit l’être, sans perdre ce qui reste lisible :",
              "Stored data is damaged, and backups are on hold. This command restores what needs it, and keeps all that can still be read:",
            )}
          </p>
          <code class="path">{command}</code>
          <Button onClick={() => copy(command)}>{t("Copier la commande", "Copy the command")}</Button>
        </div>
      ) : (
        <p class="error path" role="alert">
          {t(
            `La dernière sauvegarde a échoué. Le serveur réessaie de lui-même. Cause : ${failure}`,
            `The last backup failed. The server keeps trying by itself. Cause: ${failure}`,
          )}
        </p>
      )}
    </Panel>
  );
}

export const BackupList = ({ folder, backups: [latest] }: Backups) => (
  <Panel title={t("Sauvegardes", "Backups")}>
    {folder ? (
      <>
        <p>
          {latest
            ? t(
                `La dernière date du ${dayOf(latest.at)}, à ${timeOf(latest.at)}.`,
                `The latest was made on ${dayOf(latest.at)}, at ${timeOf(latest.at)}.`,
              )
            : t("Il n’y en a pas encore.", "There is none yet.")}{" "}
          {t(
            "Le serveur en fait une au démarrage, puis chaque jour, si l’on a joué. Elles sont dans :",
            "The server makes one when it starts, then daily, if anyone has played. They are in:",
          )}
        </p>
        <code class="path">{folder}</code>
      </>
    ) : (
      <p class="notice">
        {t(
          "Ce serveur ne fait aucune sauvegarde. Pour qu’il en fasse, indiquez un dossier dans GREFFIER_BACKUPS.",
          "This server makes no backups. For it to make them, name a folder in GREFFIER_BACKUPS.",
        )}
      </p>
    )}
  </Panel>
);
