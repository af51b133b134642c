// Who this browser is at each table. A tab keeps its own seat, so that a GM and a player can share a machine.

import { device, tab } from "../kit/storage";
import { campaignId } from "./http";

export type Seat = { campaign: string; title: string; member: string; name: string; token: string };

/** Moves the link's secrets into storage, and out of the address bar. */
export function takeFragment() {
  const fragment = new URLSearchParams(location.hash.slice(1));
  let kept = true;
  if (fragment.has("admin")) kept = tab.set("admin", fragment.get("admin"));
  if (fragment.has("token") || fragment.has("invite")) {
    kept = tab.set(`token.${campaignId}`, fragment.get("token") ?? undefined);
    tab.set(`invite.${campaignId}`, fragment.get("invite") ?? undefined);
  }
  if (kept) history.replaceState(history.state, "", location.pathname);
  return fragment;
}

/** The most recently used first. */
export const seats = (): Seat[] => device.get("seats") ?? [];

export const inviteFor = (campaign: string): string | undefined => tab.get(`invite.${campaign}`);

export function tokenFor(campaign: string): string | undefined {
  if (inviteFor(campaign)) return undefined;
  return tab.get(`token.${campaign}`) ?? seats().find((seat) => seat.campaign === campaign)?.token;
}

export const forgetInvite = (campaign: string) => tab.set(`invite.${campaign}`, undefined);

export function keepSeat(seat: Seat) {
  tab.set(`token.${seat.campaign}`, seat.token);
  device.set("seats", [seat, ...seats().filter((other) => other.member !== seat.member)]);
}

export function forgetSeat(campaign: string, token: string) {
  tab.set(`token.${campaign}`, undefined);
  device.set(
    "seats",
    seats().filter((seat) => seat.token !== token),
  );
}
