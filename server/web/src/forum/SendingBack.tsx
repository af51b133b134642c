// Staff say what must be corrected on a sheet.

import { useSignal } from "@preact/signals";
import { bind, TextField } from "../forms/inputs";
import { SendingDialog } from "../forms/previews";
import { openDialog } from "../kit/dialog";
import { say, t } from "../kit/language";
import { commandOf } from "../model/catalogue";
import { nameOf } from "../model/table";

export const openSendingBack = (character: string) => openDialog(<SendingBack character={character} />);

function SendingBack({ character }: { character: string }) {
  const reason = useSignal<string | undefined>(undefined);
  const order = { type: "character.send_back", args: { character, reason: reason.value } };
  const label = say(commandOf(order.type).caption);
  return (
    <SendingDialog title={label} order={order} label={label}>
      <blockquote>{nameOf(character)}</blockquote>
      <TextField
        label={t("Ce qu’il faut corriger", "What must be corrected")}
        path="reason"
        required
        {...bind(reason)}
      />
    </SendingDialog>
  );
}
