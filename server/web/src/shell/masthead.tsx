// The band at the top of every page.

import { Button, type Children, IconButton } from "../kit/controls";
import { language, switchLanguage, t } from "../kit/language";
import { switchTheme } from "../kit/theme";
import { root } from "../link/http";

const [OTHER, OTHER_NAME] = language === "fr" ? ["en", "English"] : ["fr", "Français"];

export const Masthead = ({ children }: Children) => (
  <header class="masthead">
    <a href={root.href} aria-label={t("Accueil", "Home")}>
      <img class="emblem" src={`${root}static/icon.svg`} alt="" />
    </a>
    <div class="masthead-title">{children}</div>
    <Button
      look="round"
      lang={OTHER}
      title={OTHER_NAME}
      aria-label={`${OTHER.toUpperCase()}, ${OTHER_NAME}`}
      onClick={switchLanguage}
    >
      {OTHER.toUpperCase()}
    </Button>
    <IconButton icon="theme" label={t("Clair ou sombre", "Light or dark")} onClick={switchTheme} />
  </header>
);
