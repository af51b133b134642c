// Passing words: for screen readers alone, or for everyone.

import { signal } from "@preact/signals";

const SHOWN_MS = 5000;
const HEARD_MS = 30_000;

/** The open dialogs, the foremost last. They make all else inert, so words are said inside them. */
export const modals = signal<HTMLDialogElement[]>([]);

const shown = signal<{ text: string } | undefined>(undefined);
const lines = signal<{ text: string; place?: HTMLDialogElement }[]>([]);

export const isToastShown = () => shown.value !== undefined;

export function announce(text: string) {
  const line = { text, place: modals.peek().at(-1) };
  lines.value = [...lines.peek(), line];
  setTimeout(() => (lines.value = lines.value.filter((other) => other !== line)), HEARD_MS);
}

export function toast(text: string) {
  const note = (shown.value = { text });
  announce(text);
  setTimeout(() => shown.value === note && (shown.value = undefined), SHOWN_MS);
}

/** Takes back at once whatever was said. */
export function hush() {
  shown.value = undefined;
  lines.value = [];
}

/** Once in the page, and once in each dialog, which is its `place`. */
export function Notices({ place }: { place?: HTMLDialogElement }) {
  const foremost = modals.value.at(-1);
  // The entry that a form makes may be told just before the form closes.
  const here = lines.value.filter(
    (line) => (line.place && !modals.value.includes(line.place) ? foremost : line.place) === place,
  );
  return (
    <>
      <div class="unseen herald" aria-live="polite">
        {here.map((line) => (
          <p key={line}>{line.text}</p>
        ))}
      </div>
      {shown.value && place === foremost && (
        <p class="toast" key={shown.value} aria-hidden="true">
          {shown.value.text}
        </p>
      )}
    </>
  );
}
