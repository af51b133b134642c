// What a device does for a member once their table is on screen.

import type { Json } from "../kit/json";
import { maySign } from "../link/checking";
import { getReady, isEnrolled, ownKey } from "../link/device";
import { enrol } from "../link/outbox";
import { hasWorker, registerWorker } from "../link/worker";
import { myself, table } from "../model/table";
import { startAlerts } from "./alerts";
import { stayAwake } from "./awake";
import { checkOtherSeats, keepCopy } from "./copies";
import { offerToInstall } from "./installing";
import { keepNotified } from "./notifications";

/** What the first screen does not need waits this long, so as not to share the network with it. */
const LULL_MS = 2000;

/** Gives the function to call if the seat is lost. */
export function settleIn() {
  startAlerts();
  if (hasWorker) keepCopy();
  const [letSleep, timer] = [stayAwake(), setTimeout(useTheLull, LULL_MS)];
  return () => (letSleep(), clearTimeout(timer));
}

/** For each new socket, once the table is on screen. The first command then has nothing to wait for. */
export function getReadyToSign(send: (message: Json) => void) {
  if (!maySign()) return;
  setTimeout(() => {
    getReady();
    if (myself()?.role === "player") send({ type: "witness", key: ownKey() });
    if (!isEnrolled()) enrol().catch(() => {}); // The next socket, or the first command, tries again.
  });
}

/** The dialogs of every evening then open at once, even on a link that comes and goes. */
const fetchDialogs = () =>
  Promise.allSettled([import("../commands/forms"), import("../log/EntryDialog"), import("../disputes/Dispute")]);

function useTheLull() {
  if (table.link.value === "up") fetchDialogs();
  if (hasWorker) offerToInstall(table.me.value);
  registerWorker().catch(() => {}); // A private window may refuse, and the table does without.
  keepNotified().catch(() => {}); // The next visit tries again.
  checkOtherSeats();
}
