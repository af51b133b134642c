// Notifications on this device: whether it can have them, and turning them on and off for this seat.

import { signal } from "@preact/signals";
import { t, typeset } from "../kit/language";
import { device } from "../kit/storage";
import { campaignId, Problem } from "../link/http";
import { subscribe, subscriptionOf, unsubscribe } from "../link/subscription";
import { hasWorker, readyWorker } from "../link/worker";
import { withoutPath } from "../model/refusals";
import { table } from "../model/table";
import { isInstalled, keepsAppsApart } from "./installing";

export type Obstacle = "http" | "install" | "browser" | "denied";

const hasPush = hasWorker && "PushManager" in window && "Notification" in window;
const permission = signal(hasPush ? Notification.permission : "default");
const seat = () => ({ campaign: campaignId, member: table.me.value, token: table.token.value });

export function obstacle(): Obstacle | undefined {
  if (!isSecureContext) return "http";
  if (!hasPush) return keepsAppsApart && !isInstalled ? "install" : "browser";
  return permission.value === "denied" ? "denied" : undefined;
}

export const isNotified = () => permission.value === "granted" && Boolean(subscriptionOf(table.me.value));

/** What was asked for, until the browser and the server have answered. */
export const pending = signal<boolean | undefined>(undefined);
/** The offer has sent the member to the settings, which are a long way down. */
export const showSettings = signal(false);

export const wasOffered = () => Boolean(device.get(`push-offered.${table.me.value}`));
export const endOffer = () => void device.set(`push-offered.${table.me.value}`, true);

/** Within a tap, or the browser asks nothing. Gives what went wrong, if anything did. */
export async function setNotified(isWanted: boolean) {
  if (pending.value !== undefined) return undefined;
  pending.value = isWanted;
  endOffer();
  try {
    if (!isWanted) return void (await unsubscribe(seat()));
    permission.value = await Notification.requestPermission();
    if (permission.value === "granted") return void (await subscribe(seat(), readyWorker()));
    return t("Le navigateur n’a pas donné son autorisation.", "The browser did not give its permission.");
  } catch (error) {
    if (error instanceof Problem) return typeset(withoutPath(error));
    return t(
      "Ce navigateur n’a pas pu s’abonner. Une fenêtre privée, un réglage ou le réseau peut l’en empêcher.",
      "This browser could not subscribe. A private window, a setting or the network may be in the way.",
    );
  } finally {
    pending.value = undefined;
  }
}

/** At each visit, since a browser may change its subscription, and a restored server has none. */
export async function keepNotified() {
  if (!hasPush) return;
  // The browser's own settings may have been changed meanwhile.
  for (const [target, event] of [
    [document, "visibilitychange"],
    [window, "focus"],
  ] as const)
    target.addEventListener(event, () => document.hidden || comeBack().catch(() => {}));
  if (isNotified()) await Promise.all([comeBack(), subscribe(seat(), readyWorker())]);
}

async function comeBack() {
  permission.value = Notification.permission;
  if (!isNotified() || document.hidden) return;
  for (const shown of await (await readyWorker()).getNotifications({ tag: table.me.value })) shown.close();
}
