import * as now from "../../src/model/journal";
import { era } from "../../src/model/following";
import { changed, plain } from "./table.js";
export * from "../../src/model/journal";
export const journal = plain(now.journal);
const fetched = new Map();
export function peekEntry(seq) {
  const key = `${seq} ${era.value} ${journal.recent.filter((entry) => entry.changed?.includes(seq)).length}`;
  if (!fetched.has(key)) {
    fetched.set(key, undefined);
    now.fetchEntry(seq).then((entry) => (fetched.set(key, entry), changed()), () => fetched.delete(key));
  }
  return fetched.get(key);
}
