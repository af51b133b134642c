// This browser as a device: its key for this seat, and the past that it signs. Its tabs share both.

import { signal } from "@preact/signals";
import type { Json } from "../kit/json";
import { device } from "../kit/storage";
import { commandDigest, commandStatement, publicKey, seqIn, signed } from "../model/signatures";
import { table } from "../model/table";
import type { Order } from "../protocol/commands";
import type { Device } from "../protocol/entries";
import { randomId } from "./http";

/** The latest entry that it has seen, and the latest that it has signed. */
type Past = { head?: string; follows?: string };
type Keys = { secret: string; key: string };
export type Signed = Past & { key: string; salt: string; resent?: number; value: string };

/** All that sign in the member's name, the oldest first. */
export const ownDevices = signal<Device[]>([]);

const shelf = (name: string) => `${name}.${table.me.value}`;
/** What this page made, which serves even once its seat is being forgotten. */
let made: Keys | undefined;
const stored = (): Keys | undefined => device.get(shelf("keys")) ?? made;

function keys() {
  const held = stored();
  if (held) return held;
  const secret = randomId() + randomId();
  made = { secret, key: publicKey(secret) };
  device.set(shelf("keys"), made);
  return made;
}

export const ownKey = () => keys().key;
/** Unlike `ownKey`, this makes none. */
export const isOwnKey = (key?: string) => key !== undefined && key === stored()?.key;
export const isEnrolled = () => ownDevices.value.some(({ key }) => isOwnKey(key));
export const signAsThisDevice = (statement: string) => signed(keys().secret, statement);
/** A page's first signature fills tables, which takes far longer than signing does. */
export const getReady = () => void signAsThisDevice("");

export function noteDevice({ key, rank, relinked }: Device) {
  if (!ownDevices.peek().some((known) => known.key === key))
    ownDevices.value = [...ownDevices.peek(), { key, rank, relinked }];
}

export const past = (): Past => device.get(shelf("past")) ?? {};
export const forgetThePast = () => device.set(shelf("past"), undefined);

/** It only goes forward, since another tab may be ahead. */
export function remember(seen: Past) {
  const held = past();
  const latest = (a?: string, b?: string) => (a && b ? (seqIn(b) > seqIn(a) ? b : a) : (a ?? b));
  const next = { head: latest(held.head, seen.head), follows: latest(held.follows, seen.follows) };
  if (next.head !== held.head || next.follows !== held.follows) device.set(shelf("past"), next);
}

export function signCommand(order: Order & { id: string }, commitment: string, resends: number): Signed {
  const given = Object.entries(order).filter(([, value]) => value !== null);
  const command: Json = { args: {}, visibility: "public", ...Object.fromEntries(given) };
  const { head = "", follows } = past();
  const said = { salt: randomId(), head, ...(follows && { follows }), ...(resends > 0 && { resent: resends }) };
  const digest = commandDigest(said.salt, command);
  const value = signAsThisDevice(commandStatement(table.me.value, order, { ...said, digest, commitment }));
  return { key: ownKey(), ...said, value };
}
