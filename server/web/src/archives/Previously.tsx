// The last session's summary, for whoever comes back, until they have read it.

import { useState } from "preact/hooks";
import { Button } from "../kit/controls";
import { useUniqueId } from "../kit/ids";
import { t } from "../kit/language";
import { device } from "../kit/storage";
import { campaignId } from "../link/http";
import { currentTab } from "../model/navigation";
import { isReplaying, live, table } from "../model/table";
import { useSessions } from "./sessions";

export function Previously() {
  const [id, [arrival]] = [useUniqueId(), useState(() => table.seq.peek())];
  const [key, open] = [`previously.${campaignId}.${table.me.value}`, live.session.value];
  const last = useSessions()?.find((session) => session.id !== open?.id);
  const seq = last?.summary_seq;
  // Those who are there when it is written get it at their next visit, or when the next session begins.
  if (!seq || (seq > arrival && !open) || device.get(key) === seq || isReplaying()) return null;
  // The Archives have it already, and it would push Backstage out of sight.
  if (["chart", "settings"].includes(currentTab.value)) return null;
  return (
    <section class="panel previously unprinted" aria-labelledby={id}>
      <div>
        <h2 class="kicker" id={id}>
          {t("Précédemment", "Previously")}
        </h2>
        <h3>{last.title}</h3>
      </div>
      <p class="prose">{last.summary}</p>
      <div class="inline">
        <Button onClick={() => device.set(key, seq)}>{t("Reprendre le fil", "Carry on")}</Button>
      </div>
    </section>
  );
}
