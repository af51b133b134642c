// The ways in: invites, a member's own link, and tokens for bots.

import { openForm } from "../forms/form.js";
import { textField } from "../forms/inputs.js";
import { copy } from "../../src/kit/clipboard";
import { openDialog } from "../kit/dialog.js";
import { button, h } from "../kit/dom.js";
import { t } from "../../src/kit/language";
import { morph } from "../kit/morph.js";
import { complain } from "../../src/kit/notices";
import { campaignId, randomId, tableUrl } from "../../src/link/http";
import { labelOf } from "../../src/model/catalogue";
import { ask, nameOf, table } from "../model/table.js";

/** @param {{ link: string, qr?: string }} way @param {string} label */
function linkCard({ link, qr }, label) {
  return h(
    "div.link-card",
    {},
    qr && h("img", { src: qr, alt: t("QR code du lien", "QR code of the link") }),
    h("input", { readonly: true, value: link, "aria-label": label }),
    button(t("Copier le lien", "Copy the link"), () => copy(link), "primary"),
  );
}

const localWarning = () =>
  h(
    "p.notice",
    {},
    t(
      "Ce lien ne s’ouvre que sur cet ordinateur. Pour les téléphones de la pièce, relancez avec ",
      "This link opens on this computer only. For the phones in the room, restart with ",
    ),
    h("code", {}, "greffier serve --lan"),
    t(" ; derrière un proxy, réglez ", "; behind a proxy, set "),
    h("code", {}, "GREFFIER_PUBLIC_URL"),
    ".",
  );

export function openInvites() {
  return ask("invites").then(({ invites, local }) => {
    const body = h("div.rows");

    /** @param {string} chosen */
    function show(chosen) {
      const roles = ["player", "spectator", "moderator", "gm"].map((role) =>
        button(labelOf(role), () => show(role), "", { "aria-pressed": String(role === chosen) }),
      );
      const advice =
        chosen === "gm"
          ? t(
              "Qui ouvre ce lien devient MJ et voit tous les secrets.",
              "Whoever opens this link becomes a GM and sees every secret.",
            )
          : chosen === "moderator"
            ? t(
                "Un modérateur voit les secrets, tranche, masque et mène les duels. Il ne touche ni aux accès ni aux options.",
                "A moderator sees secrets, settles contests, masks and runs duels, but has no say over access or options.",
              )
            : t("On scanne, on tape son nom, et on est à table.", "Scan it, type a name, and take a seat.");
      const card = linkCard(invites[chosen], t("Lien d’invitation", "Invite link"));
      morph(body, h("div.inline.centred", {}, roles), h("p.centred", {}, advice), card, local && localWarning());
    }

    show("player");
    openDialog(t("Inviter à la table", "Invite to the table"), body);
  }, complain);
}

/** @param {string} name @param {{ link: string, qr?: string }} way */
function showPersonalLink(name, way) {
  const title = t(`Lien personnel : ${name}`, `Personal link: ${name}`);
  const advice = t(
    "Ce lien rouvre la même place, avec ses personnages, sur n’importe quel appareil. Il vaut un mot de passe.",
    "This link opens the same seat, with its characters, on any device. Treat it as a password.",
  );
  openDialog(title, h("p", {}, advice), linkCard(way, title));
}

export const showOwnLink = () =>
  showPersonalLink(nameOf(table.me), { link: tableUrl(campaignId, { token: table.token }) });

/** @param {string} member */
export function openRelink(member) {
  const label = t("Nouveau lien", "New link");
  const name = nameOf(member);
  openForm(label, {
    content: h(
      "p",
      {},
      t(
        `${name} reçoit un nouveau lien, et l’ancien cesse de fonctionner. Ses personnages lui restent.`,
        `${name}’s old link will stop working. Their characters stay theirs.`,
      ),
    ),
    buttons: [{ label, run: async () => showPersonalLink(name, await ask(`members/${member}/token`, { body: {} })) }],
  });
}

export function openNewBot() {
  const name = textField({ name: "name", label: labelOf("name"), schema: {}, value: "", required: true });
  const key = randomId();

  async function create() {
    const bot = await ask("bots", {
      body: { name: name.read() },
      key: `${key}${encodeURIComponent(name.read()).slice(0, 400)}`,
    });
    const advice = t(
      "Ce lien ne sera plus affiché. Retirez le robot des membres pour le révoquer.",
      "This link will not be shown again. Remove the bot from the members to revoke it.",
    );
    openDialog(name.read(), h("p", {}, advice), linkCard(bot, t("Lien du robot", "The bot’s link")));
  }

  openForm(t("Ajouter un robot", "Add a bot"), {
    content: [
      h("p", {}, t("Un robot agit en votre nom, avec vos droits.", "A bot acts on your behalf, with your rights.")),
      name.node,
    ],
    fields: { name },
    buttons: [{ label: t("Créer", "Create"), run: create }],
  });
}
