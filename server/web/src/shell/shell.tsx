// The table's frame.

import { Dock } from "../log/Dock";
import { Log } from "../log/Log";

import { replay } from "../model/replay";
import { Timeline } from "../replay/open";

import { useSignalEffect } from "@preact/signals";
import { AlertLine } from "../device/alert-line";
import { unread } from "../device/alerts";
import { isAwaited } from "../device/concerns";
import { t } from "../kit/language";
import { waiting } from "../model/moves";
import { currentTab } from "../model/navigation";
import { live, myself, table } from "../model/table";
import { AlarmBanner } from "./alarms";
import { Content } from "./content";
import { Masthead } from "./masthead";
import { Tabs } from "./tabs";

export const Shell = () => (
  <div id="page" class="table">
    <Masthead>
      <Title />
    </Masthead>
    <AlertLine />
    <div>
      <AlarmBanner />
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

function Title() {
  useSignalEffect(() => {
    const due = waiting.moves.value.filter(isAwaited).length + unread.value.length;
    document.title = `${due ? `(${due}) ` : ""}${live.campaign.value.name} · Greffier`;
  });
  return (
    <div>
      <h1>{live.campaign.value.name}</h1>
      <p>{myself()?.name}</p>
    </div>
  );
}

const Status = () => (
  <p class="status" role="status">
    {table.link.value === "down" && (
      <>
        {t("Hors ligne : la liaison se rétablit toute seule.", "Offline: the link will come back by itself.")}
        {table.sending.value &&
          t(" Votre action partira dès son retour.", " Your action will go as soon as it is back.")}
      </>
    )}
  </p>
);
