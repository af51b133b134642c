// The way in. `kit/` knows nothing of Greffier, `link/` talks to the server, `model/` holds what it said as signals,
// and the other folders each show one subject.

import "./css/index.css";
import { render } from "preact";
import { Dialogs } from "./kit/dialog";
import { language } from "./kit/language";
import { ignoreDoubleTaps } from "./kit/taps";
import { followTheme } from "./kit/theme";
import { campaignId } from "./link/http";
import { takeFragment, tokenFor } from "./link/seats";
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
  await loadCatalogue();
  if (campaignId) await (await import("./home/Join")).showJoin();
  else await (await import("./home/Home")).showHome();
}

document.documentElement.lang = language;
followTheme();
ignoreDoubleTaps();
// A link pasted into this tab may differ by its fragment alone, which loads nothing.
addEventListener("hashchange", () => location.reload());
start().catch(showTrouble);
render(
  <>
    <Page />
    <Dialogs />
  </>,
  document.getElementById("root")!,
);
