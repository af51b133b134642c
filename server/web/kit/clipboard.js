// Handing text and files to the reader.

import { foreground, openDialog } from "./dialog.js";
import { h } from "./dom.js";
import { t } from "./language.js";
import { toast } from "./notices.js";

/** @param {string} text @param {string} [done] */
export async function copy(text, done = t("Copié", "Copied")) {
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    // Browsers withhold the clipboard API on plain HTTP, which is what a home network speaks.
    if (!copyBySelection(text)) return showForCopying(text);
  }
  toast(done);
}

/** @param {string} text */
function copyBySelection(text) {
  const [focused, area] = [document.activeElement, h("textarea.unseen", { readonly: true }, text)];
  foreground().append(area);
  area.select();
  const copied = document.execCommand("copy");
  area.remove();
  if (focused instanceof HTMLElement) focused.focus();
  return copied;
}

/** @param {string} text */
function showForCopying(text) {
  const title = t("Texte à copier", "Text to copy");
  const area = h("textarea", { readonly: true, rows: 8, "aria-label": title }, text);
  openDialog(title, area);
  area.select();
}

/** @param {Blob} content @param {string} name */
export function saveFile(content, name) {
  const href = URL.createObjectURL(content);
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
