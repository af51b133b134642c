// Where a sheet stands with the staff, and their two answers.

import { openSending } from "../dialogs/previewing.js";
import { textField } from "../forms/inputs.js";
import { button, h } from "../kit/dom.js";
import { say, t } from "../../src/kit/language";
import { complain } from "../../src/kit/notices";
import { send } from "../../src/link/outbox";
import { commandOf, gameOf, labelOf } from "../../src/model/catalogue";
import { mayEditSheets, mayRule, nameOf, owns, shown } from "../model/table.js";

const isAsked = () => Boolean(shown().campaign.options.approved_sheets);

/** @param {string} id */
export function reviewBadge(id) {
  const { review, owner } = shown().characters[id];
  if (!isAsked() || !(review || owner)) return undefined;
  if (!review) return h("span.badge.approved", {}, t("fiche validée", "approved"));
  return review.status === "submitted"
    ? h("span.badge", {}, t("à valider", "awaiting approval"))
    : h("span.badge.late", {}, t("à corriger", "sent back"));
}

/** @param {Review} review @param {string} system */
export function whatChanged({ changed }, system) {
  if (!changed) return t("Nouvelle fiche", "A new sheet");
  const fields = changed.map((field) => labelOf(field, gameOf(system))).join(", ");
  return fields ? t(`Modifié : ${fields}`, `Edited: ${fields}`) : t("Aucune valeur modifiée", "No value was edited");
}

/** On the sheet, for its player and for staff. @param {string} id */
export function reviewNotice(id) {
  const { review, system } = shown().characters[id];
  if (!isAsked() || !review || !(owns(id) || mayRule())) return undefined;
  const told =
    review.status === "sent_back"
      ? [
          h("p", {}, t("Le staff a renvoyé cette fiche.", "Staff have sent this sheet back.")),
          review.reason && h("blockquote", {}, review.reason),
          owns(id) && mayEditSheets() && resubmission(id),
        ]
      : h(
          "p",
          {},
          t(
            "Cette fiche ne combat pas tant que le staff ne l’a pas validée.",
            "This sheet cannot fight until staff approve it.",
          ),
          mayRule() && ` ${whatChanged(review, system)}.`,
        );
  return h("div.notice.group", {}, told, mayRule() && h("div.inline", {}, verdictButtons(id, review)));
}

/** What staff asked for may be no value of the sheet, such as another name. @param {string} character */
function resubmission(character) {
  const submit = () => send({ type: "character.edit", args: { character, patch: {} } }).catch(complain);
  return [
    h("p", {}, t("Toute modification d’une valeur la soumet à nouveau.", "Editing any value submits it again.")),
    h("div.inline", {}, button(t("La soumettre telle quelle", "Submit it as it is"), submit)),
  ];
}

/** @param {string} character @param {Review} review */
export function verdictButtons(character, { status, submission }) {
  const approve = () => send({ type: "character.approve", args: { character, submission } }).catch(complain);
  return [
    button(say(commandOf("character.approve").caption), approve, "primary"),
    status === "submitted" && sendBackButton(character),
  ];
}

/** Among a sheet's other actions, since staff may think again. @param {string} id */
export const withdrawalButton = (id) =>
  isAsked() && mayRule() && !shown().characters[id].review && sendBackButton(id, "quiet");

/** @param {string} character @param {string} [look] */
function sendBackButton(character, look) {
  const label = say(commandOf("character.send_back").caption);
  function open() {
    const asked = t("Ce qu’il faut corriger", "What must be corrected");
    const reason = textField({ name: "reason", label: asked, schema: {}, value: "", required: true });
    openSending(label, () => ({ type: "character.send_back", args: { character, reason: reason.read() } }), {
      content: [h("blockquote", {}, nameOf(character)), reason.node],
      fields: { reason },
      label,
    });
  }
  return button(label, open, look);
}
