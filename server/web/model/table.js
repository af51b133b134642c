// This page's table: the state that the server sent, and who is looking at it.

import { remembering } from "../kit/json.js";
import { alphabetical } from "../kit/language.js";
import { api, campaignId } from "../link/http.js";
import { gameOf } from "./catalogue.js";

export const table = {
  token: "",
  me: "",
  seq: 0,
  /** The present. Views read `shown()`, which follows a replay. */
  live: /** @type {State} */ ({}),
  /** @type {{ seq: number, state: State } | undefined} */
  past: undefined,
  /** @type {string[]} */
  online: [],
  connected: false,
  sending: false,
  /** @type {string | undefined} The command by which the viewer is giving up their seat. */
  farewell: undefined,
};

/** @type {Set<() => void>} */
const watchers = new Set();
let redrawIsDue = false;

/** @param {() => void} watcher @returns {() => void} Stops watching. */
export function watch(watcher) {
  watchers.add(watcher);
  return () => watchers.delete(watcher);
}

/** Many changes in a row make one redraw. */
export function changed() {
  if (redrawIsDue) return;
  redrawIsDue = true;
  setTimeout(() => {
    redrawIsDue = false;
    for (const watcher of watchers) watcher();
  });
}

/** @param {string} path @param {import("../link/http.js").Call} [call] */
export const ask = (path, call) => api(`campaigns/${campaignId}/${path}`, { token: table.token, ...call });

export const shown = () => table.past?.state ?? table.live;
export const games = () => shown().campaign.systems.map(gameOf);

/** Whether strangers play here by post, each in their own duels. */
export function isForum() {
  const { approved_sheets, marked_conflicts, turn_hours } = table.live.campaign.options;
  return Boolean(approved_sheets || marked_conflicts || turn_hours);
}

/** @returns {Member | undefined} */
export const myself = () => table.live.members[table.me];
/** @param {Member} [member] */
export const isStaff = (member) => member?.role === "gm" || member?.role === "moderator";
/** A moderator is a GM as far as play and secrets go. */
export const isGm = () => isStaff(myself());
export const runsCampaign = () => myself()?.role === "gm";
export const mayAct = () => !table.past && myself()?.role !== "spectator";
export const mayRule = () => mayAct() && isGm();
export const mayAdminister = () => mayAct() && runsCampaign();
export const mayEditSheets = () => mayAct() && (isGm() || !table.live.campaign.options.locked_sheets);
export const mayEnterDice = () => isGm() || Boolean(table.live.campaign.options.entered_dice);

/** @param {string} id */
export const owns = (id) => shown().characters[id]?.owner === (myself()?.sponsor ?? table.me);

/** @param {string} id */
export const controls = (id) => mayAct() && (isGm() || owns(id));

/** Whether its moves are the viewer's to make: their own, or for a GM those that nobody plays. @param {string} id */
export const plays = (id) => owns(id) || (isGm() && !shown().members[shown().characters[id]?.owner ?? ""]);

/** @param {string} id */
export const hasPlayer = (id) => shown().members[shown().characters[id]?.owner ?? ""]?.role === "player";

/** @param {string} id @returns {string | undefined} */
export function findName(id) {
  const { characters, members } = shown();
  return [characters, members].find((named) => Object.hasOwn(named, id))?.[id].name;
}

/** @param {string} id */
export const nameOf = (id) => findName(id) ?? "?";

/** @param {Record<string, { name: string }>} named @returns {string[]} */
export const byName = (named) => Object.keys(named).sort((a, b) => alphabetical(named[a].name, named[b].name));

/** @type {Map<string, string>} The latest cast, in order. Sheets change far more often than names do. */
let sorted = new Map();

const castOf = remembering((/** @type {State["characters"]} */ characters) => {
  const ids = Object.keys(characters);
  if (ids.length !== sorted.size || ids.some((id) => sorted.get(id) !== characters[id].name))
    sorted = new Map(byName(characters).map((id) => [id, characters[id].name]));
  return [...sorted.keys()];
});

export const cast = () => [...castOf(shown().characters)];

/** A listed duel brings its own names, since a fighter may have left play. @param {Duel} duel @param {string} id */
export const fighterName = (duel, id) => duel.names?.[id] ?? nameOf(id);

/** @param {Duel} duel */
export const duelTitle = (duel) => duel.characters.map((id) => fighterName(duel, id)).join(" ⚔\ufe0e ");
