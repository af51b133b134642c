// A page that is older than its server reloads. It asks whenever that may have become so.

import { effect } from "@preact/signals";
import { t } from "../kit/language";
import { modals, toast } from "../kit/notices";
import { tab } from "../kit/storage";
import { root } from "../link/http";
import { table } from "../model/table";
import { dropThisVersion, version } from "../link/worker";

/** Processes of two versions behind one proxy could otherwise keep a page reloading. */
const RELOADS_APART_MS = 10_000;

export function followUpgrades() {
  // An upgrade restarts the server, which drops the link. A page with no link asks when it comes back into sight.
  effect(() => void (table.link.value === "up" && checkVersion()));
  document.addEventListener("visibilitychange", () => document.hidden || table.link.peek() === "up" || checkVersion());
  // The service worker shows its own page when the server is slow.
  if (navigator.serviceWorker?.controller) checkVersion();
  addEventListener("vite:preloadError", () => checkVersion({ isBroken: true }));
}

/** `undefined` while the server is away. */
const serversVersion = () =>
  fetch(`${root}static/version.txt`, { cache: "no-store" })
    .then((reply) =>
      reply.ok && reply.headers.get("content-type")?.startsWith("text/plain") ? reply.text() : undefined,
    )
    .catch(() => undefined);

async function checkVersion({ isBroken = false } = {}) {
  if (((await serversVersion()) ?? version) === version) return;
  await dropThisVersion().catch(() => {});
  if (!isBroken) await formsClosed();
  const isTooSoon = Date.now() - (tab.get("reloaded") ?? 0) < RELOADS_APART_MS;
  setTimeout(() => (tab.set("reloaded", Date.now()), location.reload()), isTooSoon ? RELOADS_APART_MS : 0);
}

/** What is being typed is not thrown away. Sending it is safe, since the protocol keeps working across releases. */
function formsClosed() {
  const hasForm = () => modals.value.some((dialog) => dialog.querySelector("form"));
  if (hasForm())
    toast(
      t(
        "Greffier a été mis à jour. La page se rechargera à la fermeture de ce formulaire.",
        "Greffier has been updated. The page will reload once this form is closed.",
      ),
    );
  return new Promise<void>((resolve) => void effect(() => void (hasForm() || resolve())));
}
