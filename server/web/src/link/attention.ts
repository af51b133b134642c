// Telling the server that someone is looking, so that it notifies them of nothing that they have seen.
// Only a touch says so: a page may be in sight with nobody before it.

const APART_MS = 2000;

/** `shown` gives the entry that the page is at. `tell` says whether it could pass that on. */
export function reportAttention(shown: () => number, tell: (seq: number) => boolean) {
  let [seen, told, isResting] = [0, 0, false];

  function report() {
    isResting = seen > told && tell(seen);
    if (!isResting) return;
    told = seen;
    setTimeout(report, APART_MS);
  }

  function touched() {
    if (document.hidden) return;
    seen = shown();
    if (!isResting) report();
  }

  for (const gesture of ["pointerdown", "keydown", "wheel"])
    addEventListener(gesture, touched, { capture: true, passive: true });
}
