// Light or dark: the system's choice until the reader makes their own.

import { device } from "./storage.js";

const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
systemIsDark.onchange = applyTheme;

export function applyTheme() {
  document.documentElement.dataset.theme = device.get("theme") ?? (systemIsDark.matches ? "dark" : "light");
}

export function switchTheme() {
  device.set("theme", document.documentElement.dataset.theme === "dark" ? "light" : "dark");
  applyTheme();
}
