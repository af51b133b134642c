// Handing text and files to the reader.

import { Dialog, openDialog } from "./dialog";
import { t } from "./language";
import { modals, toast } from "./notices";

const FILE_KEPT_MS = 60_000;

/** Call it within the tap, with a promise if the text is yet to come: Safari lets nothing be copied afterwards. */
export async function copy(coming: string | Promise<string>, done = t("Copié", "Copied")) {
  try {
    await write(coming);
  } catch {
    // Browsers withhold the clipboard API on plain HTTP, which is what a home network speaks.
    const text = await coming;
    if (!copyBySelection(text)) return void openDialog(<TextToCopy text={text} />);
  }
  toast(done);
}

async function write(coming: string | Promise<string>) {
  if (typeof coming === "string") return navigator.clipboard.writeText(coming);
  if (!("ClipboardItem" in globalThis)) return navigator.clipboard.writeText(await coming);
  const blob = coming.then((text) => new Blob([text], { type: "text/plain" }));
  await Promise.all([blob, navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })])]);
}

function copyBySelection(value: string) {
  const focused = document.activeElement;
  const area = Object.assign(document.createElement("textarea"), { className: "unseen", readOnly: true, value });
  (modals.peek().at(-1) ?? document.body).append(area);
  area.select();
  const copied = document.execCommand("copy");
  area.remove();
  if (focused instanceof HTMLElement) focused.focus();
  return copied;
}

function TextToCopy({ text }: { text: string }) {
  const title = t("Texte à copier", "Text to copy");
  return (
    <Dialog title={title} focus={(dialog) => dialog.querySelector("textarea")}>
      <textarea readOnly rows={8} aria-label={title} value={text} onFocus={(event) => event.currentTarget.select()} />
    </Dialog>
  );
}

export function saveFile(content: Blob, name: string) {
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), FILE_KEPT_MS);
}
