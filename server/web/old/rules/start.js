// Where a draft comes from: a starter, a blank page or a file.

import { questionsView } from "../forms/questions.js";
import { button, fill, h } from "../kit/dom.js";
import { t, typeset } from "../../src/kit/language";
import { api } from "../../src/link/http";
import { ask } from "../model/table.js";

/** @param {Game} game @param {(rules: Partial<Definition>, warnings?: string[]) => void} begin @param {() => void} [back] */
export function startView(game, begin, back) {
  const [starters, trouble] = [h("div.games"), h("div", { role: "alert" })];
  /** @param {Error} problem */
  function fail(problem) {
    fill(trouble, h("p.error", {}, typeset(problem.message)));
    trouble.scrollIntoView({ block: "nearest" });
  }

  /** @param {string} title @param {string} summary @param {() => void} onclick */
  const card = (title, summary, onclick) =>
    h("button.game", { type: "button", onclick }, h("span", {}, h("b", {}, title), " ", h("small", {}, summary)));

  api(`systems/${game.key}/starters`).then((found) => {
    /** @param {Json} starter */
    const offer = (starter) => card(starter.game.title, typeset(starter.summary), () => begin(starter.game));
    fill(starters, found.starters.map(offer));
  }, fail);

  async function load() {
    const bytes = await file.files?.[0]?.arrayBuffer().catch(fail);
    file.value = "";
    if (bytes) read(new Blob([bytes]));
  }

  /** @param {Blob} body @param {Json} [query] */
  function read(body, query) {
    ask(`systems/${game.key}/definition`, { body, query }).then(
      (found) => begin(found.game, found.warnings),
      (problem) => {
        if (!problem.questions?.length) return fail(problem);
        const asked = questionsView(problem.questions, ({ param, value }) => read(body, { [param]: value }));
        fill(trouble, asked);
        trouble.scrollIntoView({ block: "nearest" });
      },
    );
  }
  const file = h("input", { type: "file", accept: ".json,application/json", hidden: true, onchange: load });

  return h(
    "div.rows.start",
    {},
    h(
      "p",
      {},
      t(
        "Partez du modèle le plus proche de votre jeu. Tout se modifie ensuite, même en pleine campagne.",
        "Start from whatever is closest to your game. You can change it all later, even in mid-campaign.",
      ),
    ),
    starters,
    h("h3", {}, t("Ou bien", "Or else")),
    h(
      "div.games",
      {},
      card(t("Page blanche", "Blank game"), t("Tout écrire vous-même.", "Write it all yourself."), () =>
        begin({ title: t("Mon jeu", "My game") }),
      ),
      card(
        t("Ouvrir un fichier", "Load a file"),
        t(
          "Des règles enregistrées par Greffier, ou un modèle Dicelette.",
          "Rules saved from Greffier, or a Dicelette template.",
        ),
        () => file.click(),
      ),
    ),
    file,
    trouble,
    back && h("div.inline", {}, button(t("Revenir à mes règles", "Back to my rules"), back)),
  );
}
