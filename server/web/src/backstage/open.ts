// What other folders open of the backstage. Each part is fetched when it is first used.

import { later, lazy } from "../kit/later";

export const Backstage = lazy(() => import("./Backstage"), "Backstage");
export const SeatCall = lazy(() => import("./seat-requests"), "SeatCall");
export const openInvites = later(() => import("./access"), "openInvites");
export const openRulesInForce = later(() => import("./RulesInForce"), "openRulesInForce");
