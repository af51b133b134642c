// Putting the table on a home screen.

import { signal } from "@preact/signals";
import { campaignId, tableUrl } from "../link/http";

/** Chromium's own prompt, once it finds the table fit to install. Other browsers have only their menu. */
export const installPrompt = signal<(Event & { prompt(): Promise<unknown> }) | undefined>(undefined);

export const isInstalled = matchMedia("(display-mode: standalone)").matches;

/** Only Apple's phones and tablets have it. They give an installed app a storage of its own, which is empty. */
export const keepsAppsApart = "standalone" in navigator;

/** The manifest names the seat, and the device has its token. */
export function offerToInstall(member: string) {
  addEventListener("beforeinstallprompt", (event) => {
    event.preventDefault();
    installPrompt.value = event as typeof installPrompt.value;
  });
  const href = `${tableUrl(campaignId)}/app.webmanifest?seat=${member}`;
  document.head.append(Object.assign(document.createElement("link"), { rel: "manifest", href }));
}
