// Writing a gauge.

import { t } from "../kit/language";
import type { DefinedGauge } from "../protocol/definitions";
import { Choice, Text } from "./controls";
import type { KindOfItem } from "./kind";
import { aboutGauge } from "./phrasing";

const VITAL = [
  { value: "", label: t("Si ce sont des points de vie", "If it is named as hit points") },
  { value: "true", label: t("Oui", "Yes") },
  { value: "false", label: t("Non", "No") },
];

export const GAUGES: KindOfItem<DefinedGauge> = {
  title: t("Jauges", "Gauges"),
  advice: t(
    "Ce qui monte et descend en jeu : points de vie, santé mentale, munitions.",
    "What rises and falls in play: hit points, sanity, ammunition.",
  ),
  add: t("Ajouter une jauge", "Add a gauge"),
  fresh: () => ({}),
  about: aboutGauge,
  Fields: ({ item: gauge }) => (
    <div class="fields halves">
      <Text owner={gauge} field="name" label={t("Nom", "Name")} look="wide" />
      <Text
        owner={gauge}
        field="max"
        label="Maximum"
        look="wide"
        use="sheet"
        hint={t("ex. 10, ou @force / 5", "e.g. 10, or @strength / 5")}
      />
      <Text owner={gauge} field="min" label="Minimum" use="sheet" hint="0" />
      <Text owner={gauge} field="start" label={t("Au départ", "At the start")} use="sheet" hint={t("pleine", "full")} />
      <Choice owner={gauge} field="vital" label={t("Hors de combat à 0", "Down at 0")} look="wide" options={VITAL} />
    </div>
  ),
};
