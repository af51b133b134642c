// The table's frame.

import { computed, useSignalEffect } from "@preact/signals";
import { useEffect, useState } from "preact/hooks";
import { SeatCall } from "../backstage/open";
import { AlertLine } from "../device/alert-line";
import { unread } from "../device/alerts";
import { isAwaited } from "../device/concerns";
import { holdsAdminKey, TunnelNews } from "../host/open";
import { NotificationOffer } from "../device/notification-offer";
import { Button } from "../kit/controls";
import { t } from "../kit/language";
import { Dock } from "../log/Dock";
import { Log } from "../log/Log";
import { currentMove, waiting } from "../model/moves";
import { currentTab, isLogInSight } from "../model/navigation";
import { replay } from "../model/replay";
import { seatRequests } from "../model/seat-requests";
import { isGm, live, myself, table } from "../model/table";
import { Timeline } from "../replay/open";
import { AlarmBanner } from "./alarms";
import { Content } from "./content";
import { DeviceNews } from "./device-news";
import { Masthead } from "./masthead";
import { Tabs } from "./tabs";

const hasMove = computed(() => currentMove.value !== undefined);

export const Shell = () => (
  <div id="page" class="table">
    <Shortcuts />
    <Masthead>
      <Title />
    </Masthead>
    <AlertLine />
    <div>
      <AlarmBanner />
      <DeviceNews />
      {holdsAdminKey() && <TunnelNews />}
      <NotificationOffer />
    </div>
    <Status />
    {replay.span.value && <Timeline />}
    <Tabs />
    <main data-tab={currentTab.value}>
      <div class="pane">
        <Content />
      </div>
      <Dock />
      <Log />
    </main>
  </div>
);

/** For a keyboard: a full table has a hundred stops before its dock. A link would not do, since a new fragment reloads. */
function Shortcuts() {
  const focus = (selector: string) => () => document.querySelector<HTMLElement>(selector)?.focus();
  return (
    <div class="shortcuts">
      {hasMove.value && (
        <Button onClick={focus(".dock .prompt")}>{t("Aller à l’action attendue", "Skip to the move")}</Button>
      )}
      {isLogInSight.value && <Button onClick={focus(".log .pages")}>{t("Aller au journal", "Skip to the log")}</Button>}
    </div>
  );
}

function Title() {
  useSignalEffect(() => {
    const due = waiting.moves.value.filter(isAwaited).length + unread.value.length + seatRequests.value.length;
    document.title = `${due ? `(${due}) ` : ""}${live.campaign.value.name} · Greffier`;
  });
  return (
    <div class="table-title">
      <h1>{live.campaign.value.name}</h1>
      <p>{myself()?.name}</p>
      {seatRequests.value.length > 0 && <SeatCall />}
    </div>
  );
}

const LONG_CUT_MS = 45_000;

/** A tunnel that was opened again has another address, of which this page can know nothing. */
function IfItLasts() {
  const [lasts, setLasts] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setLasts(!isGm()), LONG_CUT_MS);
    return () => clearTimeout(timer);
  }, []);
  return (
    <>
      {lasts &&
        t(
          " Si cela dure, la table a peut-être changé d’adresse : redemandez l’invitation au MJ.",
          " If this lasts, the table may have a new address: ask the GM for the invite again.",
        )}
    </>
  );
}

const Status = () => (
  <p class="status" role="status">
    {table.link.value === "down" && (
      <>
        {t("Hors ligne : la liaison se rétablit toute seule.", "Offline: the link will come back by itself.")}
        {table.sending.value &&
          t(" Votre action partira dès son retour.", " Your action will go as soon as it is back.")}
        <IfItLasts />
      </>
    )}
  </p>
);
