// Keeping the screen on while the table is in sight.

import { effect } from "@preact/signals";
import { device } from "../kit/storage";
import { isVisible } from "./visibility";

type Locks = { request(kind: "screen"): Promise<{ release(): Promise<void> }> };

/** Browsers withhold it on plain HTTP, and iOS has it from 16.4. */
const locks = (navigator as { wakeLock?: Locks }).wakeLock;

export const canStayAwake = Boolean(locks);
export const wantsAwake = () => Boolean(device.get("awake"));

/** The browser lets go whenever the page is hidden, and may refuse, as on a low battery. */
export const stayAwake = () =>
  effect(() => {
    if (!wantsAwake() || !isVisible.value) return;
    const held = locks?.request("screen").catch(() => undefined);
    return () => void held?.then((lock) => lock?.release());
  });
