// What the server has worked out from a sheet under a GM's own rules.

import { dig, type Json } from "../kit/json";
import type { Definition } from "../protocol/definitions";
import "./figures.css";

/** The stats that have a formula, and the gauges. */
export function Figures({ rules, sheet }: { rules: Pick<Definition, "stats" | "gauges">; sheet?: Json }) {
  const number = (...steps: string[]) => String(dig(sheet, steps) ?? "—").replace("-", "−");
  const figure = (name: string, kind: string) => (
    <div class="stat">
      <span class="name">{name}</span>{" "}
      <span class="value">
        {number(kind, name)}
        {kind === "gauges" && <small> / {number("maxima", name)}</small>}
      </span>
    </div>
  );
  return (
    <div class="figures" aria-live="polite">
      {sheet && rules.stats.filter(({ formula }) => formula !== undefined).map(({ name }) => figure(name, "stats"))}
      {sheet && rules.gauges.map(({ name }) => figure(name, "gauges"))}
    </div>
  );
}
