// Getting a character: a ready one in one tap, a new one, or a file.

import { openCreation } from "../dialogs/creation.js";
import { openImport } from "../dialogs/roster.js";
import { openDialog } from "../kit/dialog.js";
import { button, h, panel } from "../kit/dom.js";
import { say, t } from "../../src/kit/language";
import { complain, toast } from "../../src/kit/notices";
import { send } from "../../src/link/outbox";
import { lacksRules, pregensOf, rulesOf } from "../../src/model/definition";
import { cast, games, isGm, mayEditSheets, nameOf, shown } from "../model/table.js";
import { caption, scopeOf } from "../screen/scope.js";
import { rulesAwaited } from "./rules.js";
import { cardView, seal } from "./sheet.js";
import { shortlist } from "./shortlist.js";

const fewOffered = shortlist(t("Chercher un personnage", "Find a character"));

/** @param {string} wanted @param {string} given */
const takenMeanwhile = (wanted, given) =>
  t(
    `Quelqu’un vient de prendre ${wanted}. Vous jouez ${given}, que vous pouvez renommer et modifier.`,
    `Someone has just taken ${wanted}. You play ${given}, whom you can rename and edit.`,
  );

/** @param {Game} game @param {() => void} leave */
function offers(game, leave) {
  if (lacksRules(game)) return h("div.group", {}, rulesAwaited(game, leave));
  const taken = new Set(Object.values(shown().characters).map(({ name }) => name));
  const ready = pregensOf(game)
    .filter(({ name }) => isGm() || !taken.has(name))
    .map((pregen) => {
      const take = () =>
        send({ type: "character.create", args: { ...pregen, system: game.key } }).then(({ command }) => {
          if (command.args.name !== pregen.name) toast(takenMeanwhile(pregen.name, command.args.name));
        }, complain);
      const about = caption(game.screen.subtitle, scopeOf(game, undefined, { sheet: pregen.sheet }));
      const onclick = () => (leave(), isGm() ? openCreation(game, pregen) : take());
      return h(
        "button.pregen",
        { type: "button", onclick },
        seal(pregen.name),
        h("span", {}, h("b", {}, pregen.name), " ", h("small", {}, !about.includes("—") && about)),
      );
    });
  return h(
    "div.group",
    {},
    h("h3", {}, rulesOf(game)?.title ?? say(game.title)),
    ready.length > 0 && h("div.games", {}, ready),
    h(
      "div.inline",
      {},
      button(
        t("Créer un personnage", "Create a character"),
        () => (leave(), openCreation(game)),
        ready.length ? "" : "primary",
      ),
      button(t("Importer un fichier", "Import a file"), () => (leave(), openImport(game)), "quiet"),
    ),
  );
}

export function openRecruiting() {
  const dialog = openDialog(
    t("Nouveau personnage", "New character"),
    games().map((game) => offers(game, () => dialog.close())),
  );
}

/** For a player with no character yet. @param {(id: string) => void} open */
export function recruiting(open) {
  const offered = cast().filter((id) => shown().characters[id].offered);
  const hasReady = offered.length > 0 || games().some((game) => pregensOf(game).length);
  const advice = mayEditSheets()
    ? hasReady &&
      t(
        "Prenez un personnage tout prêt, ou créez le vôtre. Tout se modifie ensuite.",
        "Take a ready character, or make your own. You can change it all later.",
      )
    : t("À cette table, c’est le MJ qui fournit les personnages.", "At this table the GM provides the characters.");
  const cards = fewOffered(offered, nameOf, (some) =>
    h(
      "div.cards",
      {},
      some.map((id) => cardView(id, open)),
    ),
  );
  const own = mayEditSheets() && games().map((game) => offers(game, () => {}));
  return panel(t("Qui jouez-vous ?", "Who do you play?"), advice && h("p", {}, advice), cards, own);
}
