// What can be done about an entry, and the dialogs that do it, which are loaded when they are opened.

import { later } from "../kit/later";

export const openDispute = later(() => import("./Dispute"), "openDispute");
export const openHistory = later(() => import("./History"), "openHistory");
export const confirmAndSend = later(() => import("./Confirmation"), "confirmAndSend");
export { disputesOf } from "./rulings";
