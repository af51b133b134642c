// The first page: this browser's tables, and with the admin key a new campaign or the way back into a lost one.

import { useSignal } from "@preact/signals";
import { useEffect, useState } from "preact/hooks";
import { lostSeats } from "../device/copies";
import { Form } from "../forms/form";
import { bind, TextField } from "../forms/inputs";
import { BackupAlerts, BackupList, type Backups } from "../host/Backups";
import { Access, Quitting } from "../host/Panels";
import { Panel } from "../kit/controls";
import { t } from "../kit/language";
import { tab } from "../kit/storage";
import { api, type Problem, tableIn, tableUrl } from "../link/http";
import { checkOrganiser, organiserKeyIn } from "../link/organiser";
import { type Seat, seats } from "../link/seats";
import { countDue } from "../model/moves";
import { Landing } from "../shell/landing";
import { showPage } from "../shell/page";
import { Founding } from "./Founding";
import { Hosted, type HostedCampaign } from "./Hosted";
import { Importing } from "./Importing";
import { Organisers } from "./Organisers";
import { loadOrganising, Organising } from "./Organising";

export async function showHome() {
  const token: string | undefined = tab.get("admin");
  const listing: { campaigns?: HostedCampaign[]; problem?: Problem } = token
    ? await api("campaigns", { token }).catch((problem) => ({ problem }))
    : {};
  const backups: Backups | undefined = listing.campaigns && (await api("backups", { token }).catch(() => undefined));
  const organising = listing.campaigns ? undefined : await loadOrganising();
  const motto = t(
    "Il tient les fiches, lance les dés et n’oublie rien.",
    "It keeps the sheets, rolls the dice and forgets nothing.",
  );
  showPage(
    <Landing motto={motto}>
      {backups && <BackupAlerts {...backups} onChange={showHome} />}
      <Tables />
      {backups && <Access />}
      {organising && <Organising {...organising} onChange={showHome} />}
      {token && listing.campaigns ? (
        <>
          <Hosted campaigns={listing.campaigns} token={token} onChange={showHome} />
          <Founding token={token} />
          <Importing token={token} />
          <Organisers campaigns={listing.campaigns} token={token} onChange={showHome} />
        </>
      ) : (
        (listing.problem || !organising?.organiser) && <Unlocking problem={listing.problem} />
      )}
      {backups && <BackupList {...backups} onChange={showHome} />}
      {backups && <Quitting />}
    </Landing>,
  );
}

function Tables() {
  const listed = [...seats(), ...lostSeats.value];
  if (!listed.length) return null;
  return (
    <Panel title={t("Vos tables", "Your tables")}>
      <ul class="list">
        {listed.map((seat) => (
          <Table key={seat.token} {...seat} />
        ))}
      </ul>
    </Panel>
  );
}

async function newsOf(campaign: string, token: string) {
  try {
    const count = countDue((await api(`campaigns/${campaign}/waiting`, { token })).moves);
    return count ? t(`on vous attend (${count})`, `waiting for you (${count})`) : "";
  } catch (error) {
    const { removed, inconclusive } = error as Problem;
    if (removed) return t("place retirée", "you were removed");
    return inconclusive ? "" : t("lien périmé", "expired link");
  }
}

function Table({ campaign, title, name, token }: Seat) {
  const [news, setNews] = useState("");
  useEffect(() => void newsOf(campaign, token).then(setNews), [campaign, token]);
  return (
    <li class="listed">
      <p>
        <b>{title}</b> {news && <span class="badge">{news}</span>} <small>{name}</small>
      </p>
      <a
        class="button"
        href={tableUrl(campaign, { token })}
        aria-label={t(`Ouvrir ${title} (${name})`, `Open ${title} (${name})`)}
      >
        {t("Ouvrir", "Open")}
      </a>
    </li>
  );
}

/** `problem` is what the server said of the key that the link held. */
function Unlocking({ problem }: { problem?: Problem }) {
  const key = useSignal<string | undefined>(undefined);

  async function run() {
    const table = tableIn(key.value);
    if (table) return new Promise(() => location.assign(table.url));
    const organiser = organiserKeyIn(key.value);
    if (organiser) return checkOrganiser(organiser).then(() => tab.set("admin", undefined));
    const token = key.value?.replace(/^.*#admin=/, "");
    await api("campaigns", { token: token?.replace(/[^\x21-\x7e]/g, "?") });
    tab.set("admin", token);
  }

  return (
    <Panel title={t("Ouvrir une table", "Open a table")}>
      <Form problem={problem} buttons={[{ label: t("Continuer", "Continue"), run }]} onDone={showHome}>
        <p>
          {t(
            "Collez ici le lien que vous avez reçu, comme joueur ou comme organisateur, même s’il porte une ancienne adresse. Si vous hébergez Greffier, rouvrez l’application, ou collez le lien qu’affiche « greffier admin-link ».",
            "Paste here the link that you were given, as a player or as an organiser, even if it has an earlier address. If you host Greffier, open the app again, or paste the link that “greffier admin-link” prints.",
          )}
        </p>
        <TextField label={t("Lien, ou clé d’administration", "Link, or admin key")} password {...bind(key)} />
      </Form>
    </Panel>
  );
}
