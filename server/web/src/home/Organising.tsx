// An organiser's own page: their name, their use of the limits and their campaigns.

import "../css/organising.css";
import { FormDialog } from "../forms/form";
import { Button, Panel } from "../kit/controls";
import { openDialog } from "../kit/dialog";
import { t } from "../kit/language";
import { api, type Problem, root } from "../link/http";
import { checkOrganiser, forgetOrganiser, type Organiser, organiserKey } from "../link/organiser";
import { Founding } from "./Founding";
import { Hosted, type HostedCampaign } from "./Hosted";
import { Importing } from "./Importing";
import { showOrganiserLink } from "./OrganiserLink";
import { mebibytes, MIB, sizeOf } from "./sizes";

type Found = { token: string; organiser?: Organiser; campaigns?: HostedCampaign[]; problem?: Problem };
type Props = Found & { onChange: () => void };

/** Nothing if this browser has no organiser's key. */
export async function loadOrganising(): Promise<Found | undefined> {
  const token = organiserKey();
  if (!token) return undefined;
  try {
    return { token, organiser: await checkOrganiser(token), ...(await api("campaigns", { token })) };
  } catch (problem) {
    return { token, problem: problem as Problem };
  }
}

export function Organising({ token, organiser, campaigns = [], problem, onChange }: Props) {
  if (!organiser) return <Refused token={token} problem={problem} onChange={onChange} />;
  const hasRoom = organiser.used.campaigns < organiser.campaigns && organiser.storage !== "full";
  return (
    <>
      <Use token={token} organiser={organiser} onChange={onChange} />
      <Hosted title={t("Vos campagnes", "Your campaigns")} campaigns={campaigns} token={token} onChange={onChange} />
      {hasRoom && <Founding token={token} name={organiser.name} />}
      <Importing token={token} hasRoom={hasRoom} onChange={onChange} />
    </>
  );
}

const Refused = ({ token, problem, onChange }: Props) => (
  <Panel title={t("Votre lien d’organisateur", "Your organiser’s link")}>
    <div class="rows">
      <p class="error" role="alert">
        {problem?.message}
      </p>
      <div class="inline">
        {problem?.status === 401 ? (
          <Button onClick={() => (forgetOrganiser(token), onChange())}>
            {t("Oublier ce lien", "Forget this link")}
          </Button>
        ) : (
          <Button onClick={onChange}>{t("Réessayer", "Try again")}</Button>
        )}
      </div>
    </div>
  </Panel>
);

const REMEDY = t(
  "Exportez puis supprimez une campagne terminée, ou demandez davantage à l’hébergeur.",
  "Export and delete a campaign that is over, or ask the host for more.",
);

function warningOf({ storage, used, campaigns }: Organiser) {
  if (storage === "full")
    return t(
      "Votre espace est plein : vos campagnes se lisent encore, mais on ne peut plus y jouer.",
      "Your storage is full: your campaigns can still be read, but not played.",
    );
  if (storage === "low")
    return t(
      "Votre espace est presque plein. Une fois plein, on ne pourra plus jouer dans vos campagnes.",
      "Your storage is nearly full. Once it is, play stops in your campaigns.",
    );
  return used.campaigns >= campaigns && t("Vous ne pouvez plus ajouter de campagne.", "You can add no more campaigns.");
}

function Use({ token, organiser, onChange }: Props & { organiser: Organiser }) {
  const { name, campaigns, storage_mib, used, storage } = organiser;
  const [warning, of, most] = [warningOf(organiser), t("sur", "of"), storage_mib * MIB];
  const advice = t(
    "Ce lien ouvre votre page sur un autre appareil. Il vaut un mot de passe : ne le donnez pas aux joueurs.",
    "This link opens your page on another device. Treat it as a password, and do not give it to players.",
  );
  return (
    <Panel title={name}>
      <div class="rows">
        <p>{t("Vous organisez des campagnes sur ce serveur.", "You are an organiser on this server.")}</p>
        <Share label={t("Campagnes", "Campaigns")} value={used.campaigns} most={campaigns}>
          {`${used.campaigns} ${of} ${campaigns}`}
        </Share>
        <Share label={t("Espace", "Storage")} value={used.bytes} most={most}>
          {`${mebibytes(used.bytes)} ${of} ${sizeOf(most)}`}
        </Share>
        {warning && (
          <p class={storage === "full" ? "error" : "notice"} role="status">
            {warning} {REMEDY}
          </p>
        )}
        <div class="inline">
          <Button look="quiet" onClick={() => showOrganiserLink(name, token, advice, `${root}#organiser=${token}`)}>
            {t("Ouvrir sur un autre appareil", "Open on another device")}
          </Button>
          <Button look="quiet" onClick={() => openDialog(<Forgetting token={token} onChange={onChange} />)}>
            {t("Oublier ce lien", "Forget this link")}
          </Button>
        </div>
      </div>
    </Panel>
  );
}

const Share = ({ label, value, most, children }: { label: string; value: number; most: number; children: string }) => (
  <p class="share">
    <b>{label}</b> <span>{children}</span>
    <span class="share-bar">
      <span style={{ width: `${(100 * value) / most}%` }} />
    </span>
  </p>
);

function Forgetting({ token, onChange }: Props) {
  const label = t("Oublier ce lien", "Forget this link");
  return (
    <FormDialog title={label} buttons={[{ label, run: () => forgetOrganiser(token) }]} onDone={onChange}>
      <p>
        {t(
          "Ce navigateur oublie votre lien d’organisateur, et il faudra le rouvrir pour revenir ici. Vos campagnes et vos places à table restent.",
          "This browser forgets your organiser’s link, and you will need it to come back here. Your campaigns and your seats stay.",
        )}
      </p>
    </FormDialog>
  );
}
