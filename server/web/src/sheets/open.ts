// What a member who has a character does not need on their first screen.

import { later, lazy } from "../kit/later";

export const openRecruiting = later(() => import("./Recruiting"), "openRecruiting");
export const Recruiting = lazy(() => import("./Recruiting"), "Recruiting");
