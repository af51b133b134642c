// What other folders open of the archives. Each part is fetched when it is first used.

import { later, lazy } from "../kit/later";

export const Archives = lazy(() => import("./Archives"), "Archives");
export const openSessionEnd = later(() => import("./summaries"), "openSessionEnd");
