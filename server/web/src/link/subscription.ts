// Which seats this browser is notified for. It has one subscription to its push service, and they all share it.

import { device } from "../kit/storage";
import { api, type Problem, root } from "./http";

type Place = { campaign: string; member: string; token: string };

/** A seat is forgotten without waiting longer for the server. */
const PATIENCE_MS = 3000;

const keyOf = (member: string) => `push.${member}`;

/** The server's id for it, if that seat has asked to be notified here. */
export const subscriptionOf = (member: string): string | undefined => device.get(keyOf(member));

/** `workerReady` gives the service worker, once it runs. Doing it again mends whatever either side has lost. */
export async function subscribe({ campaign, member, token }: Place, workerReady: Promise<ServiceWorkerRegistration>) {
  const path = `campaigns/${campaign}/push`;
  const [{ key }, { pushManager }] = await Promise.all([api(path, { token }), workerReady]);
  const bytes = Uint8Array.from(atob(key.replaceAll("-", "+").replaceAll("_", "/")), (char) => char.charCodeAt(0));
  const held = await pushManager.getSubscription();
  // Another store now answers at this address.
  if (held && String(new Uint8Array(held.options.applicationServerKey ?? [])) !== String(bytes))
    await held.unsubscribe();
  const subscription = await pushManager.subscribe({ userVisibleOnly: true, applicationServerKey: bytes });
  const former = subscriptionOf(member);
  const { id } = await api(path, { token, body: subscription.toJSON() });
  device.set(keyOf(member), id);
  if (former && former !== id) await api(`${path}/${former}`, { token, method: "DELETE", read: "text" });
}

export async function unsubscribe({ campaign, member, token }: Place) {
  const id = subscriptionOf(member);
  if (id) await api(`campaigns/${campaign}/push/${id}`, { token, method: "DELETE", read: "text" });
  device.set(keyOf(member), undefined);
}

/** If the server cannot be told, the browser ends its subscription. The other seats take a new one at their next visit. */
export async function unsubscribeForGood(seat: Place) {
  if (!subscriptionOf(seat.member)) return;
  const isTold = await Promise.race([
    unsubscribe(seat).then(
      () => true,
      ({ status }: Problem) => status === 401 || status === 404,
    ),
    new Promise((resolve) => setTimeout(resolve, PATIENCE_MS)),
  ]);
  if (isTold) return;
  const registration = await navigator.serviceWorker.getRegistration(root);
  await (await registration?.pushManager.getSubscription())?.unsubscribe();
}
