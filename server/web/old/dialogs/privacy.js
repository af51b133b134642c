// Taking words down, and leaving. The server says what goes and what stays, and nothing is sent before that is read.

import { textField } from "../forms/inputs.js";
import { h } from "../kit/dom.js";
import { say, t, typeset } from "../../src/kit/language";
import { send } from "../../src/link/outbox";
import { commandOf, labelOf } from "../../src/model/catalogue";
import { table } from "../model/table.js";
import { openSending } from "./previewing.js";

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
  const order = () => ({ type, args: { ...args, ...(reason && { reason: reason.read() }) } });
  const isLeaving = type === "member.leave" || args.member === table.me;

  function run() {
    table.farewell = isLeaving ? type : undefined;
    return send(order()).catch((problem) => ((table.farewell = undefined), Promise.reject(problem)));
  }

  const { dialog } = openSending(title ?? say(caption), order, {
    content: [
      h("blockquote.clamped", { tabindex: 0 }, typeset(subject)),
      confirmation && h("p.notice", {}, typeset(say(confirmation))),
      reason?.node,
    ],
    fields: { reason },
    label: t("Confirmer", "Confirm"),
    run,
  });
  // A stray Enter must not confirm what cannot be taken back.
  if (!reason) dialog.querySelector("button")?.focus();
}
