// Modal dialogs. `openDialog(<Rename />)` shows a component that draws a `Dialog`, and that follows the table like any other.

import { signal } from "@preact/signals";
import { type ComponentChild, createContext } from "preact";
import { useContext, useLayoutEffect, useRef, useState } from "preact/hooks";
import { type Children, IconButton } from "./controls";
import { uniqueId, useUniqueId } from "./ids";
import { t } from "./language";
import { modals, Notices, toast } from "./notices";

const opened = signal<{ key: string; content: ComponentChild; close: () => void }[]>([]);
const Closing = createContext(() => {});

/** Gives the function that closes it. */
export function openDialog(content: ComponentChild) {
  const key = uniqueId();
  const close = () => void (opened.value = opened.peek().filter((other) => other.key !== key));
  opened.value = [...opened.peek(), { key, content, close }];
  return close;
}

export function closeDialogs() {
  opened.value = [];
  for (const dialog of modals.peek()) dialog.close();
}

/** The function that closes the dialog in which it is called. */
export const useClose = () => useContext(Closing);

/** In place of a dialog whose subject is gone: closes it, with a word if one is given. */
export function Closed({ because }: { because?: string }) {
  const close = useClose();
  useLayoutEffect(() => {
    close();
    if (because) toast(because);
  }, []);
  return null;
}

export const Dialogs = () => (
  <>
    {opened.value.map(({ key, content, close }) => (
      <Closing.Provider key={key} value={close}>
        {content}
      </Closing.Provider>
    ))}
    <Notices />
  </>
);

type Props = Children & {
  title: string;
  look?: string;
  /** For one in which much is done without typing. */
  ignoresStrayTaps?: boolean;
  /** Finds what takes the focus as it opens. */
  focus?: (dialog: HTMLDialogElement) => HTMLElement | null | undefined;
};

export function Dialog({ title, look, ignoresStrayTaps = false, focus, children }: Props) {
  const [id, close] = [useUniqueId(), useClose()];
  const element = useRef<HTMLDialogElement>(null);
  const [place, setPlace] = useState<HTMLDialogElement | undefined>(undefined);
  const wasTypedIn = useRef(ignoresStrayTaps);

  useLayoutEffect(() => {
    const dialog = element.current!;
    const onClose = () => close();
    dialog.addEventListener("close", onClose);
    dialog.showModal();
    focus?.(dialog)?.focus({ preventScroll: true });
    modals.value = [...modals.peek(), dialog];
    setPlace(dialog);
    return () => {
      dialog.removeEventListener("close", onClose);
      // Closing it, unlike removing it, gives the focus back.
      dialog.close();
      modals.value = modals.peek().filter((other) => other !== dialog);
    };
  }, []);

  return (
    <dialog
      ref={element}
      class={look}
      aria-labelledby={id}
      onInput={() => (wasTypedIn.current = true)}
      // A stray tap outside closes it only while nothing typed would be lost.
      onPointerDown={({ target }) => target === element.current && !wasTypedIn.current && close()}
    >
      <div class="dialog-head">
        <h2 id={id}>{title}</h2>
        <IconButton icon="close" label={t("Fermer", "Close")} onClick={close} />
      </div>
      <div class="dialog-body">{children}</div>
      {place && <Notices place={place} />}
    </dialog>
  );
}
