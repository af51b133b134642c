// The threshold, how it is made up, and the chances, as the server works them out for a form being filled.

import { classes } from "../kit/controls";
import { dig } from "../kit/json";
import { capitalised, percent, t } from "../kit/language";
import type { Odds } from "../protocol/commands";

const MOST_BARS = 100;

const withMinus = (value: number | string) => String(value).replace("-", "−");

export function OddsPanel({ odds: { headline, threshold, breakdown, outcomes, labels, estimate } }: { odds: Odds }) {
  const chances = Object.entries(outcomes);
  if (!headline && !chances.length && !breakdown.length) return null;
  return (
    <div class="odds">
      <div class="odds-head">
        {threshold !== undefined && (
          <p class="threshold">
            <small>{t("Seuil", "Threshold")}</small> <b>{withMinus(threshold)}</b>
          </p>
        )}
        <ul class="terms">
          {breakdown.map(({ label, value }) => (
            <li>
              {label} <b>{withMinus(value)}</b>
            </li>
          ))}
        </ul>
        {headline && (
          <p class={classes("chance", !headline.chance && "hopeless")}>
            <small>{headline.label}</small> <b>{percent(headline.chance)}</b>
          </p>
        )}
      </div>
      {headline && <span class="bar" style={{ "--share": headline.chance }} />}
      {chances.some(([key]) => /^-?\d+$/.test(key)) ? (
        <Spread chances={chances} />
      ) : (
        <p class="muted inline">
          {chances.map(([key, chance]) => (
            <span>
              {capitalised(dig(labels, [key]) ?? key)} <b>{percent(chance)}</b>
            </span>
          ))}
        </p>
      )}
      {estimate && (
        <p class="muted">
          {t(
            "Ces chances sont une estimation, d’après des jets simulés.",
            "These odds are an estimate, from simulated rolls.",
          )}
        </p>
      )}
    </div>
  );
}

/** The shape of a total's distribution. */
function Spread({ chances }: { chances: [string, number][] }) {
  const sorted = [...chances].sort(([a], [b]) => Number(a) - Number(b));
  const highest = Math.max(...chances.map(([, chance]) => chance));
  const [least, most] = [sorted[0][0], sorted.at(-1)![0]].map(withMinus);
  return (
    <>
      {sorted.length <= MOST_BARS && (
        <div class="spread">
          {sorted.map(([, chance]) => (
            <i style={{ "--share": chance / highest }} />
          ))}
        </div>
      )}
      <p class="muted">{t(`Total de ${least} à ${most}`, `Total from ${least} to ${most}`)}</p>
    </>
  );
}
