// This browser as a witness of the rolls of staff. `client/witnessing.py` does the same in Python.

import type { Json } from "../kit/json";
import { device } from "../kit/storage";
import { alarms } from "../model/alarms";
import { PINNED_DIGITS, witnessStatement } from "../model/signatures";
import { table } from "../model/table";
import type { Entry } from "../protocol/entries";
import { past, signAsThisDevice } from "./device";

/** `unseen` are its signatures that it has found in no entry. */
type Record = { number: number; head?: string; at: number; latest?: string; unseen: string[] };

const UNUSED_AFTER_MS = 10_000;
const UNSEEN_KEPT = 500;

const shelf = () => `witnessed.${table.me.value}`;
const record = (): Record => device.get(shelf()) ?? { number: 0, at: 0, unseen: [] };
let last: Json = {};

/** It signs one request for each head, so a second try costs the host an entry. After an alarm it signs none. */
export function answer(request: string): Json {
  if (request === last.request) return last;
  const [held, { head }, declined] = [record(), past(), { type: "signed", request }];
  if (!/^[0-9a-f]{64}$/.test(request) || !head || head === held.head || alarms().length) return declined;
  const number = held.number + 1;
  const value = signAsThisDevice(witnessStatement(request, { member: table.me.value, head, number }));
  const latest = value.slice(0, PINNED_DIGITS);
  device.set(shelf(), { number, head, at: Date.now(), latest, unseen: [...held.unseen, latest].slice(-UNSEEN_KEPT) });
  return (last = { ...declined, head, number, value });
}

export function tickOff({ witness }: Entry) {
  if (witness?.member !== table.me.value) return;
  const held = record();
  const unseen = held.unseen.filter((start) => !witness.value.startsWith(start));
  if (unseen.length < held.unseen.length) device.set(shelf(), { ...held, unseen });
}

/** How many requests it has signed, and how many of those are not in the log as witnessed. */
export function tally() {
  const { number, at, latest, unseen } = record();
  const isOnItsWay = (start: string) => start === latest && Date.now() - at < UNUSED_AFTER_MS;
  return { given: number, unused: unseen.filter((start) => !isOnItsWay(start)).length };
}
