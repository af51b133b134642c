// Where this device keeps a GM's draft of the rules.

import { device } from "../kit/storage";
import { table } from "../model/table";

const key = () => `rules.2.${table.me.value}`;

export const keptDraft = () => device.get(key());

export const shelve = (draft: unknown) => device.set(key(), draft);
