// The ways by which players reach this computer: the Wi-Fi, a tunnel, or an address of the host's own.

import "../css/host.css";
import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { askFirst } from "../backstage/Settings";
import { Form, type FormButton, FormDialog } from "../forms/form";
import { bind, TextField } from "../forms/inputs";
import { Button, type Children, classes } from "../kit/controls";
import { openDialog } from "../kit/dialog";
import { t } from "../kit/language";
import { change, changeAndWait, type Hosting, type Online } from "./controls";

type WayProps = Children & {
  title: string;
  light: "off" | "on" | "waiting" | "down";
  says: ComponentChildren;
  buttons: (FormButton | false)[];
};

export const Way = ({ title, light, says, buttons, children }: WayProps) => (
  <Form look={classes("way", light)} buttons={buttons.map((button) => button && { look: "", ...button })}>
    <div>
      <h3>{title}</h3>
      <p role="status">{says}</p>
      {children}
    </div>
  </Form>
);

export const Cause = ({ cause }: { cause?: string | null }) => (
  <>
    {cause && (
      <small class="path">
        {t("Détail technique : ", "In detail: ")}
        <span lang="en">{cause}</span>
      </small>
    )}
  </>
);

export function WiFi({ lan: { is_on, can_change, urls, cause }, online }: Hosting) {
  const label = is_on
    ? t("Ne plus les autoriser", "Stop allowing them")
    : t("Autoriser les téléphones", "Allow phones");
  const says = is_on
    ? t("Les téléphones reliés à ce Wi-Fi peuvent entrer.", "Phones on this Wi-Fi can join.")
    : t("Pour les joueurs qui sont sur le même Wi-Fi.", "For players on the same Wi-Fi.");
  return (
    <Way
      title={t("Autour de la table", "Around the table")}
      light={is_on ? "on" : cause ? "down" : "off"}
      says={says}
      buttons={[can_change && { label, run: () => changeAndWait("lan", { on: !is_on }) }]}
    >
      {is_on && online.address && (
        <small>
          {t(
            "Tant que vous êtes en ligne, l’invitation passe par Internet, y compris pour eux.",
            "While you are online, the invite goes over the internet, for them too.",
          )}
        </small>
      )}
      {is_on && !online.address && (
        <small>
          {t(
            "S’ils n’y arrivent pas, laissez Greffier passer le pare-feu de cet ordinateur. ",
            "If they cannot, let Greffier through this computer’s firewall. ",
          )}
          <span class="path">{urls.join(" · ")}</span>
        </small>
      )}
      <Cause cause={cause} />
    </Way>
  );
}

export const DROPPED = t(
  "La liaison avec Internet est coupée : les joueurs à distance ne peuvent plus jouer. Greffier la rétablit tout seul.",
  "The link to the internet has dropped, so players elsewhere are cut off. Greffier is bringing it back.",
);
const TUNNEL: Record<Online["state"], [WayProps["light"], string]> = {
  missing: ["off", t("Pour les joueurs qui sont ailleurs.", "For players who are elsewhere.")],
  off: ["off", t("Pour les joueurs qui sont ailleurs.", "For players who are elsewhere.")],
  connecting: ["waiting", t("Mise en ligne en cours…", "Going online…")],
  online: ["on", t("Vous êtes en ligne.", "You are online.")],
  dropped: ["down", DROPPED],
};
const STILL_TRYING = t(
  "Cloudflare est injoignable pour l’instant. Vérifiez la connexion à Internet : Greffier réessaie tout seul.",
  "Cloudflare cannot be reached yet. Check the internet connection: Greffier keeps trying.",
);
const GO_ONLINE = t("Passer en ligne", "Go online");
const goOnline = () => change("online", { body: { on: true } });
const GO_OFFLINE = t("Passer hors ligne", "Go offline");
const goOffline = () => change("online", { body: { on: false } });
const ADDRESS_LOST = t(
  "Les joueurs qui sont ailleurs perdent la liaison. La prochaine fois, l’adresse sera différente.",
  "Players who are elsewhere are cut off. Next time, the address will be another one.",
);

export function Internet({ online }: Hosting) {
  const [light, usual] = TUNNEL[online.state];
  const says = online.state === "connecting" && online.cause ? STILL_TRYING : usual;
  const start = online.state === "missing" ? () => openDialog(<Installing {...online} />) : goOnline;
  return (
    <Way
      title={t("Par Internet", "Over the internet")}
      light={light}
      says={says}
      buttons={[
        light === "off"
          ? { label: GO_ONLINE, run: start }
          : {
              label: GO_OFFLINE,
              run: () => (online.address ? askFirst(GO_OFFLINE, ADDRESS_LOST, goOffline) : goOffline()),
            },
      ]}
    >
      {light === "off" && <small>{t("La partie transite par Cloudflare.", "Play goes through Cloudflare.")}</small>}
      {online.state === "online" && <small class="path">{online.address}</small>}
      <Cause cause={online.cause} />
    </Way>
  );
}

const Installing = ({ file, command }: Online) => (
  <FormDialog title={GO_ONLINE} buttons={[{ label: t("C’est installé", "It is installed"), run: goOnline }]}>
    <p>
      {t(
        "Il faut d’abord installer cloudflared, le programme de Cloudflare qui donne une adresse à cet ordinateur. Il est gratuit, ne demande aucun compte, et ne s’installe qu’une fois.",
        "First install cloudflared, the program from Cloudflare that gives this computer an address. It is free, needs no account, and is installed once.",
      )}
    </p>
    {file && (
      <div class="rows">
        <a class="button" href={file} rel="noreferrer">
          {t("Télécharger cloudflared", "Download cloudflared")}
        </a>
        <p>{t("Ouvrez le fichier reçu, puis revenez ici.", "Open the file that you get, then come back here.")}</p>
      </div>
    )}
    <small class="path">
      {file ? t("Ou, dans un terminal : ", "Or, in a terminal: ") : t("Dans un terminal : ", "In a terminal: ")}
      <code>{command}</code>
    </small>
  </FormDialog>
);

export function FixedAddress({ fixed_address, can_fix_address }: Hosting) {
  return (
    <div class="inline">
      {fixed_address && (
        <small class="path">{t(`Adresse fixe : ${fixed_address}`, `Fixed address: ${fixed_address}`)}</small>
      )}
      {can_fix_address && (
        <Button look="quiet" onClick={() => openDialog(<Addressing known={fixed_address} />)}>
          {fixed_address ? t("Changer l’adresse fixe", "Change the fixed address") : OWN_ADDRESS}
        </Button>
      )}
    </div>
  );
}

const OWN_ADDRESS = t("J’ai une adresse fixe", "I have a fixed address");

function Addressing({ known }: { known: string | null }) {
  const address = useSignal(known ?? undefined);
  const run = () => change("address", { body: { address: address.value } });
  const forget = { label: t("L’oublier", "Forget it"), run: () => change("address", { body: {} }) };
  return (
    <FormDialog title={OWN_ADDRESS} buttons={[{ label: t("Enregistrer", "Save"), run }, known !== null && forget]}>
      <p>
        {t(
          "Si une adresse mène déjà à cet ordinateur, par Tailscale Funnel par exemple, donnez-la ici : les invitations la porteront, sauf quand vous avez choisi « Passer en ligne ».",
          "If an address already leads to this computer, as with Tailscale Funnel, give it here, and invites will use it, except after “Go online”.",
        )}
      </p>
      <TextField label={t("Adresse", "Address")} path="address" placeholder="https://…" {...bind(address)} />
    </FormDialog>
  );
}
