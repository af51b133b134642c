// What this folder loads only when it is needed.

import { later } from "../kit/later";
import type { Seat } from "../link/seats";

export const askForLink = later(() => import("./relink"), "askForLink");

/** Gives the function that shows a seat's offline page, if this device has what that takes. */
export async function offlinePage(seat?: Seat) {
  if (!seat || !navigator.serviceWorker?.controller) return undefined;
  const page = await import("./offline").catch(() => undefined);
  return page && ((isWaiting = false) => page.showOffline(seat, isWaiting));
}
