// What the table shows of the host's machine. Only a tab that holds the admin key fetches any of it.

import { lazy } from "../kit/later";
import { tab } from "../kit/storage";

export const holdsAdminKey = () => Boolean(tab.get("admin"));

export const TunnelNews = lazy(() => import("./AtTheTable"), "TunnelNews");
export const WaysIn = lazy(() => import("./AtTheTable"), "WaysIn");
