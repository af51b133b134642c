// A duel's dialog, fetched when it is opened.

import { later } from "../kit/later";

export const openDuel = later(() => import("./DuelDialog"), "openDuel");
