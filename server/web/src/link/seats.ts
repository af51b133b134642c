// Who this browser is at each table. A tab keeps its own seat, so that a GM and a player can share a machine.

import { device, tab } from "../kit/storage";
import { campaignId, type Problem, root } from "./http";
import { unsubscribeForGood } from "./subscription";
import { removeWorker } from "./worker";

export type Seat = { campaign: string; title: string; member: string; name: string; token: string };

/** The member whose seat a home screen's icon opens. */
export const wantedSeat = location.hash ? null : new URLSearchParams(location.search).get("seat");

const otherTabs = new BroadcastChannel("greffier.seats");

/** Moves the link's secrets into storage, and out of the address bar. */
export function takeFragment() {
  const fragment = new URLSearchParams(location.hash.slice(1));
  let kept = true;
  if (fragment.has("admin")) kept = tab.set("admin", fragment.get("admin"));
  if (fragment.has("organiser")) {
    kept = tab.set("organiser", fragment.get("organiser"));
    tab.set("admin", undefined);
  }
  if (fragment.has("token") || fragment.has("invite")) {
    kept = tab.set(`token.${campaignId}`, fragment.get("token") ?? undefined);
    tab.set(`invite.${campaignId}`, fragment.get("invite") ?? undefined);
  }
  if (kept && !wantedSeat) history.replaceState(history.state, "", location.pathname);
  return fragment;
}

/** The most recently used first. */
export const seats = (): Seat[] => device.get("seats") ?? [];

export const inviteFor = (campaign: string): string | undefined => tab.get(`invite.${campaign}`);

export function tokenFor(campaign: string): string | undefined {
  if (wantedSeat) return seats().find(({ member }) => member === wantedSeat)?.token;
  if (inviteFor(campaign)) return undefined;
  return tab.get(`token.${campaign}`) ?? seats().find((seat) => seat.campaign === campaign)?.token;
}

export const forgetInvite = (campaign: string) => tab.set(`invite.${campaign}`, undefined);

export function keepSeat(seat: Seat) {
  tab.set(`token.${seat.campaign}`, seat.token);
  device.set("seats", [seat, ...seats().filter((other) => other.member !== seat.member)]);
}

/** Names may have been erased since. */
export function renameSeat(token: string, name: string) {
  if (!seats().some((seat) => seat.token === token && seat.name !== name)) return;
  device.set(
    "seats",
    seats().map((seat) => (seat.token === token ? { ...seat, name } : seat)),
  );
}

export const isSeatLost = ({ status, code }: Problem) => status === 401 || code === "unknown_campaign";

/** With all that the device holds under the member's id, and under the campaign's if no other seat is there. */
export async function forgetSeat(campaign: string, token: string) {
  const member = seats().find((seat) => seat.token === token)?.member;
  const unsubscribing = member && unsubscribeForGood({ campaign, member, token }).catch(() => {});
  const others = seats().filter((seat) => seat.token !== token);
  const ids = [member, !others.some((seat) => seat.campaign === campaign) && campaign].filter((id) => !!id) as string[];
  const rolls = device.get(`rolls.${campaign}`);
  if (rolls && member) device.set(`rolls.${campaign}`, { ...rolls, [member]: undefined });
  device.set("seats", others.length ? others : undefined);
  forgetInThisTab({ campaign, token, ids });
  if (member) otherTabs.postMessage({ campaign, token, ids });
  if (unsubscribing) await unsubscribing;
  if (!others.length) await removeWorker().catch(() => {});
}

/** Says whether the seat was this tab's. */
function forgetInThisTab({ campaign, token, ids }: { campaign: string; token: string; ids: string[] }) {
  const wasHere = tab.get(`token.${campaign}`) === token;
  if (wasHere) tab.set(`token.${campaign}`, undefined);
  for (const id of ids) [device, tab].forEach((shelf) => shelf.forget(id));
  return wasHere && campaign === campaignId;
}

otherTabs.onmessage = ({ data }) => forgetInThisTab(data) && location.replace(root);
