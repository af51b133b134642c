// Keeps one version of the page and of its files, for when the server is away, and shows the server's notifications.
// It never sees a token, and keeps none of a table's data.
// It imports nothing, since not every browser runs a module as a service worker.

declare const self: ServiceWorkerGlobalScope;
/** The server writes it ahead of this code, so an upgrade makes a new worker. */
declare const BUNDLE: { version: string; files: string[] };

/** How long a page may take before the kept one is shown. That one still asks for the server's version. */
const PATIENCE_MS = 4000;

const { scope } = self.registration;
const FAMILY = `greffier ${scope} `;
const CACHE = FAMILY + BUNDLE.version;
/** Every campaign has the same page. */
const ANY_TABLE = `${scope}c/-`;

async function keepFiles() {
  const cache = await caches.open(CACHE);
  await cache.addAll([scope, ANY_TABLE, ...BUNDLE.files.map((name) => `${scope}static/${name}`)]);
  for (const page of [scope, ANY_TABLE]) {
    if ((await (await cache.match(page))?.text())?.includes(BUNDLE.version)) continue;
    await caches.delete(CACHE);
    throw new Error("The server was upgraded meanwhile.");
  }
  await self.skipWaiting();
}

async function takeOver() {
  const earlier = (await caches.keys()).filter((name) => name.startsWith(FAMILY) && name !== CACHE);
  await Promise.all(earlier.map((name) => caches.delete(name)));
  // The page is then asked for while this worker is still waking.
  await self.registration.navigationPreload?.enable();
  await self.clients.claim();
}

const kept = (address: string) => caches.match(address, { cacheName: CACHE, ignoreVary: true });

/** From the server whenever it answers. A proxy answers for an absent one with a status above 500. */
async function navigate(event: FetchEvent, path: string) {
  const fresh = Promise.resolve(event.preloadResponse).then((early?: Response) => early ?? fetch(event.request));
  const standIn = path === "" ? scope : /^c\/[^/]+$/.test(path) && ANY_TABLE;
  if (!standIn) return fresh;
  const late = new Promise<undefined>((resolve) => setTimeout(resolve, PATIENCE_MS));
  const answer = await Promise.race([fresh.catch(() => undefined), late]);
  return answer && answer.status <= 500 ? answer : ((await kept(standIn)) ?? fresh);
}

type Notice = { title?: string; body?: string; campaign?: string; seat?: string };

/** Every push shows something: Safari ends a subscription whose pushes do not. A seat's latest replaces its last. */
function notify(data: PushMessageData | null) {
  let notice: Notice = {};
  try {
    notice = data?.json() ?? {};
  } catch {}
  const { title, body, campaign, seat } = notice;
  const [icon, again] = [`${scope}static/icon-192.png`, { renotify: Boolean(seat) }];
  return self.registration.showNotification(title || "Greffier", {
    body,
    icon,
    tag: seat,
    data: { campaign, seat },
    ...again,
  });
}

/** The device has the seat's token, as for a home screen's icon. */
async function openTable({ campaign, seat = "" }: Notice) {
  const table = campaign ? `${scope}c/${encodeURIComponent(campaign)}` : scope;
  const open = await self.clients.matchAll({ type: "window", includeUncontrolled: true });
  const found = open.find(({ url }) => url.split(/[?#]/)[0] === table);
  await (found?.focus() ?? self.clients.openWindow(campaign ? `${table}?seat=${encodeURIComponent(seat)}` : table));
}

self.addEventListener("push", (event) => event.waitUntil(notify(event.data)));
self.addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(openTable(event.notification.data ?? {}));
});
self.addEventListener("install", (event) => event.waitUntil(keepFiles()));
self.addEventListener("activate", (event) => event.waitUntil(takeOver()));
self.addEventListener("fetch", (event) => {
  const { method, mode, url } = event.request;
  if (method !== "GET" || !url.startsWith(scope)) return;
  const [path] = url.slice(scope.length).split(/[?#]/);
  if (mode === "navigate") event.respondWith(navigate(event, path));
  else if (BUNDLE.files.some((name) => path === `static/${name}`))
    event.respondWith(kept(url).then((file) => file ?? fetch(event.request)));
});

export type {};
