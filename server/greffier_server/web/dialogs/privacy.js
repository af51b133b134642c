// Taking words down, and leaving. The server says what goes and what stays, and nothing is sent before that is read.

import { openForm } from "../forms/form.js";
import { textField } from "../forms/inputs.js";
import { h } from "../kit/dom.js";
import { say, t, typeset } from "../kit/language.js";
import { send } from "../link/outbox.js";
import { commandOf, labelOf } from "../model/catalogue.js";

/**
 * @param {Order} order
 * @param {string} subject What it is about: an entry's text, or a member's name.
 * @param {string} [title]
 */
export function confirmAndSend({ type, args }, subject, title) {
  const { caption, confirmation, args: schema } = commandOf(type);
  const reason =
    schema.properties.reason &&
    textField({ name: "reason", label: labelOf("reason"), schema: {}, value: "", required: true });
  const { dialog } = openForm(title ?? say(caption), {
    content: [
      h("blockquote", {}, typeset(subject)),
      confirmation && h("p.notice", {}, typeset(say(confirmation))),
      reason?.node,
    ],
    fields: { reason },
    buttons: [
      { label: t("Confirmer", "Confirm"), run: () => send({ type, args: { ...args, reason: reason?.read() } }) },
    ],
  });
  // A stray Enter must not confirm what cannot be taken back.
  if (!reason) dialog.querySelector("button")?.focus();
}
