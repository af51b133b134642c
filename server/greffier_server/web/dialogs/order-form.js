// The form that any command is sent from: its odds first, then its arguments, then secrecy and real dice.

import { openForm } from "../forms/form.js";
import { freeText } from "../forms/inputs.js";
import { choiceOf } from "../forms/pickers.js";
import { button, h } from "../kit/dom.js";
import { icon } from "../kit/icons.js";
import { t } from "../kit/language.js";
import { device } from "../kit/storage.js";
import { send } from "../link/outbox.js";
import { commandOf, gameOfCommand } from "../model/catalogue.js";
import { mayEnterDice } from "../model/table.js";
import { oddsPanel } from "./odds.js";

/** @typedef {"first" | "second" | "never"} Asking Where the GM's "ask the player" stands among the buttons. */
/** @typedef {{ title?: string, history?: () => void, problem?: import("../link/http.js").Problem }} Opening */

/** Unlike housekeeping, play can be secret and may take dice. @param {string} type */
export const isPlay = (type) => Boolean(gameOfCommand(type)) || ["answer", "roll", "note"].includes(type);

export const rollsRealDice = () => mayEnterDice() && Boolean(device.get("real-dice"));

/**
 * @param {() => Order} read
 * @param {Field} field
 * @param {Child[]} about
 * @param {Opening} opening
 * @param {(drawsDice: boolean) => Asking} [asking]
 */
export function openOrderForm(read, field, about, { title = "", history, problem }, asking = () => "never") {
  const manner = mannerFields();
  const odds = oddsPanel(read, arrange);
  const request = () => ({ type: "request", args: { command: read(), note: manner.note.read() } });
  const opened = openForm(title, {
    content: [
      about.length > 0 && h("p.muted", {}, about.join(" · ")),
      odds.node,
      field.node,
      isPlay(read().type) && manner.node,
    ],
    fields: { "": field, "command.args": field, dice: manner.dice, note: manner.note },
    buttons: [
      {
        label: t("Valider", "Confirm"),
        run: () => send({ ...read(), visibility: manner.visibility.read(), dice: faces(manner.dice.read()) }),
      },
      {
        label: t("Demander le jet", "Ask for the roll"),
        run: () => send({ ...request(), visibility: manner.visibility.read() }),
      },
    ],
    links:
      history && button([icon("history"), t("Historique de cette valeur", "History of this value")], history, "quiet"),
  });

  /** Only a preview tells whether a command draws dice. @param {boolean} drawsDice */
  function arrange(drawsDice) {
    const [[doIt, askIt], place] = [opened.controls, asking(drawsDice)];
    doIt.textContent = drawsDice ? t("Lancer", "Roll") : t("Valider", "Confirm");
    doIt.classList.toggle("primary", place !== "first");
    askIt.classList.toggle("primary", place === "first");
    askIt.hidden = manner.note.node.hidden = place === "never";
    // Enter presses whichever comes first.
    const hadFocus = document.activeElement === doIt;
    if (place === "first" && !doIt.previousSibling) {
      doIt.before(askIt);
      if (hadFocus) askIt.focus();
    }
    if (place !== "first" && doIt.previousSibling) doIt.after(askIt);
  }

  // Until the first preview comes, a stat that was tapped is taken for a roll.
  arrange(Boolean(history) || ["roll", "answer"].includes(read().type) || commandOf(read().type).group);
  field.node.addEventListener("input", odds.refresh);
  opened.dialog.addEventListener("close", odds.stop);
  if (problem) opened.blame(problem);
  return opened;
}

function mannerFields() {
  const visibility = choiceOf(t("Qui le voit", "Who sees it"), [
    { value: "public", label: t("Toute la table", "The whole table") },
    { value: "private", label: t("Privé : le joueur et le MJ", "Private: the player and the GM") },
    { value: "blind", label: t("À l’aveugle : le MJ seul", "Blind: the GM alone") },
  ]);
  const dice = freeText(t("Vrais dés, dans l’ordre", "Real dice, in order"), "", { examples: ["6 4 8"] });
  const note = freeText(t("Un mot pour le joueur", "A word for the player"));
  const summary = mayEnterDice() ? t("Secret et vrais dés", "Secrecy and real dice") : t("Secret", "Secrecy");
  const fields = h("div.fields", {}, visibility.node, mayEnterDice() && dice.node, note.node);
  return {
    node: h("details", { open: rollsRealDice() }, h("summary", {}, summary), fields),
    dice,
    note,
    visibility,
  };
}

/** "6 4 8", or percentile dice as they lie: "90 + 0". @param {string} [text] */
function faces(text) {
  const typed = text
    ?.replace(/\s*\+\s*/g, "+")
    .split(/[\s,;]+/)
    .filter(Boolean);
  return typed?.map((face) => (/^\d{1,4}$/.test(face) && face !== "00" ? Number(face) : face));
}
