// The way in. `kit/` knows nothing of Greffier, `link/` talks to the server, `model/` holds what it said as signals,
// and the other folders each show one subject.

import "./css/index.css";
import { render } from "preact";
import { checkOtherSeats } from "./device/copies";
import { askForLink, offlinePage } from "./device/open";
import { followUpgrades } from "./device/upgrades";
import { Dialogs } from "./kit/dialog";
import { language } from "./kit/language";
import { ignoreDoubleTaps } from "./kit/taps";
import { followTheme } from "./kit/theme";
import { campaignId, type Problem } from "./link/http";
import { seats, takeFragment, tokenFor, wantedSeat } from "./link/seats";
import { loadCatalogue } from "./model/catalogue";
import { showTrouble } from "./shell/landing";
import { Page } from "./shell/page";
import { sitDown } from "./shell/seating";

// The tests of a lying host send their commands as a form would.
export { send } from "./link/outbox";

async function start() {
  const fragment = takeFragment();
  const token = campaignId && tokenFor(campaignId);
  if (token) return sitDown(token, fragment);
  if (campaignId && wantedSeat) return askForLink();
  // Not on an invite, which would go with an earlier seat at the same table.
  if (!campaignId) checkOtherSeats();
  await loadCatalogue();
  if (campaignId) await (await import("./home/Join")).showJoin();
  else await (await import("./home/Home")).showHome();
}

/** With no server, the home page gives way to the sheet of the last seat. */
async function fail(problem: Problem) {
  const showOffline = !campaignId && problem.inconclusive && (await offlinePage(seats()[0]));
  return showOffline ? showOffline() : showTrouble(problem);
}

document.documentElement.lang = language;
followTheme();
ignoreDoubleTaps();
followUpgrades();
// A link pasted into this tab may differ by its fragment alone, which loads nothing.
addEventListener("hashchange", () => location.reload());
start().catch(fail);
render(
  <>
    <Page />
    <Dialogs />
  </>,
  document.getElementById("root")!,
);
