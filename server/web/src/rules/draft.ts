// The rules as they are being written. A draft is the definition itself, so it loses nothing of what it opens.

import { uniqueId } from "../kit/ids";
import { equal, isMap, type Json } from "../kit/json";
import { fold } from "../kit/language";
import type { Definition } from "../protocol/definitions";
import { shelve } from "./shelf";

/** A stat, an action, an effect: any object in a list of the definition. */
export type Part = Json;

/** `base` is what was in force when it began. */
export type Draft = { game: Definition; base?: Definition };

export type Path = (string | number)[];

// A symbol is copied with its part, and is left out of JSON.
const ID = Symbol("id");

/** It stays the same when the part is changed, moved or renamed. */
export const idOf = (part: Part): string => (part as { [ID]: string })[ID];

const mapValues = (map: Json, change: (value: any, key: string) => unknown): Json =>
  Object.fromEntries(Object.entries(map).map(([key, value]) => [key, change(value, key)]));

const isParts = (value: unknown): value is Part[] => Array.isArray(value) && value.every(isMap);

/** A copy in which every part has a new id. */
export function identified<Whole extends Part>(part: Whole): Whole {
  const copy = mapValues(part, (value) => (isParts(value) ? value.map(identified) : value));
  return { ...(copy as Whole), [ID]: uniqueId() };
}

export const draftOf = (game: Definition, base?: Definition): Draft => ({ game: identified(game), base });

/** `was` speaks of the sheets of one campaign, and of one part: it suits neither a file nor a copy. */
export function withoutFormerNames({ was: _, ...part }: Part): Part {
  return mapValues(part, (value) => (isParts(value) ? value.map(withoutFormerNames) : value));
}

/** Every part, however deep, with its dotted path. */
export function partsIn(owner: Part, prefix = ""): [path: string, part: Part][] {
  return Object.entries(owner).flatMap(([key, value]) =>
    (isParts(value) ? value : []).flatMap((part, rank): [string, Part][] => [
      [`${prefix}${key}.${rank}`, part],
      ...partsIn(part, `${prefix}${key}.${rank}.`),
    ]),
  );
}

/** The parts on the way to a path such as `tests.0.outcomes.1.when`, and the steps that are left. */
export function follow(game: Definition, field: string) {
  const [steps, trail] = [field.split("."), [] as Part[]];
  let owner: Part = game;
  while (isParts(owner[steps[0]]) && owner[steps[0]][steps[1]]) {
    trail.push((owner = owner[steps[0]][steps[1]]));
    steps.splice(0, 2);
  }
  return { trail, owner, steps };
}

/** A copy with those fields changed. `undefined` removes one. */
export function patched<Whole extends Json>(part: Whole, changes: Json): Whole {
  const copy: Json = { ...part, ...changes };
  for (const key of Object.keys(changes)) if (changes[key] === undefined) delete copy[key];
  return copy as Whole;
}

/** A copy in which the part of that id is changed. All else is shared with the original. */
export function changed<Whole extends Part>(owner: Whole, id: string, change: (part: Part) => Part): Whole {
  if (idOf(owner) === id) return change(owner) as Whole;
  for (const [key, value] of Object.entries(owner)) {
    if (!isParts(value)) continue;
    const parts = value.map((part) => changed(part, id, change));
    if (parts.some((part, rank) => part !== value[rank])) return { ...owner, [key]: parts };
  }
  return owner;
}

/** Carries what the server made of `sent` over to `now`, which the GM may have changed while waiting. */
export function rebased(now: Part, sent: Part, reply: Part): Part {
  const changes = mapValues({ ...sent, ...reply }, (_, key) => {
    if (!isParts(now[key]) || !isParts(sent[key])) return equal(now[key], sent[key]) ? reply[key] : now[key];
    return now[key].map((part) => {
      const rank = sent[key].findIndex((other: Part) => idOf(other) === idOf(part));
      return reply[key]?.[rank] ? rebased(part, sent[key][rank], reply[key][rank]) : part;
    });
  });
  return patched(now, changes);
}

/** "Attack 2" if "Attack" is taken. */
export function freeName(wanted: string, taken: string[]) {
  const [used, stem] = [new Set(taken.map(fold)), wanted.replace(/ \d+$/, "")];
  let name = wanted;
  for (let number = 2; used.has(fold(name)); number++) name = `${stem} ${number}`;
  return name;
}

/** The server leaves out or writes in what is at its default, and orders keys its own way. */
function essence(value: any, key = ""): unknown {
  if (Array.isArray(value)) return value.length || key === "vital" ? value.map((each) => essence(each)) : undefined;
  if (!isMap(value)) return ["on", "by"].includes(key) && value === "self" ? undefined : value;
  const keys = Object.keys(value).sort();
  return Object.fromEntries(keys.map((name) => [name, essence(value[name], name)]));
}

export const isSame = (one?: Definition, other?: Definition) => equal(essence(one), essence(other));

/** One that changes nothing is not worth keeping. */
export const keep = (draft: Draft) => shelve(isSame(draft.game, draft.base) ? undefined : draft);
