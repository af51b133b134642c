// What a forum loads only when it is opened.

import { later, lazy } from "../kit/later";

export const Forum = lazy(() => import("./Forum"), "Forum");
export const Digest = lazy(() => import("./Digest"), "Digest");
export const openRecord = later(() => import("./Record"), "openRecord");
export const openSendingBack = later(() => import("./SendingBack"), "openSendingBack");
