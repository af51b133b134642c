// Modal dialogs. Forms live in them, out of reach of the redrawing that each new entry causes.

import { h, uniqueId } from "./dom.js";
import { iconButton } from "./icons.js";
import { t } from "./language.js";

/** @param {string} title @param {Child[]} children */
export function openDialog(title, ...children) {
  const id = uniqueId();
  /** @type {HTMLDialogElement} */
  const dialog = h(
    "dialog",
    { "aria-labelledby": id, onclose: () => dismantle(dialog) },
    h(
      "div.dialog-head",
      {},
      h("h2", { id }, title),
      iconButton("close", t("Fermer", "Close"), () => dialog.close()),
    ),
    h("div.dialog-body", {}, children),
    h("div.unseen.herald", { "aria-live": "polite" }),
  );
  // A stray tap outside closes a dialog only while nothing typed would be lost.
  dialog.onpointerdown = (event) => void (event.target === dialog && dialog.close());
  dialog.addEventListener("input", () => (dialog.onpointerdown = null));
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/** The entry that a form makes may be told just before the form closes. @param {HTMLDialogElement} dialog */
function dismantle(dialog) {
  dialog.remove();
  herald()?.append(...dialog.querySelectorAll(".herald > *"));
  foreground().append(...dialog.querySelectorAll(".toast"));
}

/** The live region that a screen reader can hear. */
export const herald = () => foreground().querySelector(":scope > .herald");

/** @returns {HTMLElement} Whatever is not made inert by a dialog. */
export const foreground = () => [...document.querySelectorAll("dialog")].filter((d) => d.open).at(-1) ?? document.body;

export function closeDialogs() {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
}
