// The notation in a few lines, folded away until it is wanted.

import { t } from "../kit/language";
import "./commands.css";

const LINES = [
  ["2d20kh", t("Garder le meilleur (kl : le pire)", "Keep the highest (kl: the lowest)")],
  ["4d6dl1", t("Écarter le plus faible", "Drop the lowest")],
  ["3d6!", t("Dés explosifs", "Exploding dice")],
  ["4d6r1", t("Relancer les 1", "Reroll the 1s")],
  ["6d10cs>=8", t("Compter les succès", "Count successes")],
  ["1d20+5>=15", t("Réussite ou échec", "Success or failure")],
  ["3#1d20", t("Lancer trois fois", "Roll three times")],
  [t("1d20+@nom", "1d20+@name"), t("Ajouter une valeur de la fiche", "Add a number from the sheet")],
];

export const CheatSheet = () => (
  <details class="cheat-sheet">
    <summary>{t("Aide-mémoire", "Cheat sheet")}</summary>
    <dl>
      {LINES.map(([example, meaning]) => (
        <>
          <dt>
            <code>{example}</code>
          </dt>
          <dd>{meaning}</dd>
        </>
      ))}
    </dl>
  </details>
);
