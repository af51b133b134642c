// The clocks and purses of the whole table, on its stage.

import { t } from "../kit/language";
import { mayAct, shown } from "../model/table";
import { ExtraRow } from "../sheets/Extras";
import { openClockAdjustment } from "./open";

/** `were` holds, in a replay, what they were before the current entry. */
export function Clocks({ were }: { were?: Record<string, number> }) {
  const clocks = shown.extras.value;
  if (!clocks) return null;
  return (
    <section class="panel clocks extras" aria-label={t("Horloges et compteurs", "Clocks and purses")}>
      {clocks.map((clock) => (
        <ExtraRow
          key={clock.name}
          extra={clock}
          was={were && Object.hasOwn(were, clock.name) ? were[clock.name] : undefined}
          mayChange={mayAct()}
          onOpen={mayAct() ? () => openClockAdjustment(clock.name) : undefined}
        />
      ))}
    </section>
  );
}
