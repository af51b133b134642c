// The ways in: invites, a member's own link, and tokens for bots.

import "../css/backstage.css";
import { useSignal } from "@preact/signals";
import { useState } from "preact/hooks";
import { FormDialog } from "../forms/form";
import { bind, TextField } from "../forms/inputs";
import { holdsAdminKey, WaysIn } from "../host/open";
import { Button } from "../kit/controls";
import { Dialog, openDialog } from "../kit/dialog";
import { t } from "../kit/language";
import { campaignId, randomId, tableUrl } from "../link/http";
import { labelOf } from "../model/catalogue";
import { complain } from "../model/refusals";
import { seatRequests } from "../model/seat-requests";
import { ask, nameOf, table } from "../model/table";
import type { Role } from "../protocol/state";
import { LinkCard, type Way } from "./LinkCard";
import { SeatCall } from "./open";

type Invitations = { invites: Record<Role, Way>; local?: boolean };

const KEY_CHARS = 400;
const ADVICE: Record<Role, string> = {
  player: t("On scanne, on tape son nom, et on est à table.", "Scan it, type a name, and take a seat."),
  spectator: t("Un spectateur suit la partie, sans jouer.", "A spectator follows the game, without playing."),
  moderator: t(
    "Un modérateur voit les secrets, tranche, masque et mène les duels. Il ne touche ni aux accès ni aux options.",
    "A moderator sees secrets, settles contests, masks and runs duels, but has no say over access or options.",
  ),
  gm: t(
    "Qui ouvre ce lien devient MJ et voit tous les secrets.",
    "Whoever opens this link becomes a GM and sees every secret.",
  ),
};

export const openInvites = () =>
  ask("invites").then((found: Invitations) => openDialog(<Invites {...found} />), complain);

function Invites(first: Invitations) {
  const [{ invites, local }, show] = useState(first);
  const [chosen, choose] = useState<Role>("player");
  const card = <LinkCard {...invites[chosen]} label={t("Lien d’invitation", "Invite link")} />;
  return (
    <Dialog title={t("Inviter à la table", "Invite to the table")}>
      <div class="roles">
        {(Object.keys(ADVICE) as Role[]).map((role) => (
          <Button key={role} aria-pressed={role === chosen} onClick={() => choose(role)}>
            {labelOf(role)}
          </Button>
        ))}
      </div>
      {/* Players ask for their seats while the GM shows them the invite. */}
      <div class="invite-advice">
        <p class="centred">{ADVICE[chosen]}</p>
        {seatRequests.value.length > 0 && <SeatCall />}
      </div>
      {local && (
        <p class="notice">
          {t("Ce lien ne s’ouvre que sur cet ordinateur. ", "This link opens on this computer only. ")}
          {holdsAdminKey()
            ? t("Choisissez comment vos joueurs arrivent.", "Choose how your players join.")
            : t(
                "Rouvrez l’application Greffier, ou le lien d’administration, pour autoriser les téléphones ou passer en ligne.",
                "Open the Greffier app again, or the admin link, to allow phones or go online.",
              )}
        </p>
      )}
      {!local && card}
      {holdsAdminKey() && <WaysIn onChange={() => ask("invites").then(show, () => {})} />}
      {local && card}
    </Dialog>
  );
}

function showPersonalLink(name: string, way: Way) {
  const title = t(`Lien personnel : ${name}`, `Personal link: ${name}`);
  openDialog(
    <Dialog title={title}>
      <p>
        {t(
          "Ce lien rouvre la même place, avec ses personnages, sur n’importe quel appareil. Il vaut un mot de passe.",
          "This link opens the same seat, with its characters, on any device. Treat it as a password.",
        )}
      </p>
      <LinkCard {...way} label={title} />
    </Dialog>,
  );
}

export const showOwnLink = () =>
  showPersonalLink(nameOf(table.me.value), { link: tableUrl(campaignId, { token: table.token.value }) });

export function openRelink(member: string) {
  const [label, name] = [t("Nouveau lien", "New link"), nameOf(member)];
  const run = async () => showPersonalLink(name, await ask(`members/${member}/token`, { body: {} }));
  openDialog(
    <FormDialog title={label} buttons={[{ label, run }]}>
      <p>
        {t(
          `${name} reçoit un nouveau lien, et l’ancien cesse de fonctionner. Ses personnages lui restent.`,
          `${name}’s old link will stop working. Their characters stay theirs.`,
        )}
      </p>
    </FormDialog>,
  );
}

export const openNewBot = () => openDialog(<NewBot attempt={randomId()} />);

/** Sent again within one `attempt`, a name makes one bot. */
function NewBot({ attempt }: { attempt: string }) {
  const typed = useSignal<string | undefined>(undefined);

  async function run() {
    const name = typed.value ?? "";
    const bot: Way = await ask("bots", { body: { name }, key: attempt + encodeURIComponent(name).slice(0, KEY_CHARS) });
    openDialog(
      <Dialog title={name}>
        <p>
          {t(
            "Ce lien ne sera plus affiché. Retirez le robot des membres pour le révoquer.",
            "This link will not be shown again. Remove the bot from the members to revoke it.",
          )}
        </p>
        <LinkCard link={bot.link} label={t("Lien du robot", "The bot’s link")} />
      </Dialog>,
    );
  }

  return (
    <FormDialog title={t("Ajouter un robot", "Add a bot")} buttons={[{ label: t("Créer", "Create"), run }]}>
      <p>{t("Un robot agit en votre nom, avec vos droits.", "A bot acts on your behalf, with your rights.")}</p>
      <TextField label={labelOf("name")} path="name" required {...bind(typed)} />
    </FormDialog>
  );
}
