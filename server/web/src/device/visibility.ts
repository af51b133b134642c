// Whether the page is on screen.

import { signal } from "@preact/signals";

export const isVisible = signal(!document.hidden);

document.addEventListener("visibilitychange", () => (isVisible.value = !document.hidden));
