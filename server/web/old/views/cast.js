// The table at a glance: who is there, and every character's card.

import { openInvites } from "../dialogs/access.js";
import { openCommand } from "../dialogs/command.js";
import { openPalette } from "../dialogs/palette.js";
import { openTurnRoll } from "../dialogs/turn-order.js";
import { button, h } from "../kit/dom.js";
import { icon } from "../kit/icons.js";
import { alphabetical, say, t } from "../../src/kit/language";
import { cast, games, mayAct, mayAdminister, mayEditSheets, mayRule, nameOf, shown, table } from "../model/table.js";
import { duelList } from "./duels.js";
import { openRecruiting } from "./recruiting.js";
import { cardView } from "./sheet.js";
import { shortlist } from "./shortlist.js";
import { commandButton } from "./stage.js";

const MANY = 12;

const fewCards = shortlist(t("Chercher un personnage", "Find a character"));

/** @param {string} member */
export function presence(member) {
  const isOnline = table.online.includes(member);
  const state = isOnline ? t("en ligne", "online") : t("hors ligne", "offline");
  return h(
    `span.presence.${isOnline ? "online" : ""}`,
    { title: state },
    nameOf(member),
    h("span.unseen", {}, ` (${state})`),
  );
}

/** @param {(id: string) => void} open */
export function castView(open) {
  const [members, characters] = [Object.keys(shown().members), cast()];
  const present = members.length > MANY ? table.online.filter((member) => member in shown().members) : members;
  const named = present.slice(0, MANY).sort((a, b) => alphabetical(nameOf(a), nameOf(b)));
  const others = present.length - named.length;
  const groupRolls = games().flatMap((game) => Object.keys(game.commands).filter((type) => game.commands[type].group));
  return [
    duelList(),
    h(
      "div.scene",
      {},
      h("h2", {}, t("Autour de la table", "Around the table")),
      h(
        "p.inline",
        {},
        named.map(presence),
        others > 0 && h("small", {}, t(`+ ${others} en ligne`, `+ ${others} online`)),
      ),
    ),
    h(
      "div.inline",
      {},
      mayAdminister() &&
        button([icon("invite"), t("Inviter", "Invite")], openInvites, members.length > 1 ? "" : "primary"),
      mayEditSheets() && button([icon("plus"), t("Personnage", "Character")], openRecruiting),
      mayRule() && characters.length > 1 && groupRolls.map((type) => commandButton(type)),
      mayRule() && !shown().turns && button(t("Ordre du tour", "Turn order"), openTurnRoll),
      mayAct() && button(t("Chuchoter", "Whisper"), openWhisper),
      mayAct() && button(t("Toutes les actions", "All actions"), () => openPalette()),
    ),
    fewCards(characters, nameOf, (some) =>
      h(
        "div.cards",
        {},
        some.map((id) => cardView(id, open)),
      ),
    ),
    !characters.length &&
      h(
        "p.empty",
        {},
        t(
          "Les chaises sont encore vides. Les personnages apparaîtront ici.",
          "The chairs are still empty. Characters will appear here.",
        ),
      ),
    h(
      "p.muted.credit",
      {},
      games()
        .map((game) => say(game.credit))
        .join(" "),
    ),
  ];
}

const openWhisper = () =>
  openCommand({ type: "note", args: {} }, { title: t("Chuchoter", "Whisper"), least: "private" });
