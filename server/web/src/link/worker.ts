// The page's side of the service worker. Browsers allow one only over HTTPS and on localhost.

import { signal } from "@preact/signals";
import { root } from "./http";

type TrustedTypes = { createPolicy<Rules>(name: string, rules: Rules): Rules };

export const hasWorker = "serviceWorker" in navigator;
export const version = document.querySelector<HTMLMetaElement>("meta[name=version]")!.content;

/** A first visit has every file to fetch. */
const READY_MS = 30_000;
/** As `device/service-worker.ts` names its caches. */
const FAMILY = `greffier ${root} `;

export const isWorkerRunning = signal(false);

let registering: Promise<void> | undefined;

export const registerWorker = () => (registering ??= register());

export async function readyWorker() {
  await registerWorker();
  const late = new Promise<never>((_, reject) => setTimeout(reject, READY_MS));
  return Promise.race([navigator.serviceWorker.ready, late]);
}

async function register() {
  if (!hasWorker) return;
  navigator.serviceWorker.ready.then(() => (isWorkerRunning.value = true));
  // The page's policy allows this one Trusted Types policy, once, and it gives one address.
  const rules = { createScriptURL: (_: string) => `${root}service-worker.js` };
  const policy = (window as { trustedTypes?: TrustedTypes }).trustedTypes?.createPolicy("service-worker", rules);
  await navigator.serviceWorker.register((policy ?? rules).createScriptURL(""));
}

/** So that the worker cannot show this version again, however slow the server. */
export async function dropThisVersion() {
  if (hasWorker) await caches.delete(FAMILY + version);
}

export async function removeWorker() {
  if (!hasWorker) return;
  const registration = await navigator.serviceWorker.getRegistration(root);
  if (registration?.scope === root.href) await registration.unregister();
  await Promise.all((await caches.keys()).map((name) => name.startsWith(FAMILY) && caches.delete(name)));
}
