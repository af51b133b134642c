// A dialog that follows the table, for a list that is edited in place.

import { openDialog } from "../kit/dialog.js";
import { h } from "../kit/dom.js";
import { morph } from "../kit/morph.js";
import { watch } from "../model/table.js";

/** @param {string} title @param {() => Child} draw The dialog closes once this has nothing to show. */
export function openLive(title, draw) {
  const body = h("div.rows", {}, draw());
  const dialog = openDialog(title, body);
  const stop = watch(() => {
    const content = draw();
    if (content) morph(body, content);
    else dialog.close();
  });
  dialog.addEventListener("close", stop);
}
