// Choosing what to bring back from a backup, and what came of it.

import { useSignal } from "@preact/signals";
import { FormDialog } from "../forms/form";
import { Dialog, openDialog } from "../kit/dialog";
import { dayOf, t, timeOf } from "../kit/language";
import { Problem } from "../link/http";
import { changeAndWait, hosting, type Restored } from "./controls";
import { Cause } from "./Ways";

type Saved = { id: string; name: string; last_at: string; is_here: boolean; drops: number; brings: number };
export type Contents = { name: string; campaigns: Saved[] };

const entries = (count: number) => t(`${count} entrée`, `${count} entr`) + (count > 1 ? t("s", "ies") : t("", "y"));

function effectOf({ is_here, drops, brings, last_at }: Saved) {
  if (is_here && !(drops || brings)) return t("Elle n’a pas changé depuis.", "It has not changed since.");
  const [day, time] = [dayOf(last_at), timeOf(last_at)];
  return [
    is_here
      ? t(`Elle revient au ${day}, à ${time}.`, `It goes back to ${day}, at ${time}.`)
      : t("Elle n’est pas sur ce serveur, et y sera ajoutée.", "It is not on this server, and will be added."),
    drops && t(`Son journal perd ${entries(drops)}, que Greffier met de côté.`, `That sets ${entries(drops)} aside.`),
    is_here && brings && t(`Il retrouve ${entries(brings)} qu’il n’a plus.`, `That brings back ${entries(brings)}.`),
  ]
    .filter(Boolean)
    .join(" ");
}

export async function restore(path: "restore" | "mend", body: object, onDone: () => void) {
  await changeAndWait(path, body);
  onDone();
  openDialog(
    <Dialog title={t("Restauration", "Restore")}>
      <Outcome {...hosting.value?.restored} />
    </Dialog>,
  );
}

export function Restoring({ name, campaigns, title, onDone }: Contents & { title: string; onDone: () => void }) {
  // Nothing that would lose play is ticked for the host.
  const chosen = useSignal(campaigns.filter((saved) => !saved.is_here).map(({ id }) => id));
  const toggle = (id: string) =>
    (chosen.value = chosen.value.includes(id) ? chosen.value.filter((other) => other !== id) : [...chosen.value, id]);

  function run() {
    if (!chosen.value.length) throw new Problem({ detail: t("Cochez une campagne.", "Tick a campaign.") });
    return restore("restore", { backup: name, campaigns: chosen.value }, onDone);
  }

  const changing = campaigns.filter((saved) => saved.drops || saved.brings);
  return (
    <FormDialog title={title} buttons={[changing.length > 0 && { label: t("Restaurer", "Restore"), run }]}>
      {campaigns.map((saved) => (
        <label key={saved.id} class="flag saved">
          <input
            type="checkbox"
            checked={chosen.value.includes(saved.id)}
            disabled={!changing.includes(saved)}
            onChange={() => toggle(saved.id)}
          />
          <span>
            <b>{saved.name}</b> <small>{effectOf(saved)}</small>
          </span>
        </label>
      ))}
      <p class={changing.length ? "notice" : undefined}>
        {changing.length
          ? t(
              "Toutes les tables s’interrompent un instant. Les joueurs verront que le journal a changé. Ce qui est mis de côté reste dans la liste des sauvegardes, jusqu’au prochain effacement ou à la prochaine suppression de campagne.",
              "Every table pauses for a moment. Players will see that the log has changed. What is set aside stays in the list of backups, until words are next erased or a campaign is deleted.",
            )
          : t("Il n’y a rien à restaurer.", "There is nothing to restore.")}
      </p>
    </FormDialog>
  );
}

export function Outcome({ campaigns = [], failure }: Restored) {
  return (
    <div class="rows">
      {campaigns.map(({ name, entries: kept, lost, has_no_links }) => (
        <p key={name}>
          <b>{name}</b>{" "}
          {kept
            ? t(`est restaurée, avec ${entries(kept)}.`, `is restored, with ${entries(kept)}.`)
            : t("n’a pas pu être sauvée.", "could not be saved.")}
          {lost === 0 && t(" Rien n’est perdu.", " Nothing was lost.")}
          {has_no_links &&
            t(
              " Ses liens sont perdus : choisissez « Retrouver le lien du MJ », puis réinvitez les joueurs.",
              " Its links are lost: choose “Recover the GM’s link”, then invite the players again.",
            )}
        </p>
      ))}
      {failure && (
        <p class="error">
          {campaigns.length
            ? t("Le reste n’a pas pu être restauré.", "The rest could not be restored.")
            : t("La restauration a échoué.", "The restore failed.")}
        </p>
      )}
      <Cause cause={failure} />
      {campaigns.some(({ has_earlier_links }) => has_earlier_links) && (
        <p class="notice">
          {t(
            "Si, depuis cette sauvegarde, vous avez retiré un membre, renouvelé les invitations, ou masqué ou effacé des mots, refaites-le.",
            "If you have removed a member, renewed the invites, or masked or erased words since that backup, do it again.",
          )}
        </p>
      )}
    </div>
  );
}
