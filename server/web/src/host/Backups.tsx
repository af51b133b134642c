// For the host: the automatic backups, why one failed, and how to mend a damaged store.

import "../css/host.css";
import { useEffect, useRef, useState } from "preact/hooks";
import { Form } from "../forms/form";
import { sizeOf } from "../home/sizes";
import { copy, saveFile } from "../kit/clipboard";
import { Button, Panel } from "../kit/controls";
import { openDialog } from "../kit/dialog";
import { dayOf, t, timeOf } from "../kit/language";
import { toast } from "../kit/notices";
import type { Problem } from "../link/http";
import { control, hosting, isAtTheHost } from "./controls";
import { type Contents, Outcome, restore, Restoring } from "./Restoring";

export type Backups = { folder?: string; backups: { at: string }[]; failure?: string; command?: string };
type Offered = { name: string; at: string; bytes: number; set_aside: boolean };
type Listing = { backups: Offered[] };
type Props = Backups & { onChange: () => void };

/** The app opens this page just before the server makes the backup of its start. */
const FIRST_BACKUP_MS = 5000;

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

export function BackupList({ folder, backups, onChange }: Props) {
  const [listing, setListing] = useState<Listing | undefined>(undefined);
  const latest = listing ? listing.backups.find(({ set_aside }) => !set_aside) : backups[0];

  useEffect(() => {
    if (!isAtTheHost.value) return;
    const read = () => control("backups").then(setListing, () => {});
    const timer = setTimeout(read, FIRST_BACKUP_MS);
    read();
    return () => clearTimeout(timer);
  }, [backups, isAtTheHost.value]);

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
              "Le serveur en fait une au démarrage, puis chaque jour, si l’on a joué. Il garde les trois dernières et celles de deux jours plus anciens, dans :",
              "The server makes one when it starts, then daily, if anyone has played. It keeps the latest three, and those of two earlier days, in:",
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
      {isAtTheHost.value && (
        <Offers
          offered={listing?.backups ?? []}
          canBackUp={Boolean(folder)}
          onBackup={setListing}
          onChange={onChange}
        />
      )}
    </Panel>
  );
}

type OffersProps = {
  offered: Offered[];
  canBackUp: boolean;
  onBackup: (listing: Listing) => void;
  onChange: () => void;
};

function Offers({ offered, canBackUp, onBackup, onChange }: OffersProps) {
  const picker = useRef<HTMLInputElement>(null);
  const choose = (title: string) => (contents: Contents) =>
    openDialog(<Restoring {...contents} title={title} onDone={onChange} />);

  async function backUp() {
    onBackup(await control("backups", { body: {}, isLong: true }));
    toast(t("Tout est sauvegardé.", "Everything is backed up."));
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
  const title = set_aside
    ? t(`Avant la restauration du ${when}`, `Before the restore of ${when}`)
    : t(`Sauvegarde du ${when}`, `Backup of ${when}`);
  const download = () => control(`${path}/file`, { read: "blob" }).then((file) => saveFile(file, name), complain);
  return (
    <li class="listed">
      <p>
        <b>{when}</b>{" "}
        <small>{set_aside ? t("Mis de côté par une restauration", "Set aside by a restore") : sizeOf(bytes)}</small>
      </p>
      <Button look="quiet" onClick={() => control(path, { isLong: true }).then(onOpen(title), complain)}>
        {set_aside ? t("Annuler la restauration…", "Undo the restore…") : t("Restaurer…", "Restore…")}
      </Button>
      <Button look="quiet" onClick={download}>
        {t("Télécharger", "Download")}
      </Button>
    </li>
  );
}
