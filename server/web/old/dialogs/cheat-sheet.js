// The notation in a few lines, folded away until it is wanted.

import { h } from "../kit/dom.js";
import { t } from "../../src/kit/language";

export function cheatSheet() {
  const lines = [
    ["2d20kh", t("Garder le meilleur (kl : le pire)", "Keep the highest (kl: the lowest)")],
    ["4d6dl1", t("Écarter le plus faible", "Drop the lowest")],
    ["3d6!", t("Dés explosifs", "Exploding dice")],
    ["4d6r1", t("Relancer les 1", "Reroll the 1s")],
    ["6d10cs>=8", t("Compter les succès", "Count successes")],
    ["1d20+5>=15", t("Réussite ou échec", "Success or failure")],
    ["3#1d20", t("Lancer trois fois", "Roll three times")],
    [t("1d20+@nom", "1d20+@name"), t("Ajouter une valeur de la fiche", "Add a number from the sheet")],
  ];
  return h(
    "details.cheat-sheet",
    {},
    h("summary", {}, t("Aide-mémoire", "Cheat sheet")),
    h(
      "dl",
      {},
      lines.map(([example, meaning]) => [h("dt", {}, h("code", {}, example)), h("dd", {}, meaning)]),
    ),
  );
}
