// A brief light on a value that has just changed.

import { useEffect, useRef, useState } from "preact/hooks";
import { table } from "../model/table";

const LIT_MS = 1600;

/** It covers its parent. A replay marks what moved by itself, so neither its steps nor leaving it light anything. */
export function Glow({ at: value }: { at: unknown }) {
  const isLive = !table.past.peek();
  const last = useRef({ value, isLive, changes: 0 });
  // Counted while drawing, so that the light and its value are laid out together.
  const isNews = last.current.value !== value && last.current.isLive && isLive;
  const changes = last.current.changes + Number(isNews);
  last.current = { value, isLive, changes };
  const [faded, setFaded] = useState(0);

  useEffect(() => {
    if (!changes) return;
    const timer = setTimeout(() => setFaded(changes), LIT_MS);
    return () => clearTimeout(timer);
  }, [changes]);

  return isLive && changes > faded ? <span key={changes} class="glow" aria-hidden="true" /> : null;
}
