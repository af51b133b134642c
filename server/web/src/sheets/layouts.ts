// A layout for a screen to draw.

import { useLayoutEffect } from "preact/hooks";
import { shownLayout, watchLayout } from "../model/layouts";
import type { LayoutOf } from "../protocol/layouts";

/** It is live, and follows a replay. Undefined while it is on its way, and null if there is none. */
export function useLayout<Kind extends keyof LayoutOf>(key: `${Kind}:${string}`) {
  useLayoutEffect(() => watchLayout(key), [key]);
  return shownLayout(key) as LayoutOf[Kind] | null | undefined;
}
