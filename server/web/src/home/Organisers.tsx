// For the host: the organisers, who make campaigns here within limits and without the admin key.

import { useSignal } from "@preact/signals";
import { useEffect, useState } from "preact/hooks";
import { FormDialog } from "../forms/form";
import { bind, NumberField, TextField } from "../forms/inputs";
import { Button, Panel } from "../kit/controls";
import { openDialog } from "../kit/dialog";
import { t } from "../kit/language";
import { api, type Problem } from "../link/http";
import type { Allowed, Organiser } from "../link/organiser";
import { showOrganiserLink } from "./OrganiserLink";
import { mebibytes, MIB, sizeOf } from "./sizes";

type Host = { token: string; onChange: () => void };
type Props = Host & { organiser: Organiser };
type Listing = { organisers: Organiser[]; defaults: Allowed };

/** It asks again whenever the page's `campaigns` change. */
export function Organisers({ campaigns, ...host }: Host & { campaigns: unknown }) {
  const [{ listing, problem }, setFound] = useState<{ listing?: Listing; problem?: Problem }>({});
  useEffect(() => {
    api("organisers", { token: host.token }).then(
      (listing) => setFound({ listing }),
      (problem) => setFound({ problem }),
    );
  }, [host.token, campaigns]);
  return (
    <Panel title={t("Organisateurs", "Organisers")}>
      <div class="rows">
        <p>
          {t(
            "Un organisateur crée ses propres campagnes sur ce serveur, dans les limites que vous fixez. Il n’installe rien, et ne voit pas celles des autres.",
            "An organiser makes their own campaigns on this server, within the limits that you set. They install nothing, and see nobody else’s.",
          )}
        </p>
        {problem && <p class="error">{problem.message}</p>}
        {!!listing?.organisers.length && (
          <ul class="list hosted">
            {listing.organisers.map((organiser) => (
              <Listed key={organiser.id} organiser={organiser} {...host} />
            ))}
          </ul>
        )}
        {listing && (
          <div class="inline">
            <Button onClick={() => openDialog(<Terms start={listing.defaults} {...host} />)}>
              {t("Ajouter un organisateur", "Add an organiser")}
            </Button>
          </div>
        )}
      </div>
    </Panel>
  );
}

const BADGES = { ok: "", low: t("presque plein", "nearly full"), full: t("plein", "full") };

function Listed(props: Props) {
  const { name, campaigns, storage_mib, used, storage } = props.organiser;
  const [bytes, most] = [mebibytes(used.bytes), sizeOf(storage_mib * MIB)];
  return (
    <li class="listed">
      <p>
        <b>{name}</b> {BADGES[storage] && <span class="badge">{BADGES[storage]}</span>}
        <small>
          {t(
            `Campagnes : ${used.campaigns} sur ${campaigns} · ${bytes} sur ${most}`,
            `Campaigns: ${used.campaigns} of ${campaigns} · ${bytes} of ${most}`,
          )}
        </small>
      </p>
      <div class="inline" role="group" aria-label={name}>
        <Button look="quiet" onClick={() => openDialog(<Terms start={props.organiser} {...props} />)}>
          {t("Modifier", "Change")}
        </Button>
        <Button look="quiet" onClick={() => openDialog(<Renewal {...props} />)}>
          {t("Nouveau lien", "New link")}
        </Button>
        <Button look="quiet" onClick={() => openDialog(<Revocation {...props} />)}>
          {t("Révoquer", "Revoke")}
        </Button>
      </div>
    </li>
  );
}

function hand(name: string, { key, link }: { key: string; link: string }) {
  const advice = t(
    `Envoyez ce lien à ${name}, et à personne d’autre : il vaut un mot de passe. Il ne sera plus affiché ici.`,
    `Send this link to ${name}, and to nobody else: treat it as a password. It will not be shown here again.`,
  );
  return showOrganiserLink(name, key, advice, link);
}

/** For a new organiser, or with `organiser` to change one. */
function Terms({ start, organiser, token, onChange }: Host & { start: Allowed; organiser?: Organiser }) {
  const name = useSignal(organiser?.name);
  const campaigns = useSignal<number | string | undefined>(start.campaigns);
  const storage = useSignal<number | string | undefined>(start.storage_mib);

  async function run() {
    const body = { name: name.value ?? "", campaigns: campaigns.value, storage_mib: storage.value };
    if (organiser) await api(`organisers/${organiser.id}`, { token, body });
    else await hand(body.name, await api("organisers", { token, body }));
  }

  return (
    <FormDialog
      title={organiser?.name ?? t("Ajouter un organisateur", "Add an organiser")}
      buttons={[{ label: organiser ? t("Enregistrer", "Save") : t("Créer son lien", "Make their link"), run }]}
      onDone={onChange}
    >
      <TextField label={t("Nom", "Name")} path="name" required {...bind(name)} />
      <NumberField label={t("Campagnes", "Campaigns")} path="campaigns" minimum={1} {...bind(campaigns)} />
      <NumberField label={t("Espace, en Mio", "Storage, in MiB")} path="storage_mib" minimum={1} {...bind(storage)} />
      <p>
        {t(
          "Un Mio contient environ 800 jets. Abaisser une limite ne supprime rien.",
          "One MiB holds about 800 rolls. Lowering a limit deletes nothing.",
        )}
      </p>
    </FormDialog>
  );
}

function Renewal({ organiser: { id, name }, token }: Props) {
  const label = t("Nouveau lien", "New link");
  const run = async () => hand(name, await api(`organisers/${id}/key`, { token, body: {} }));
  return (
    <FormDialog title={label} buttons={[{ label, run }]}>
      <p>
        {t(
          `${name} reçoit un nouveau lien, et l’ancien cesse de fonctionner. Ses campagnes lui restent.`,
          `${name}’s old link will stop working. Their campaigns stay theirs.`,
        )}
      </p>
    </FormDialog>
  );
}

function Revocation({ organiser: { id, name }, token, onChange }: Props) {
  const run = () => api(`organisers/${id}`, { token, method: "DELETE", read: "text" });
  return (
    <FormDialog
      title={t(`Révoquer ${name}`, `Revoke ${name}`)}
      buttons={[{ label: t("Révoquer", "Revoke"), run }]}
      onDone={onChange}
    >
      <p>
        {t(
          "Son lien d’organisateur cesse aussitôt de fonctionner. Ses campagnes deviennent les vôtres, sans limite et pour de bon. On y joue toujours, et chacun y garde sa place, MJ compris.",
          "Their organiser’s link stops working at once. Their campaigns become yours, with no limit and for good. Play goes on there, and everyone keeps their seat, GMs included.",
        )}
      </p>
    </FormDialog>
  );
}
