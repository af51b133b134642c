// This page's table: the state that the server sent, and who is looking at it.
// Each reader here is as narrow as it can be: `nameOf(id)` draws its caller again only when that name changes.

import { computed, signal } from "@preact/signals";
import { alphabetical } from "../kit/language";
import { keyed, steadyList } from "../kit/signals";
import { device } from "../kit/storage";
import { api, type Call, campaignId } from "../link/http";
import type { Character, Duel, Member, State } from "../protocol/state";
import { gameOf } from "./catalogue";

const EMPTY: State = {
  campaign: { name: "", systems: [], options: {} },
  members: {},
  characters: {},
  duels: {},
  requests: {},
  contests: {},
  systems: {},
};

export const table = {
  token: signal(""),
  me: signal(""),
  seq: signal(0),
  /** The present, whole: it changes with each entry. */
  state: signal(EMPTY),
  /** The moment that is being replayed. */
  past: signal<{ seq: number; state: State } | undefined>(undefined),
  online: signal<string[]>([]),
  link: signal<"opening" | "up" | "down">("opening"),
  sending: signal(false),
  /** The command by which the viewer is giving up their seat. */
  farewell: signal<string | undefined>(undefined),
};

export const ask = (path: string, call?: Call) =>
  api(`campaigns/${campaignId}/${path}`, { token: table.token.peek(), ...call });

function partsOf(state: () => State) {
  const part = <Name extends keyof State>(name: Name) => computed(() => state()[name]);
  return {
    campaign: part("campaign"),
    members: part("members"),
    characters: part("characters"),
    duels: part("duels"),
    requests: part("requests"),
    contests: part("contests"),
    systems: part("systems"),
    notes: part("notes"),
    session: part("session"),
    scene: part("scene"),
    turns: part("turns"),
    turn_notation: part("turn_notation"),
    extras: part("extras"),
    tables: part("tables"),
  };
}

/** The parts of the present state. */
export const live = partsOf(() => table.state.value);
/** The same, following a replay. This is what screens read. */
export const shown = partsOf(() => table.past.value?.state ?? table.state.value);

const replaying = computed(() => table.past.value !== undefined);
export const isReplaying = () => replaying.value;

const own = <Value>(map: Record<string, Value>, key: string) => (Object.hasOwn(map, key) ? map[key] : undefined);

export const characterOf = keyed<Character | undefined>((id) => own(shown.characters.value, id));
export const memberOf = keyed<Member | undefined>((id) => own(shown.members.value, id));
export const duelOf = keyed<Duel | undefined>((id) => own(shown.duels.value, id));

export const games = () => shown.campaign.value.systems.map(gameOf);
const options = () => live.campaign.value.options;

/** Whether strangers play here by post, each in their own duels. */
export const isForum = () => Boolean(options().approved_sheets || options().marked_conflicts || options().turn_hours);

const viewer = computed<Member | undefined>(() => live.members.value[table.me.value]);
export const myself = () => viewer.value;
export const isOfStaff = (member?: Member) => member?.role === "gm" || member?.role === "moderator";
/** A moderator is a GM as far as play and secrets go. */
export const isStaff = () => isOfStaff(myself());
export const isGm = () => myself()?.role === "gm";
export const mayAct = () => !isReplaying() && myself()?.role !== "spectator";
export const mayRule = () => mayAct() && isStaff();
export const mayAdminister = () => mayAct() && isGm();
export const mayEditSheets = () => mayAct() && (isStaff() || !options().locked_sheets);
export const mayEnterDice = () => isStaff() || Boolean(options().entered_dice);
export const rollsRealDice = () => mayEnterDice() && Boolean(device.get("real-dice"));

export const ownerOf = keyed((id) => characterOf(id)?.owner);
export const owns = (id: string) => ownerOf(id) === (myself()?.sponsor ?? table.me.value);
/** The member whose character it is, even while another borrows it. */
export const keeperOf = keyed((id) => characterOf(id)?.lent_by ?? ownerOf(id));
export const keeps = (id: string) => keeperOf(id) === (myself()?.sponsor ?? table.me.value);
const isShared = keyed((id) => Boolean(characterOf(id)?.shared));
export const controls = (id: string) => mayAct() && (isStaff() || owns(id) || isShared(id));
/** Whether its moves are the viewer's to make: their own, or for staff those that nobody plays. */
export const plays = (id: string) => owns(id) || (isStaff() && !memberOf(ownerOf(id) ?? ""));
export const hasPlayer = (id: string) => memberOf(ownerOf(id) ?? "")?.role === "player";

/** Of a character or a member. */
export const findName = keyed((id) => (characterOf(id) ?? memberOf(id))?.name);
export const nameOf = (id: string) => findName(id) ?? "?";

export const byName = (named: Record<string, { name: string }>) =>
  Object.keys(named).sort((a, b) => alphabetical(named[a].name, named[b].name));

// Sheets change far more often than names do, and a forum has thousands to sort.
const ids = steadyList(() => Object.keys(shown.characters.value));
const names = steadyList(() => Object.values(shown.characters.value).map(({ name }) => name));
const sorted = computed<readonly string[]>(() =>
  byName(Object.fromEntries(ids.value.map((id, rank) => [id, { name: names.value[rank] }]))),
);
const owned = steadyList(() => {
  const [characters, owner] = [shown.characters.value, myself()?.sponsor ?? table.me.value];
  return sorted.value.filter((id) => characters[id].owner === owner);
});

const atHand = steadyList(() => {
  const [characters, me] = [shown.characters.value, myself()?.sponsor ?? table.me.value];
  const kept = sorted.value.filter((id) => (characters[id].lent_by ?? characters[id].owner) === me);
  return [...new Set([...kept, ...owned.value])];
});

/** Every character, by name. */
export const cast = () => sorted.value;
/** The viewer's own. */
export const myCharacters = () => owned.value;
/** Those too that they have lent. What they have borrowed comes last. */
export const mySheets = () => atHand.value;

/** A listed duel brings its own names, since a fighter may have left play. */
export const fighterName = (duel: Duel, id: string) => duel.names?.[id] ?? nameOf(id);
export const duelTitle = (duel: Duel) => duel.characters.map((id) => fighterName(duel, id)).join(" ⚔\ufe0e ");
