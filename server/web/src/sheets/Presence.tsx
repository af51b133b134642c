// A member's name, with a light while they are online.

import { classes } from "../kit/controls";
import { t } from "../kit/language";
import { nameOf, table } from "../model/table";

export function Presence({ member }: { member: string }) {
  const isOnline = table.online.value.includes(member);
  const state = isOnline ? t("en ligne", "online") : t("hors ligne", "offline");
  return (
    <span class={classes("presence", isOnline && "online")} title={state}>
      {nameOf(member)}
      <span class="unseen"> ({state})</span>
    </span>
  );
}
