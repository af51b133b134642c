// The forms of the table's clocks, and its random tables. Each is fetched when it is first used.

import { later } from "../kit/later";

export const openClock = later(() => import("./clock-forms"), "openClock");
export const openClockAdjustment = later(() => import("./clock-forms"), "openClockAdjustment");
export const openTables = later(() => import("./Tables"), "openTables");
