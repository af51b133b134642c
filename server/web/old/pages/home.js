// The first page: this browser's tables, and with the admin key a new campaign or the way back into a lost one.

import { importing } from "../dialogs/transfer.js";
import { campaignFields } from "../forms/campaign.js";
import { form, openForm } from "../forms/form.js";
import { freeText } from "../forms/inputs.js";
import { button, h, panel } from "../kit/dom.js";
import { dayOf, fold, language, say, t } from "../../src/kit/language";
import { tab } from "../../src/kit/storage";
import { api, Problem, tableUrl } from "../../src/link/http";
import { forgetSeat, seats } from "../../src/link/seats";
import { gameOf, word } from "../../src/model/catalogue";
import { countDue } from "../model/moves.js";
import { backupAlerts, backupList } from "./backups.js";
import { showLanding } from "./landing.js";

export async function showHome() {
  const key = tab.get("admin");
  const listing = key && (await api("campaigns", { token: key }).catch((problem) => problem));
  const backups = listing?.campaigns && (await api("backups", { token: key }).catch(() => undefined));
  showLanding(
    "Greffier",
    t(
      "Il tient les fiches, lance les dés et n’oublie rien.",
      "It keeps the sheets, rolls the dice and forgets nothing.",
    ),
    backups && backupAlerts(backups),
    seats().length > 0 && panel(t("Vos tables", "Your tables"), h("ul.list", {}, seats().map(seatRow))),
    listing?.campaigns ? [founding(key), hosted(listing.campaigns, key), importing(key)] : unlocking(listing),
    backups && backupList(backups),
  );
}

/** @param {Seat} seat */
function seatRow({ campaign, title, name, token }) {
  const due = h("span.badge", { hidden: true });
  api(`campaigns/${campaign}/waiting`, { token }).then(
    ({ moves }) => {
      const count = countDue(moves);
      Object.assign(due, { hidden: !count, textContent: t(`on vous attend (${count})`, `waiting for you (${count})`) });
    },
    (problem) => Object.assign(due, { hidden: problem.inconclusive, textContent: t("lien périmé", "expired link") }),
  );
  const link = h(
    "a.button",
    { href: tableUrl(campaign, { token }), "aria-label": t(`Ouvrir ${title} (${name})`, `Open ${title} (${name})`) },
    t("Ouvrir", "Open"),
  );
  return h("li.listed", {}, h("p", {}, h("b", {}, title), " ", due, " ", h("small", {}, name)), link);
}

/** @param {Problem} [problem] What the server said of the key that the link held. */
function unlocking(problem) {
  const key = freeText(t("Clé d’administration", "Admin key"), "", { format: "password" });

  async function unlock() {
    const token = key.read()?.replace(/^.*#admin=/, "");
    await api("campaigns", { token: token?.replace(/[^\x21-\x7e]/g, "?") });
    tab.set("admin", token);
  }

  const advice = t(
    "Pour jouer, ouvrez le lien d’invitation de votre MJ. Pour créer une campagne, ouvrez le lien qu’affiche « greffier admin-link », ou collez sa clé ici.",
    "To play, open your GM’s invite link. To create a campaign, open the link that “greffier admin-link” prints, or paste its key here.",
  );
  const asked = form({
    content: [h("p", {}, advice), key.node],
    buttons: [{ label: t("Continuer", "Continue"), run: unlock }],
    done: showHome,
  });
  if (problem) asked.blame(problem);
  return panel(t("Ouvrir une table", "Open a table"), asked.node);
}

/** @param {string} key */
function founding(key) {
  const { fields, read } = campaignFields({ name: "", systems: [], options: { language } });
  const gm = freeText(t("Votre nom", "Your name"), word("gm"));

  async function found() {
    if (!fields.systems.read().length)
      throw new Problem({ field: "systems", detail: t("Choisissez au moins un jeu.", "Choose at least one game.") });
    const { id, token } = await api("campaigns", { token: key, body: { ...read(), gm_name: gm.read() } });
    location.assign(tableUrl(id, { token, new: "" }));
  }

  const content = [fields.name.node, fields.systems.node, gm.node, fields.options.node];
  const made = form({
    content,
    fields: { ...fields, gm_name: gm },
    buttons: [{ label: t("Créer la campagne", "Create the campaign"), run: found }],
  });
  return panel(t("Nouvelle campagne", "New campaign"), made.node);
}

/** @param {Json[]} campaigns @param {string} key */
function hosted(campaigns, key) {
  const damaged = t("Endommagée", "Damaged");
  const rows = campaigns.map((campaign) => {
    const games = campaign.systems.map((/** @type {string} */ game) =>
      campaign.missing?.includes(game) ? t(`${game} (jeu absent)`, `${game} (not installed)`) : say(gameOf(game).title),
    );
    const about = h(
      "p",
      {},
      h("b", {}, campaign.name),
      " ",
      h("small", {}, campaign.damage ? damaged : [...games, dayOf(campaign.last_at)].join(" · ")),
    );
    return h(
      "li.listed",
      {},
      about,
      !campaign.missing &&
        !campaign.damage &&
        button(t("Retrouver le lien du MJ", "Recover the GM’s link"), () => openRecovery(campaign, key), "quiet"),
      button(t("Supprimer", "Delete"), () => openDeletion(campaign, key), "quiet"),
    );
  });
  return rows.length > 0 && panel(t("Sur ce serveur", "On this server"), h("ul.list", {}, rows));
}

/** @param {Json} campaign @param {string} key */
function openDeletion({ id, name }, key) {
  const typed = freeText(t("Tapez son nom pour confirmer", "Type its name to confirm"), "");
  const warning = t(
    "Son journal, ses fiches et tous ses liens disparaissent pour toujours. Les sauvegardes automatiques l’oublient aussi. Seules les copies faites à la main, comme les exports, la gardent.",
    "Its journal, its sheets and every link to it go for good. It leaves the automatic backups too. Only copies made by hand, such as exports, keep it.",
  );

  async function remove() {
    if (fold(typed.read() ?? "") !== fold(name))
      throw new Problem({ field: "typed", detail: t("Ce n’est pas son nom.", "That is not its name.") });
    await api(`campaigns/${id}`, { token: key, method: "DELETE", read: "text" });
    for (const seat of seats()) if (seat.campaign === id) forgetSeat(id, seat.token);
  }

  openForm(t("Supprimer la campagne", "Delete the campaign"), {
    content: [h("blockquote", {}, name), h("p.notice", {}, warning), typed.node],
    fields: { typed },
    buttons: [{ label: t("Supprimer", "Delete"), run: remove }],
    done: showHome,
  });
}

/** @param {Json} campaign @param {string} key */
function openRecovery({ id, name, gms }, key) {
  /** @param {string} member */
  async function recover(member) {
    const { token } = await api(`campaigns/${id}/members/${member}/recover`, { token: key, body: {} });
    location.assign(tableUrl(id, { token }));
  }

  openForm(name, {
    content: h(
      "p",
      {},
      t(
        "Ce MJ reçoit un nouveau lien, et l’ancien cesse de fonctionner.",
        "This GM gets a new link, and the old one stops working.",
      ),
    ),
    buttons: Object.entries(gms).map(([member, gm]) => ({
      label: t(`Entrer sous le nom « ${gm} »`, `Enter as ${gm}`),
      run: () => recover(member),
    })),
  });
}
