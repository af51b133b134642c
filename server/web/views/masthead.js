// The band at the top of every page.

import { button, h } from "../kit/dom.js";
import { iconButton } from "../kit/icons.js";
import { language, switchLanguage, t } from "../kit/language.js";
import { switchTheme } from "../kit/theme.js";
import { root } from "../link/http.js";

export const emblem = () => h("img.emblem", { src: new URL("static/icon.svg", root), alt: "" });

/** @param {Child[]} children */
export function masthead(...children) {
  const [other, name] = language === "fr" ? ["en", "English"] : ["fr", "Français"];
  return h(
    "header.masthead",
    {},
    h("a", { href: root, "aria-label": t("Accueil", "Home") }, emblem()),
    h("div.masthead-title", {}, children),
    button(other.toUpperCase(), switchLanguage, "round", {
      lang: other,
      title: name,
      "aria-label": `${other.toUpperCase()}, ${name}`,
    }),
    iconButton("theme", t("Clair ou sombre", "Light or dark"), switchTheme),
  );
}
