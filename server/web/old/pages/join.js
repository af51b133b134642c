// An invite: a name is all that it takes.

import { form } from "../forms/form.js";
import { textField } from "../forms/inputs.js";
import { h, panel } from "../kit/dom.js";
import { say, t } from "../../src/kit/language";
import { tab } from "../../src/kit/storage";
import { api, campaignId, randomId, tableUrl } from "../../src/link/http";
import { forgetInvite, inviteFor, seats } from "../../src/link/seats";
import { gameOf, word } from "../../src/model/catalogue";
import { showLanding } from "./landing.js";

export async function showJoin() {
  const invite = inviteFor(campaignId);
  if (!invite) {
    throw new Error(
      t(
        "Il faut une invitation, ou votre lien personnel. Demandez-les au MJ.",
        "You need an invite, or your personal link. Ask the GM.",
      ),
    );
  }
  const {
    name: title,
    role,
    systems,
  } = await api(`campaigns/${campaignId}/invitation`, { token: invite }).catch((problem) => {
    if (!problem.inconclusive) forgetInvite(campaignId);
    throw problem;
  });
  const name = textField({ name: "name", label: t("Votre nom", "Your name"), schema: {}, value: "", required: true });

  async function join() {
    // The key outlives a reload, so that a lost reply does not seat the same person twice.
    const shelf = `joining.${invite}.${name.read()}`;
    tab.set(shelf, tab.get(shelf) ?? randomId());
    const { token } = await api(`campaigns/${campaignId}/members`, {
      body: { invite, name: name.read() },
      key: tab.get(shelf),
    });
    tab.set(shelf, undefined);
    tab.set("name-asked", name.read());
    location.assign(tableUrl(campaignId, { token }));
  }

  const known = seats().filter((seat) => seat.campaign === campaignId);
  const returns = known.map(({ name, token }) => h("a.button", { href: tableUrl(campaignId, { token }) }, name));
  showLanding(
    title,
    systems.map((/** @type {string} */ key) => say(gameOf(key).title)).join(" · "),
    known.length > 0 && panel(t("Reprendre votre place", "Back to your seat"), h("div.inline", {}, returns)),
    panel(
      role === "player"
        ? t("Une chaise vous attend", "A chair is waiting for you")
        : t(`Une place de ${word(role)} vous attend`, `A ${word(role)}’s seat is waiting for you`),
      form({
        content: name.node,
        fields: { name },
        buttons: [{ label: t("Rejoindre la table", "Join the table"), run: join }],
      }).node,
    ),
  );
  name.node.querySelector("input")?.focus();
}
