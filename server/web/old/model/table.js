// Temporary: the old names of the model.
import { effect } from "@preact/signals";
import * as now from "../../src/model/table";
import { journal } from "../../src/model/journal";
import { waiting, openMoves, currentMove } from "../../src/model/moves";
import { replay } from "../../src/model/replay";
import { digest } from "../../src/model/digest";
import { era } from "../../src/model/following";
export * from "../../src/model/table";

export const plain = (signals) => new Proxy({}, { get: (_, name) => signals[name].value, set: (_, name, value) => ((signals[name].value = value), true) });
export const table = plain({ ...now.table, live: now.table.state });
export const shown = () => table.past?.state ?? table.live;
export const cast = () => [...now.cast()];
export const isStaff = now.isOfStaff;
export const isGm = now.isStaff;
export const runsCampaign = now.isGm;

const watchers = new Set();
let redrawIsDue = false;
export function watch(watcher) {
  watchers.add(watcher);
  return () => void watchers.delete(watcher);
}
export function changed() {
  if (redrawIsDue) return;
  redrawIsDue = true;
  setTimeout(() => {
    redrawIsDue = false;
    for (const watcher of watchers) watcher();
  });
}
effect(() => {
  for (const each of [...[now.table, journal, waiting, replay].flatMap(Object.values), openMoves, currentMove, digest, era]) each.value;
  changed();
});
