// Passing words: for screen readers alone, or for everyone.

import { foreground, herald } from "./dialog.js";
import { h } from "./dom.js";

const SHOWN_MS = 5000;

document.body.append(h("div.unseen.herald", { "aria-live": "polite" }));

/** @param {string} text */
export function announce(text) {
  const line = h("p", {}, text);
  herald()?.append(line);
  setTimeout(() => line.remove(), 6 * SHOWN_MS);
}

/** @param {string} text */
export function toast(text) {
  document.querySelector(".toast")?.remove();
  const note = h("p.toast", { "aria-hidden": true }, text);
  foreground().append(note);
  announce(text);
  setTimeout(() => note.remove(), SHOWN_MS);
}

/** Takes back at once whatever was said. */
export function hush() {
  for (const note of document.querySelectorAll(".toast, .herald > *")) note.remove();
}

/** For a promise whose failure has no field or form to stand beside. @param {Error} error */
export const complain = (error) => toast(error.message);
