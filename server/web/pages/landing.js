// The frame of the pages that come before the table, and the page that says why it cannot be reached.

import { closeDialogs } from "../kit/dialog.js";
import { die } from "../kit/dice.js";
import { button, fill, h, panel } from "../kit/dom.js";
import { t } from "../kit/language.js";
import { root } from "../link/http.js";
import { masthead } from "../views/masthead.js";

/** @param {string} title @param {string} motto @param {Child[]} children */
export function showLanding(title, motto, ...children) {
  const page = /** @type {HTMLElement} */ (document.getElementById("page"));
  const dice = h("div.dice", { "aria-hidden": true }, die(6, 5), die(12, 12), die(20, 20), die(10, 7), die(8, 3));
  page.className = "landing";
  document.title = title;
  fill(
    page,
    masthead(),
    h("main", {}, h("div.hero", {}, dice, h("h1", {}, title), h("p", {}, motto)), h("div.rows", {}, children)),
  );
}

/** @param {Error} error */
export function showTrouble(error) {
  closeDialogs();
  const ways = h(
    "div.inline",
    {},
    button(t("Réessayer", "Try again"), () => location.reload(), "primary"),
    h("a.button", { href: root }, t("Accueil", "Home")),
  );
  showLanding(
    "Greffier",
    "",
    panel(t("La porte est close", "The door is shut"), h("p", { role: "alert" }, error.message), ways),
  );
}

/** @param {boolean} isErased */
export function showFarewell(isErased) {
  closeDialogs();
  const done = isErased
    ? t("Votre nom et vos textes sont effacés.", "Your name and your words are erased.")
    : t("Votre lien ne fonctionne plus.", "Your link no longer works.");
  const home = h("div.inline", {}, h("a.button", { href: root }, t("Accueil", "Home")));
  const title = t("Vous avez quitté la table", "You have left the table");
  showLanding("Greffier", "", panel(title, h("p", { role: "status" }, done), home));
}
