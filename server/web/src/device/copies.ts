// The copy of one sheet that a device keeps for each of its seats, to show when the server is away.

import { batch, computed, effect, signal, untracked } from "@preact/signals";
import { device } from "../kit/storage";
import { api, campaignId, type Problem } from "../link/http";
import { forgetSeat, isSeatLost, renameSeat, type Seat, seats } from "../link/seats";
import { era } from "../model/following";
import { liveLayout, watchLayout } from "../model/layouts";
import { currentCharacter, currentTab } from "../model/navigation";
import { isReplaying, isStaff, live, myCharacters, table } from "../model/table";
import type { Layout, SheetLayout } from "../protocol/layouts";
import type { Character } from "../protocol/state";

export type Copy = Pick<Character, "name" | "conditions" | "extras" | "saved_rolls"> & {
  character: string;
  at: string;
  layout: SheetLayout;
  notes?: string;
};

type Place = Pick<Seat, "campaign" | "member">;

const SEATS_CHECKED = 10;

const keyOf = ({ campaign, member }: Place) => `sheet.${campaign}.${member}`;

export const copyOf = (seat: Place): Copy | undefined => device.get(keyOf(seat));

/** Without both parts, the earlier copy goes all the same: it may hold words that were taken down since. */
function keep(seat: Place, id?: string, character?: Character, layout?: Layout) {
  if (!id || !character || !layout) return void device.set(keyOf(seat), undefined);
  const { name, conditions, extras, saved_rolls, sheet } = character;
  const at = new Date().toISOString();
  device.set(keyOf(seat), { character: id, at, name, layout, conditions, extras, saved_rolls, notes: sheet?.notes });
}

/** Of the last sheet that was opened, among a player's own. */
export function keepCopy() {
  const seat = { campaign: campaignId, member: table.me.value };
  const opened = signal(copyOf(seat)?.character);
  const mayKeep = (id?: string) => {
    const character = live.characters.value[id ?? ""];
    return character && (isStaff() || character.owner === seat.member);
  };
  const id = computed(() => [opened.value, myCharacters()[0]].find(mayKeep));
  const character = computed(() => live.characters.value[id.value ?? ""]);

  effect(() => {
    const inSight = currentTab.value === "sheet" && !isReplaying() ? currentCharacter.value : undefined;
    if (untracked(() => mayKeep(inSight))) opened.value = inSight;
  });
  effect(() => (id.value ? watchLayout(`sheet:${id.value}`) : undefined));
  // While the link is down, what the page holds grows older than the time that would be noted.
  effect(() => {
    if (table.link.value !== "down") keep(seat, id.value, character.value, liveLayout(`sheet:${id.value}`));
  });
  // Words that were taken down go at once, though the entries that were missed may never be followed by a state.
  effect(() => void (era.value && table.link.peek() === "down" && keep(seat)));
}

/** Those that this page has just found to be gone, so that it can say so once. */
export const lostSeats = signal<Seat[]>([]);

/** The seats that are not in use may have been removed, or have had words erased, since they last were. */
export async function checkOtherSeats() {
  const others = seats().filter(({ token }) => token !== table.token.value);
  for (const seat of others.slice(0, SEATS_CHECKED))
    await refresh(seat).catch(async (problem: Problem) => {
      if (!isSeatLost(problem)) return;
      await batch(() => ((lostSeats.value = [...lostSeats.value, seat]), forgetSeat(seat.campaign, seat.token)));
    });
}

async function refresh(seat: Seat) {
  const ask = (path: string, of?: string) =>
    api(`campaigns/${seat.campaign}/${path}`, { token: seat.token, query: { of } });
  renameSeat(seat.token, (await ask("me")).name);
  const id = copyOf(seat)?.character;
  if (!id) return;
  const [{ state }, { layouts }] = await Promise.all([ask("state/details", id), ask("layouts", `sheet:${id}`)]);
  // Its own tab may have opened another sheet meanwhile, or have forgotten the seat.
  if (copyOf(seat)?.character === id) keep(seat, id, state.characters[id], layouts[`sheet:${id}`]);
}
