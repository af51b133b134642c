// The campaigns of this server for the host, or an organiser's own, to get back into or to delete.

import { useSignal } from "@preact/signals";
import { FormDialog } from "../forms/form";
import { bind, TextField } from "../forms/inputs";
import { Button, Panel } from "../kit/controls";
import { openDialog } from "../kit/dialog";
import { dayOf, fold, say, t } from "../kit/language";
import { tab } from "../kit/storage";
import { api, Problem, tableUrl } from "../link/http";
import { forgetSeat, seats } from "../link/seats";
import { gameOf } from "../model/catalogue";
import { sizeOf } from "./sizes";

export type HostedCampaign = {
  id: string;
  name: string;
  systems: string[];
  last_at: string;
  gms: Record<string, string>;
  /** The games that are not installed. */
  missing?: string[];
  damage?: unknown;
  /** In the host's list. */
  organiser?: { name: string };
  /** In an organiser's. */
  bytes?: number;
};

type Host = { token: string; onChange: () => void };
type Props = Host & { campaign: HostedCampaign };

export function Hosted({ title, campaigns, ...host }: Host & { title?: string; campaigns: HostedCampaign[] }) {
  if (!campaigns.length) return null;
  return (
    <Panel title={title ?? t("Sur ce serveur", "On this server")}>
      <ul class="list hosted">
        {campaigns.map((campaign) => (
          <Listed key={campaign.id} campaign={campaign} {...host} />
        ))}
      </ul>
    </Panel>
  );
}

function Listed(props: Props) {
  const { name, systems, missing, damage, last_at, organiser, bytes } = props.campaign;
  const titleOf = (game: string) =>
    missing?.includes(game) ? t(`${game} (jeu absent)`, `${game} (not installed)`) : say(gameOf(game).title);
  const facts = damage ? [t("Endommagée", "Damaged")] : [...systems.map(titleOf), dayOf(last_at)];
  if (bytes) facts.push(sizeOf(bytes));
  return (
    <li class="listed">
      <p>
        <b>{name}</b> <small>{facts.join(" · ")}</small>
        {organiser && <small>{t(`Organisée par ${organiser.name}`, `Organised by ${organiser.name}`)}</small>}
      </p>
      {!missing && !damage && (
        <Button look="quiet" onClick={() => openDialog(<Recovery {...props} />)}>
          {t("Retrouver le lien du MJ", "Recover the GM’s link")}
        </Button>
      )}
      <Button look="quiet" onClick={() => openDialog(<Deletion {...props} />)}>
        {t("Supprimer", "Delete")}
      </Button>
    </li>
  );
}

function Deletion({ campaign: { id, name }, token, onChange }: Props) {
  const typed = useSignal<string | undefined>(undefined);

  async function run() {
    if (fold(typed.value ?? "") !== fold(name))
      throw new Problem({ field: "typed", detail: t("Ce n’est pas son nom.", "That is not its name.") });
    await api(`campaigns/${id}`, { token, method: "DELETE", read: "text" });
    for (const seat of seats()) if (seat.campaign === id) await forgetSeat(id, seat.token);
  }

  return (
    <FormDialog
      title={t("Supprimer la campagne", "Delete the campaign")}
      buttons={[{ label: t("Supprimer", "Delete"), run }]}
      onDone={onChange}
    >
      <blockquote>{name}</blockquote>
      <p class="notice">
        {t(
          "Son journal, ses fiches et tous ses liens disparaissent pour toujours. Les sauvegardes automatiques l’oublient aussi. Seules les copies faites à la main, comme les exports, la gardent.",
          "Its journal, its sheets and every link to it go for good. It leaves the automatic backups too. Only copies made by hand, such as exports, keep it.",
        )}
      </p>
      <TextField label={t("Tapez son nom pour confirmer", "Type its name to confirm")} path="typed" {...bind(typed)} />
    </FormDialog>
  );
}

function Recovery({ campaign: { id, name, gms }, token: key }: Props) {
  async function recover(member: string) {
    const { token } = await api(`campaigns/${id}/members/${member}/recover`, { token: key, body: {} });
    tab.set("seat-regained", member);
    location.assign(tableUrl(id, { token }));
  }

  const buttons = Object.entries(gms).map(([member, gm]) => ({
    label: t(`Entrer sous le nom « ${gm} »`, `Enter as ${gm}`),
    run: () => recover(member),
  }));
  return (
    <FormDialog title={name} buttons={buttons}>
      <p>
        {t(
          "Vous entrez à cette table comme MJ, avec un nouveau lien. L’ancien lien de cette place cesse de fonctionner.",
          "You enter this table as its GM, with a new link. That seat’s old link stops working.",
        )}
      </p>
    </FormDialog>
  );
}
