// The dialogs of an entry, fetched when one is opened.

import { later } from "../kit/later";

export const openEntry = later(() => import("./EntryDialog"), "openEntry");
export const openProof = later(() => import("./Proof"), "openProof");
