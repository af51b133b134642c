// The notation at a glance.

import { t } from "../kit/language";

const LINES = [
  ["d100, 2d6+1, 4dF", t("Des dés.", "Dice.")],
  ["2d20kh, 3d6!", t("Garder le meilleur ; des dés explosifs.", "Keep the highest; exploding dice.")],
  [t("@carac d6cs>=5", "@stat d6cs>=5"), t("Une réserve : on compte les 5 et les 6.", "A pool: count the 5s and 6s.")],
  [
    t("d(@agilité), @dégâts.explosif", "d(@agility), @damage.exploding"),
    t(
      "Un dé dont la taille est une valeur ; les dés d’une valeur, rendus explosifs.",
      "A die whose size is a value; a value’s dice, made to explode.",
    ),
  ],
  ["+ - * / min(a, b) max(a, b)", t("La division arrondit à l’inférieur.", "Division rounds down.")],
  [t("< <= = != >= > et ou", "< <= = != >= > and or"), t("Pour écrire une condition.", "To write a condition.")],
  [
    t("@force, @pv, @pv.max", "@strength, @hp, @hp.max"),
    t(
      "Une valeur de la fiche. Le bouton @ d’une formule propose tout ce qu’elle peut lire.",
      "A value on the sheet. The @ button of a formula lists all that it may read.",
    ),
  ],
  [
    t("@adversaire.force, @objet.dégâts", "@opponent.strength, @item.damage"),
    t(
      "Une valeur de la cible ; de l’arme ou du sort employé.",
      "A value of the target; of the weapon or spell in use.",
    ),
  ],
  [
    t("@total, @dés", "@total, @dice"),
    t("Le résultat du jet ; celui des dés seuls.", "The roll’s result; that of its dice alone."),
  ],
  [
    t("@carac, @modificateur, @difficulté", "@stat, @modifier, @difficulty"),
    t("Ce que l’on choisit au moment de lancer.", "What is chosen at the time of the roll."),
  ],
];

export const NotationHelp = () => (
  <details>
    <summary>{t("Écrire une formule", "How to write a formula")}</summary>
    <dl class="facts">
      {LINES.map(([written, meaning]) => (
        <>
          <dt>
            <code>{written}</code>
          </dt>
          <dd>{meaning}</dd>
        </>
      ))}
    </dl>
  </details>
);
