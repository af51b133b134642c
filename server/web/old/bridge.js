// Temporary: old views inside components, and components inside old views.
import { h as v, render } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { morph } from "./kit/morph.js";
import { watch } from "./model/table.js";

/** <Old draw={() => oldView(id)} /> @param {{ draw: () => any }} props */
export function Old({ draw }) {
  const box = useRef(null);
  useLayoutEffect(() => {
    const redraw = () => morph(box.current, draw());
    redraw();
    return watch(redraw);
  }, [draw]);
  return v("div", { ref: box, style: { display: "contents" } });
}

/** @param {{ make: () => any }} props */
export function OldPane({ make }) {
  const box = useRef(null);
  useLayoutEffect(() => {
    const { node, draw } = make();
    box.current.after(node);
    draw();
    const stop = watch(draw);
    return () => (stop(), node.remove());
  }, []);
  return v("template", { ref: box });
}

/** island(Component, props), in an old view. */
export function island(Component, props = {}) {
  const box = document.createElement("span");
  box.style.display = "contents";
  box.dataset.key = `island ${Component.name}`;
  box.vnode = () => v(Component, props);
  queueMicrotask(() => box.isConnected && render(box.vnode(), box));
  return box;
}
