// Writing a stat.

import { t } from "../kit/language";
import type { DefinedStat } from "../protocol/definitions";
import { Flag, Text } from "./controls";
import type { KindOfItem } from "./kind";
import { aboutStat } from "./phrasing";

export const STATS: KindOfItem<DefinedStat> = {
  title: t("Caractéristiques", "Stats"),
  advice: t(
    "Les nombres inscrits sur chaque fiche : attributs, compétences, valeurs calculées.",
    "The numbers on every sheet: attributes, skills, worked-out values.",
  ),
  add: t("Ajouter une caractéristique", "Add a stat"),
  // A new stat is mostly like the one before it.
  fresh(list) {
    const last = list.filter((stat) => !stat.isWorkedOut).at(-1);
    return { min: last?.min, max: last?.max, default: last?.default };
  },
  about: aboutStat,
  Fields: ({ item: stat }) => (
    <div class="fields thirds">
      <Text owner={stat} field="name" label={t("Nom", "Name")} look="wide" />
      <div class="wide">
        <Flag owner={stat} field="isWorkedOut" label={t("Se calcule par une formule", "Worked out by a formula")} />
      </div>
      {stat.isWorkedOut && (
        <Text
          owner={stat}
          field="formula"
          label={t("Formule", "Formula")}
          look="wide"
          use="sheet"
          hint={t("ex. @force / 2", "e.g. @strength / 2")}
        />
      )}
      <Text owner={stat} field="min" label="Minimum" hint={t("aucun", "none")} />
      <Text owner={stat} field="max" label="Maximum" hint={t("aucun", "none")} />
      {!stat.isWorkedOut && <Text owner={stat} field="default" label={t("Par défaut", "Default")} />}
    </div>
  ),
};
