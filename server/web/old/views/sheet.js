// A character, as a full sheet or as a card, laid out by its game.

import { openEditor, openSeating } from "../dialogs/character.js";
import { openCommand, sendAtOnce } from "../dialogs/command.js";
import { openDuplicate } from "../dialogs/creation.js";
import { openHistory } from "../dialogs/history.js";
import { openPalette } from "../dialogs/palette.js";
import { openRecord } from "../dialogs/record.js";
import { exportRoster } from "../dialogs/roster.js";
import { button, h } from "../kit/dom.js";
import { iconButton } from "../kit/icons.js";
import { say, t } from "../../src/kit/language";
import { commandOf, gameOf, labelOf } from "../../src/model/catalogue";
import { need } from "../../src/model/details";
import { controls, findName, isGm, mayAct, mayEditSheets, mayRule, shown } from "../model/table.js";
import { drawParts, drawPlainly } from "../screen/parts.js";
import { caption, scopeOf } from "../screen/scope.js";
import { additions, extrasView, savedRollsView } from "./extras.js";
import { reviewBadge, reviewNotice, withdrawalButton } from "./review.js";
import { secrecyBadges } from "./secrecy.js";

/** A seal with an initial, whose colour follows from the name. @param {string} name */
export function seal(name) {
  const letters = [...name];
  const hue = letters.reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 360, 7);
  return h("span.seal", { "--hue": hue, "aria-hidden": true }, letters[0]?.toUpperCase());
}

/** @param {string} id @param {Child} title */
function heading(id, title) {
  need(id);
  const { name, system, sheet, owner, hidden, offered, offstage, alias } = shown().characters[id];
  const game = gameOf(system);
  const about = [
    sheet && caption(game.screen.subtitle, scopeOf(game, id)),
    offered ? t("à prendre", "up for taking") : (findName(owner ?? "") ?? t("PNJ", "NPC")),
  ];
  const mayEdit = sheet && controls(id) && mayEditSheets();
  return h(
    "header",
    {},
    seal(name),
    h(
      "div",
      {},
      title,
      h(
        "p.muted",
        {},
        about.filter(Boolean).join(" · "),
        " ",
        secrecyBadges({ hidden, offstage, alias }),
        reviewBadge(id),
      ),
    ),
    mayEdit && iconButton("quill", t(`Modifier la fiche : ${name}`, `Edit the sheet: ${name}`), () => openEditor(id)),
  );
}

/** @param {string} id */
function claimButton(id) {
  const label = say(commandOf("character.claim").caption);
  const claim = () => sendAtOnce({ type: "character.claim", args: { character: id } }, label);
  return shown().characters[id].offered && mayAct() && !isGm() && button(label, claim, "primary");
}

/** @param {string} id */
export function sheetView(id) {
  const { name, system, sheet } = shown().characters[id];
  const game = gameOf(system);
  const scope = scopeOf(game, id);
  const retire = () => openCommand({ type: "character.retire", args: { character: id } });
  return h(
    "article.panel.sheet",
    { "data-key": id },
    heading(id, h("h2", {}, name)),
    claimButton(id),
    reviewNotice(id),
    sheet && (game.screen.sheet.length ? drawParts(game.screen.sheet, scope) : drawPlainly("sheet", scope)),
    extrasView(id, true),
    savedRollsView(id, true),
    additions(id),
    sheet?.notes && h("div.group", {}, h("h3", {}, labelOf("notes")), h("p.prose", {}, sheet.notes)),
    h(
      "footer.inline",
      {},
      controls(id) && button(t("Toutes les actions", "All actions"), () => openPalette(id)),
      sheet &&
        button(t("Historique", "History"), () => openHistory(id, [], t("toute la fiche", "the whole sheet")), "quiet"),
      controls(id) &&
        mayEditSheets() &&
        button(
          isGm() ? say(commandOf("character.update").caption) : t("Renommer", "Rename"),
          () => openSeating(id),
          "quiet",
        ),
      game.screen.fighter.length > 0 && button(t("Palmarès", "Record"), () => openRecord(id, name), "quiet"),
      withdrawalButton(id),
      sheet && button(t("Exporter", "Export"), () => exportRoster(game, "json", { character: id }), "quiet"),
      mayRule() && sheet && button(t("Dupliquer", "Duplicate"), () => openDuplicate(id), "quiet"),
      mayRule() && button(say(commandOf("character.retire").caption), retire, "quiet"),
    ),
  );
}

/** @param {string} id @param {(id: string) => void} open */
export function cardView(id, open) {
  const { name, system, sheet } = shown().characters[id];
  const game = gameOf(system);
  return h(
    "article.panel.sheet.card",
    { "data-key": id },
    heading(id, h("h3", {}, h("button.title", { type: "button", onclick: () => open(id) }, name))),
    sheet && drawParts(game.screen.glance, scopeOf(game, id)),
    extrasView(id, false),
    savedRollsView(id, false),
    claimButton(id),
  );
}
