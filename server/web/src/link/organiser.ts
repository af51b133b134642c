// An organiser's key, which this browser remembers once the server has accepted it, and their use of the limits.

import { device, tab } from "../kit/storage";
import { api } from "./http";

export type Allowed = { campaigns: number; storage_mib: number };
export type Organiser = Allowed & {
  id: string;
  name: string;
  used: { campaigns: number; bytes: number };
  storage: "ok" | "low" | "full";
};

export const organiserKey = (): string | undefined => tab.get("organiser") ?? device.get("organiser");

/** From a pasted link, under any address, or from the key alone. */
export const organiserKeyIn = (text = "") => text.match(/\borganiser-[0-9a-f]{16}-[\w-]+/)?.[0];

export async function checkOrganiser(token: string): Promise<Organiser> {
  const organiser = await api("organiser", { token: token.replace(/[^\x21-\x7e]/g, "?") });
  // This tab's own would outlast a newer link, or a wish to forget it, in another tab.
  if (device.set("organiser", token)) tab.set("organiser", undefined);
  return organiser;
}

export function forgetOrganiser(token: string) {
  for (const shelf of [tab, device]) if (shelf.get("organiser") === token) shelf.set("organiser", undefined);
}
