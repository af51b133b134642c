// Making, editing, importing and exporting characters. Each is fetched when it is first used.

import { later } from "../kit/later";

export const openCreation = later(() => import("./creation"), "openCreation");
export const openDuplicate = later(() => import("./creation"), "openDuplicate");

export const openEditor = later(() => import("./editing"), "openEditor");
export const openSeating = later(() => import("./editing"), "openSeating");
export const openSharedEditor = later(() => import("./editing"), "openSharedEditor");

export const openImport = later(() => import("./import"), "openImport");
export const openCopying = later(() => import("./copying"), "openCopying");
export const exportRoster = later(() => import("./export"), "exportRoster");
