// The dialogs of a fight, fetched when one is opened.

import { later } from "../kit/later";

export const openTurnRoll = later(() => import("./TurnRoll"), "openTurnRoll");
export const openArranging = later(() => import("./Arranging"), "openArranging");
export const openConditions = later(() => import("./ConditionsDialog"), "openConditions");
