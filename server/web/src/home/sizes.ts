// Storage, in words.

import { decimal, t } from "../kit/language";

export const MIB = 2 ** 20;

/** What is not empty never reads as 0. */
export const mebibytes = (bytes: number) => decimal(bytes && Math.max(bytes / MIB, 0.01));

export const sizeOf = (bytes: number) => `${mebibytes(bytes)}\u00a0${t("Mio", "MiB")}`;
