// The way in. `kit/` knows nothing of Greffier, `link/` talks to the server, `model/` holds what it said,
// `screen/` and `forms/` turn a game's data into controls, and `views/`, `dialogs/` and `pages/` show it all.

import { language } from "./kit/language.js";
import { ignoreDoubleTaps } from "./kit/taps.js";
import { applyTheme } from "./kit/theme.js";
import { campaignId } from "./link/http.js";
import { takeFragment, tokenFor } from "./link/seats.js";
import { loadCatalogue } from "./model/catalogue.js";
import { showHome } from "./pages/home.js";
import { showJoin } from "./pages/join.js";
import { showTrouble } from "./pages/landing.js";
import { showTable } from "./pages/table.js";

async function start() {
  const fragment = takeFragment();
  await loadCatalogue();
  if (!campaignId) return showHome();
  const token = tokenFor(campaignId);
  return token ? showTable(token, fragment) : showJoin();
}

document.documentElement.lang = language;
applyTheme();
ignoreDoubleTaps();
// A link pasted into this tab may differ by its fragment alone, which loads nothing.
addEventListener("hashchange", () => location.reload());
start().catch(showTrouble);
