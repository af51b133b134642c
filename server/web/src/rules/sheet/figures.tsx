// What the server has worked out from a sheet under a GM's own rules.

import { dig, type Json } from "../../kit/json";
import type { Named } from "../../protocol/definitions";
import "./figures.css";

export function Figures({ stats, gauges, sheet }: { stats: Named[]; gauges: Named[]; sheet?: Json }) {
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
      {sheet && stats.map(({ name }) => figure(name, "stats"))}
      {sheet && gauges.map(({ name }) => figure(name, "gauges"))}
    </div>
  );
}
