// For the host: the automatic backups, why one failed, and how to mend a damaged store.

import "../css/host.css";
import { useEffect, useRef, useState } from "preact/hooks";
import { Form } from "../forms/form";
import { copy, saveFile } from "../kit/clipboard";
import { Button, Panel } from "../kit/controls";
import { openDialog } from "../kit/dialog";
import { dayOf, decimal, t, timeOf } from "../kit/language";
import { toast } from "../kit/notices";
import type { Problem } from "../link/http";
import { control, hosting, isAtTheHost } from "./controls";
import { type Contents, Outcome, restore, Restoring } from "./Restoring";

export type Backups = { folder?: string; backups: { at: string }[]; failure?: string; command?: string };
type Offered = { name: string; at: string; bytes: number; set_aside: boolean };
type Props = Backups & { onChange: () => void };

const complain = (problem: Problem) => toast(problem.message);

/** What needs the host comes first on their page. */
export function BackupAlerts({ failure, command, onChange }: Props) {
  const mended = hosting.value?.mended_at_start;
  if (!(failure || command || mended)) return null;
  return (
    <Panel title={t("À régler", "Needs your attention")}>
      {mended && (
        <div class="rows" role="alert">
          <p class="notice">
            {t(
              "Les données étaient endommagées. Greffier les a réparées en démarrant, et garde l’ancien fichier avec les sauvegardes.",
              "The data was damaged. Greffier mended it as it started, and keeps the old file with the backups.",
            )}
          </p>
          <Outcome {...mended} />
        </div>
      )}
      {command && <Damage command={command} onChange={onChange} />}
      {failure && !command && (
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

const Damage = ({ command, onChange }: { command: string; onChange: () => void }) => (
  <div class="rows" role="alert">
    <p class="error">
      {t(
        "Des données sont endommagées, et les sauvegardes sont suspendues. Une réparation restaure ce qui doit l’être, sans perdre ce qui reste lisible.",
        "Stored data is damaged, and backups are on hold. Mending restores what needs it, and keeps all that can still be read.",
      )}
    </p>
    {isAtTheHost.value ? (
      <Form buttons={[{ label: t("Réparer", "Mend it"), run: () => restore("mend", {}, onChange) }]} />
    ) : (
      <>
        <code class="path">{command}</code>
        <Button onClick={() => copy(command)}>{t("Copier la commande", "Copy the command")}</Button>
      </>
    )}
  </div>
);

export function BackupList({ folder, backups: [latest], onChange }: Props) {
  return (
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
      {isAtTheHost.value && <Offers canBackUp={Boolean(folder)} latest={latest?.at} onChange={onChange} />}
    </Panel>
  );
}

function Offers({ canBackUp, latest, onChange }: { canBackUp: boolean; latest?: string; onChange: () => void }) {
  const [offered, setOffered] = useState<Offered[]>([]);
  const picker = useRef<HTMLInputElement>(null);
  const show = ({ backups }: { backups: Offered[] }) => setOffered(backups);
  useEffect(() => void control("backups").then(show, () => {}), [latest, hosting.value?.controls]);

  const choose = (title: string) => (contents: Contents) =>
    openDialog(<Restoring {...contents} title={title} onDone={onChange} />);

  async function backUp() {
    show(await control("backups", { body: {}, isLong: true }));
    toast(t("La dernière sauvegarde contient tout.", "The latest backup holds everything."));
    onChange();
  }

  function upload(input: HTMLInputElement) {
    const file = input.files?.[0];
    if (file)
      control("upload", { body: file })
        .then(choose(file.name), complain)
        .finally(() => (input.value = ""));
  }

  return (
    <>
      {offered.length > 0 && (
        <ul class="list hosted">
          {offered.map((backup) => (
            <Offer key={backup.name} {...backup} onOpen={choose} />
          ))}
        </ul>
      )}
      <Form
        buttons={[
          canBackUp && { label: t("Sauvegarder maintenant", "Back up now"), look: "", run: backUp },
          { label: t("Restaurer un fichier", "Restore a file"), look: "", run: () => picker.current!.click() },
        ]}
      >
        <input ref={picker} type="file" hidden onChange={(event) => upload(event.currentTarget)} />
      </Form>
    </>
  );
}

function Offer({
  name,
  at,
  bytes,
  set_aside,
  onOpen,
}: Offered & { onOpen: (title: string) => (contents: Contents) => void }) {
  const [path, when] = [`backups/${encodeURIComponent(name)}`, `${dayOf(at)}, ${timeOf(at)}`];
  const size = `${decimal(Math.max(0.1, Math.round(bytes / 1e5) / 10))} ${t("Mo", "MB")}`;
  const download = () => control(`${path}/file`, { read: "blob" }).then((file) => saveFile(file, name), complain);
  return (
    <li class="listed">
      <p>
        <b>{when}</b>{" "}
        <small>{set_aside ? t("Mis de côté par une restauration", "Set aside by a restore") : size}</small>
      </p>
      <Button look="quiet" onClick={() => control(path, { isLong: true }).then(onOpen(when), complain)}>
        {t("Restaurer…", "Restore…")}
      </Button>
      <Button look="quiet" onClick={download}>
        {t("Télécharger", "Download")}
      </Button>
    </li>
  );
}
