// The way to the rules of a game that its GM defines: to write them, or to read them.

import { button, h, panel } from "../kit/dom.js";
import { icon } from "../kit/icons.js";
import { t } from "../../src/kit/language";
import { rulesOf } from "../../src/model/definition";
import { mayAdminister } from "../model/table.js";
import { keptDraft } from "../rules/draft.js";
import { openRulesEditor } from "../rules/editor.js";
import { openRules } from "../rules/reading.js";

/** @param {Game} game @param {string} [look] @param {() => void} [leave] */
export function editRulesButton(game, look = "", leave) {
  const usual = rulesOf(game)
    ? t("Modifier les règles", "Edit the rules")
    : t("Définir les règles", "Define the rules");
  const label = keptDraft() ? t("Reprendre le brouillon des règles", "Resume the draft of the rules") : usual;
  return mayAdminister() && button([icon("quill"), label], () => (leave?.(), openRulesEditor(game)), look);
}

/** @param {Game} game @param {() => void} [leave] */
export const rulesAwaited = (game, leave) => [
  h(
    "p",
    {},
    mayAdminister()
      ? t(
          "Ce jeu n’a pas encore de règles. Partez d’un modèle : quelques minutes suffisent.",
          "This game has no rules yet. Begin with a starter: it takes a few minutes.",
        )
      : t(
          "Le MJ prépare les règles du jeu. Les personnages viendront ensuite.",
          "The GM is preparing the game’s rules. Characters come next.",
        ),
  ),
  h("div.inline", {}, editRulesButton(game, "primary", leave)),
];

/** @param {Game} game */
export function rulesView(game) {
  const rules = rulesOf(game);
  if (!rules) return panel(t("D’abord, les règles", "First, the rules"), rulesAwaited(game));
  const title = t(`Règles : ${rules.title}`, `Rules: ${rules.title}`);
  return h(
    "div.inline",
    { "data-key": game.key },
    button([icon("log"), title], () => openRules(game, rules), "quiet"),
    editRulesButton(game, "quiet"),
  );
}
