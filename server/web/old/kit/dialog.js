// Modal dialogs. Forms live in them, out of reach of the redrawing that each new entry causes.

import { h as v, render } from "preact";
import { modals, Notices } from "../../src/kit/notices";
import { h, uniqueId } from "./dom.js";
import { iconButton } from "./icons.js";
import { t } from "../../src/kit/language";

/** @param {string} title @param {Child[]} children */
export function openDialog(title, ...children) {
  const [id, notices] = [uniqueId(), h("div")];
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
    notices,
  );
  // A stray tap outside closes a dialog only while nothing typed would be lost.
  dialog.onpointerdown = (event) => void (event.target === dialog && dialog.close());
  dialog.addEventListener("input", () => (dialog.onpointerdown = null));
  document.body.append(dialog);
  dialog.showModal();
  modals.value = [...modals.value, dialog];
  render(v(Notices, { place: dialog }), notices);
  return dialog;
}

function dismantle(dialog) {
  dialog.remove();
  modals.value = modals.value.filter((other) => other !== dialog);
}
