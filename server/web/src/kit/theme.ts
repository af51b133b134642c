// Light or dark: the system's choice until the reader makes their own.

import { computed, effect } from "@preact/signals";
import { media } from "./signals";
import { device } from "./storage";

const systemIsDark = media("(prefers-color-scheme: dark)");
const theme = computed<string>(() => device.get("theme") ?? (systemIsDark.value ? "dark" : "light"));

export const followTheme = () => effect(() => void (document.documentElement.dataset.theme = theme.value));

export const switchTheme = () => device.set("theme", theme.value === "dark" ? "light" : "dark");
