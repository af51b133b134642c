// Who this browser is at each table. A tab keeps its own seat, so that a GM and a player can share a machine.

import { device, tab } from "../kit/storage.js";
import { campaignId } from "./http.js";

/** Moves the link's secrets into storage, and out of the address bar. */
export function takeFragment() {
  const fragment = new URLSearchParams(location.hash.slice(1));
  let kept = true;
  if (fragment.has("admin")) kept = tab.set("admin", fragment.get("admin"));
  if (fragment.has("token") || fragment.has("invite")) {
    kept = tab.set(`token.${campaignId}`, fragment.get("token") ?? undefined);
    tab.set(`invite.${campaignId}`, fragment.get("invite") ?? undefined);
  }
  if (kept) history.replaceState(null, "", location.pathname);
  return fragment;
}

/** @returns {Seat[]} The most recently used first. */
export const seats = () => device.get("seats") ?? [];

/** @param {string} campaign @returns {string | undefined} */
export const inviteFor = (campaign) => tab.get(`invite.${campaign}`);

/** @param {string} campaign @returns {string | undefined} */
export function tokenFor(campaign) {
  if (inviteFor(campaign)) return undefined;
  return tab.get(`token.${campaign}`) ?? seats().find((seat) => seat.campaign === campaign)?.token;
}

/** @param {string} campaign */
export const forgetInvite = (campaign) => tab.set(`invite.${campaign}`, undefined);

/** @param {Seat} seat */
export function keepSeat(seat) {
  tab.set(`token.${seat.campaign}`, seat.token);
  device.set("seats", [seat, ...seats().filter((other) => other.member !== seat.member)]);
}

/** @param {string} campaign @param {string} token */
export function forgetSeat(campaign, token) {
  tab.set(`token.${campaign}`, undefined);
  device.set(
    "seats",
    seats().filter((seat) => seat.token !== token),
  );
}
