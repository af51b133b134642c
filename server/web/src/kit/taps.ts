// The second half of a double tap must do nothing: by then another button may lie under the finger.

const DOUBLE_TAP_MS = 350;
const FINGER_PX = 24;

export function ignoreDoubleTaps() {
  let last = { at: -Infinity, x: 0, y: 0, byFinger: false };
  let byFinger = false;
  addEventListener("pointerdown", (event) => (byFinger = event.pointerType === "touch"), true);
  addEventListener(
    "click",
    (event) => {
      const target = event.target instanceof Element && event.target.closest("button:not(.step)");
      if (!target || !event.detail) return;
      // Some phones count no taps in `detail`.
      const near = Math.hypot(event.clientX - last.x, event.clientY - last.y) < FINGER_PX;
      if (event.detail > 1 || (last.byFinger && near && event.timeStamp - last.at < DOUBLE_TAP_MS)) {
        event.preventDefault();
        event.stopPropagation();
      } else last = { at: event.timeStamp, x: event.clientX, y: event.clientY, byFinger };
    },
    true,
  );
}
