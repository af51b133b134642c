// Taking a seat at the table, and losing it.

import { tellIfNumbered } from "../backstage/numbered";
import { openInvites } from "../backstage/open";
import { notice } from "../device/alerts";
import { offlinePage } from "../device/open";
import { getReadyToSign, settleIn } from "../device/settling";
import { openDuel } from "../duels/open";
import { tab } from "../kit/storage";
import { startAfresh } from "../link/checking";
import { campaignId, Problem } from "../link/http";
import { resumeSending } from "../link/outbox";
import { forgetSeat, isSeatLost, seats } from "../link/seats";
import { follow } from "../link/socket";
import { answer } from "../link/witnessing";
import { loadCatalogue } from "../model/catalogue";
import { definableGames, lacksRules } from "../model/definition";
import { takeState } from "../model/details";
import { look } from "../model/digest";
import { heldLayouts, startWatching, takeLayoutsOfState } from "../model/layouts";
import { complain } from "../model/refusals";
import { loseLink, readAgain, receive } from "../model/stream";
import { ask, myself, table } from "../model/table";
import { openRulesEditor } from "../rules/open";
import { takeDevicesAsKnown } from "./device-news";
import { showFarewell, showRemoval, showTrouble } from "./landing";
import { showPage } from "./page";
import { Shell } from "./shell";

/** How long a server may take before the device shows the sheet that it has kept. */
const SLOW_MS = 4000;

export async function sitDown(token: string, fragment: URLSearchParams) {
  table.token.value = token;
  const seat = seats().find((seat) => seat.token === token);
  let isWaiting = true;
  setTimeout(() => isWaiting && offlinePage(seat).then((show) => isWaiting && show?.(true)), SLOW_MS);
  // The first state comes over HTTP, where it is compressed.
  const arrived = await Promise.all([
    ask("state", { query: { lean: true, layouts: "first" } }),
    startAfresh(ask),
    loadCatalogue(),
  ])
    .finally(() => (isWaiting = false))
    .catch(async (problem: Problem) => {
      const showOffline = problem.inconclusive && (await offlinePage(seat));
      return showOffline ? showOffline() : leave(problem);
    });
  if (!arrived) return;
  const [start] = arrived;
  takeState(start.state, start.seq);
  takeLayoutsOfState(start.layouts, start.seq);
  readAgain();
  // The devices that came before a seat was given back have all lost their link.
  if (tab.get("seat-regained") === table.me.value) takeDevicesAsKnown();
  tab.set("seat-regained", undefined);
  const unsettle = settleIn();
  follow(token, start, {
    layouts: heldLayouts,
    greeted: (send, layouts) => (startWatching(send, layouts), getReadyToSign(send)),
    message: (message, send) =>
      message.type === "sign" ? send(answer(message.request)) : (notice(message), receive(message)),
    lost: loseLink,
    dismissed: (problem) => (unsettle(), leave(problem)),
  });
  showPage(<Shell />);
  document.addEventListener("visibilitychange", look);
  resumeSending().catch(complain);
  greet(fragment);
}

function greet(fragment: URLSearchParams) {
  tellIfNumbered(tab.get("name-asked"), myself()?.name);
  tab.set("name-asked", undefined);
  const duel = fragment.get("duel");
  if (duel) openDuel(duel);
  if (!fragment.has("new")) return;
  const blank = definableGames().find(lacksRules);
  if (blank) openRulesEditor(blank, openInvites);
  else openInvites();
}

function leave(problem: Problem) {
  const farewell = table.farewell.value;
  if (isSeatLost(problem)) forgetSeat(campaignId, table.token.value);
  if (farewell && problem.status === 401) showFarewell(farewell === "member.erase");
  else if (problem.removed) showRemoval();
  else showTrouble(problem);
}
