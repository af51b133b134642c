// Taking words down, and leaving. The server says what goes and what stays, and nothing is sent before that is read.

import { useSignal } from "@preact/signals";
import { bind, TextField } from "../forms/inputs";
import { SendingDialog } from "../forms/previews";
import { openDialog } from "../kit/dialog";
import { say, t, typeset } from "../kit/language";
import { send } from "../link/outbox";
import { commandOf, labelOf } from "../model/catalogue";
import { table } from "../model/table";
import type { Order } from "../protocol/commands";

/** `subject` is what it is about: an entry's text, or a member's name. */
export function confirmAndSend(order: Order, subject: string, title?: string) {
  openDialog(<Confirmation order={order} subject={subject} title={title} />);
}

/** A stray Enter must not confirm what cannot be taken back. */
const safestStop = (dialog: HTMLDialogElement) => dialog.querySelector("input") ?? dialog.querySelector("button");

function Confirmation({ order: { type, args }, subject, title }: { order: Order; subject: string; title?: string }) {
  const { caption, confirmation, args: schema } = commandOf(type);
  const reason = useSignal<string | undefined>(undefined);
  const needsReason = Boolean(schema.properties.reason);
  const order = { type, args: needsReason ? { ...args, reason: reason.value } : args };

  async function run() {
    table.farewell.value = type === "member.leave" || args.member === table.me.value ? type : undefined;
    try {
      await send(order);
    } catch (problem) {
      table.farewell.value = undefined;
      throw problem;
    }
  }

  return (
    <SendingDialog
      title={title ?? say(caption)}
      order={order}
      label={t("Confirmer", "Confirm")}
      run={run}
      focus={safestStop}
    >
      <blockquote class="clamped" tabIndex={0}>
        {typeset(subject)}
      </blockquote>
      {confirmation && <p class="notice">{typeset(say(confirmation))}</p>}
      {needsReason && <TextField label={labelOf("reason")} path="reason" required {...bind(reason)} />}
    </SendingDialog>
  );
}
