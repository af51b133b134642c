// Every command that the viewer may send, for those that no sheet or panel shows.

import { openDialog } from "../kit/dialog.js";
import { button, h } from "../kit/dom.js";
import { alphabetical, say, t } from "../../src/kit/language";
import { commandOf, gameOfCommand } from "../../src/model/catalogue";
import { games, shown } from "../model/table.js";
import { openRulesEditor } from "../../src/rules/open";
import { maySend } from "../screen/actions.js";
import { openCommand } from "./command.js";

const COMMON = ["roll", "note"];

/** With a character, the forms that take one start from it. @param {string} [character] */
export function openPalette(character) {
  /** @param {string} type */
  function choose(type) {
    dialog.close();
    const game = gameOfCommand(type);
    if (game?.screen.defined_by === type) return openRulesEditor(game);
    const { system } = shown().characters[character ?? ""] ?? {};
    const isTheirs =
      "character" in commandOf(type).args.properties && (type === "roll" || type.startsWith(`${system}.`));
    openCommand({ type, args: isTheirs ? { character } : {} });
  }

  /** @param {string} title @param {string[]} types */
  function section(title, types) {
    const offered = types.filter(maySend).map((type) => ({ type, label: say(commandOf(type).caption) }));
    offered.sort((a, b) => alphabetical(a.label, b.label));
    const buttons = offered.map(({ type, label }) => button(label, () => choose(type)));
    return buttons.length > 0 && h("div.group", {}, h("h3", {}, title), h("div.menu", {}, buttons));
  }

  const dialog = openDialog(
    t("Toutes les actions", "All actions"),
    games().map((game) => {
      const types = Object.keys(game.commands);
      /** @param {Role} role @param {boolean} group */
      const only = (role, group) =>
        types.filter((type) => game.commands[type].role === role && game.commands[type].group === group);
      return [
        section(say(game.title), only("player", false)),
        section(t("Jets de groupe", "Group rolls"), [...only("player", true), ...only("gm", true)]),
        section(t("Réservé au MJ", "For the GM"), only("gm", false)),
      ];
    }),
    section(t("À toute table", "At any table"), COMMON),
  );
}
