// What can be done about one member.

import { openForm } from "../forms/form.js";
import { flagField, textField } from "../forms/inputs.js";
import { openDialog } from "../kit/dialog.js";
import { button, h } from "../kit/dom.js";
import { t } from "../../src/kit/language";
import { toast } from "../../src/kit/notices";
import { send } from "../../src/link/outbox";
import { labelOf } from "../../src/model/catalogue";
import { mayAdminister, nameOf, table } from "../model/table.js";
import { openRelink } from "./access.js";
import { confirmAndSend } from "./privacy.js";

/** @param {string} member */
export function openMember(member) {
  /** @param {string} label @param {string} advice @param {() => unknown} next */
  const choice = (label, advice, next) =>
    h(
      "div.group",
      {},
      button(label, () => (dialog.close(), next())),
      h("small.muted", {}, advice),
    );
  const erase = () => confirmAndSend({ type: "member.erase", args: { member } }, nameOf(member));
  const dialog = openDialog(
    nameOf(member),
    button(t("Renommer", "Rename"), () => (dialog.close(), openRename(member))),
    mayAdminister() &&
      choice(
        t("Nouveau lien", "New link"),
        t("Si son lien est perdu, ou connu d’un autre.", "If their link is lost, or known to someone else."),
        () => openRelink(member),
      ),
    choice(
      t("Retirer", "Remove"),
      t("Ce membre perd sa place. Son nom et ses textes restent.", "They lose their seat. Their name and words stay."),
      () => openRemoval(member),
    ),
    mayAdminister() &&
      choice(
        t("Effacer", "Erase"),
        t(
          "Il perd sa place, et son nom et ses textes disparaissent pour toujours.",
          "They lose their seat, and their name and words go for good.",
        ),
        erase,
      ),
  );
}

/** @param {string | undefined} asked @param {string} [given] */
export function tellIfNumbered(asked, given = "") {
  if (!asked || given === asked || !/\(\d+\)$/.test(given)) return;
  toast(
    t(
      `Le nom « ${asked} » est pris ou réservé : ce sera « ${given} ». Il se change dans les Coulisses.`,
      `“${asked}” is taken or reserved, so the name is “${given}”. It can be changed in Backstage.`,
    ),
  );
}

/** @param {string} member */
export function openRename(member) {
  const name = textField({ name: "name", label: labelOf("name"), schema: {}, value: nameOf(member), required: true });
  const advice = t(
    "Le journal garde l’ancien nom sur les entrées passées. Un nom déjà pris reçoit un numéro.",
    "Past entries keep the former name. A name that is taken gets a number.",
  );
  const told = (/** @type {Entry} */ { command }) => tellIfNumbered(name.read(), command.args.name);
  openForm(t("Renommer", "Rename"), {
    content: [name.node, h("p.muted", {}, advice)],
    fields: { name },
    buttons: [
      {
        label: t("Enregistrer", "Save"),
        run: () => send({ type: "member.rename", args: { member, name: name.read() } }).then(told),
      },
    ],
  });
}

/** @param {string} member */
function openRemoval(member) {
  const name = nameOf(member);
  const field = { label: labelOf("renew_invites"), value: true };
  const renewal = table.live.members[member]?.sponsor ? undefined : flagField(field);
  const warning = t(
    `${name} perdra l’accès à la table. Ses personnages et ses jets restent.`,
    `${name} will lose access to the table. Their characters and rolls remain.`,
  );
  const advice = t(
    "Sans cela, son ancienne invitation lui permet de revenir. Les autres membres gardent leur place, mais tout lien d’invitation déjà publié sera à remplacer.",
    "Otherwise their old invite lets them back in. The other members keep their seats, but any invite link that you have posted must be replaced.",
  );
  const run = () => send({ type: "member.remove", args: { member, renew_invites: Boolean(renewal?.read()) } });
  openForm(t("Retirer", "Remove"), {
    content: [h("p", {}, warning), renewal && [renewal.node, h("p.muted", {}, advice)]],
    buttons: [{ label: t("Confirmer", "Confirm"), run }],
  });
}
