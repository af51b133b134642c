// A brief light on a value that has just changed.

import { useEffect, useRef, useState } from "preact/hooks";
import { table } from "../model/table";

const LIT_MS = 1600;

/** It covers its parent. A replay marks what moved by itself, so neither its steps nor leaving it light anything. */
export function Glow({ at: value }: { at: unknown }) {
  const isLive = !table.past.peek();
  const last = useRef({ value, isLive });
  const [times, setTimes] = useState(0);

  useEffect(() => {
    const before = last.current;
    last.current = { value, isLive };
    if (before.value === value || !before.isLive || !isLive) return setTimes(0);
    setTimes((count) => count + 1);
    const timer = setTimeout(() => setTimes(0), LIT_MS);
    return () => clearTimeout(timer);
  }, [value, isLive]);

  return times ? <span key={times} class="glow" aria-hidden="true" /> : null;
}
