// The replay's bar is loaded when a replay starts.

import { lazy } from "../kit/later";

export const Timeline = lazy(() => import("./Timeline"), "Timeline");
