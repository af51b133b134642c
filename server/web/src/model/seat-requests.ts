// Who asks for a seat back. Only a GM is told.

import { computed, signal } from "@preact/signals";
import { live } from "./table";

export type SeatRequest = { id: string; member: string; code: string };

const told = signal<SeatRequest[]>([]);
/** From this page. The socket may say so a moment later. */
const answered = signal<string[]>([]);

export const seatRequests = computed(() =>
  told.value.filter(({ id, member }) => live.members.value[member] && !answered.value.includes(id)),
);

/** Without their names, which may be erased: those are read from the state. */
export function takeSeatRequests(requests: SeatRequest[]) {
  told.value = requests.map(({ id, member, code }) => ({ id, member, code }));
}

/** `left` are those that still wait, which leaves out the rivals of one that was accepted. */
export function noteAnswer(asked: SeatRequest[], left: SeatRequest[]) {
  const gone = asked.filter(({ id }) => !left.some((other) => other.id === id));
  answered.value = [...answered.value, ...gone.map(({ id }) => id)];
}
