// The form that any command is sent from: its odds first, then its arguments, then secrecy and real dice.

import { openForm } from "../forms/form.js";
import { freeText } from "../forms/inputs.js";
import { choiceOf } from "../forms/pickers.js";
import { realDiceField, rollsRealDice } from "../forms/real-dice.js";
import { button, h } from "../kit/dom.js";
import { icon } from "../kit/icons.js";
import { t } from "../../src/kit/language";
import { morph } from "../kit/morph.js";
import { send } from "../../src/link/outbox";
import { commandOf, gameOfCommand } from "../../src/model/catalogue";
import { mayEnterDice } from "../model/table.js";
import { addresseesField } from "./addressees.js";
import { odds } from "./odds.js";
import { audience, notices, previewing } from "./previewing.js";

/** @typedef {"first" | "second" | "never"} Asking Where the GM's "ask the player" stands among the buttons. */
/** @import { Problem } from "../../src/link/http" */
/** @typedef {{ title?: string, history?: () => void, problem?: Problem, least?: string, asks?: Partial<Asks> }} Opening */
/** @typedef {{ open: string[], needs: string[], options: MoveChoice["options"], start: Json, label?: string }} Asks What a move leaves to fill in. */

const CORE_PLAY = ["answer", "roll", "note", "extra.change", "turns.roll"];

/** Unlike housekeeping, play can be secret and may take dice. @param {string} type */
export const isPlay = (type) => Boolean(gameOfCommand(type)) || CORE_PLAY.includes(type);

/**
 * @param {() => Order} read
 * @param {Field} field
 * @param {Child[]} about
 * @param {Opening} opening
 * @param {(drawsDice: boolean) => Asking} [asking]
 */
export function openOrderForm(read, field, about, { title = "", history, problem, least }, asking = () => "never") {
  const manner = mannerFields(read, least);
  const [forecast, ahead] = ["forecast", "ahead"].map((look) => h(`div.${look}`, { "aria-live": "polite" }));
  const { refresh, stop } = previewing(
    () => ({ ...read(), ...manner.envelope() }),
    (preview, refusal) => {
      if (preview) arrange(!preview.patch);
      // A form that is merely unfinished is not worth a warning.
      morph(
        forecast,
        preview?.odds && odds(preview.odds),
        refusal?.status === 409 && h("p.notice", {}, refusal.message),
      );
      morph(ahead, notices(preview), audience(read(), preview));
    },
  );
  const request = () => ({ type: "request", args: { command: read(), note: manner.note.read() } });
  const opened = openForm(title, {
    content: [
      about.length > 0 && h("p.muted", {}, about.join(" · ")),
      forecast,
      field.node,
      isPlay(read().type) && manner.node,
    ],
    fields: { "": field, "command.args": field, dice: manner.dice, note: manner.note, to: manner.to },
    summary: ahead,
    buttons: [
      {
        label: t("Valider", "Confirm"),
        run: () => send({ ...read(), ...manner.envelope(), dice: manner.dice.read() }),
      },
      {
        label: t("Demander le jet", "Ask for the roll"),
        run: () => send({ ...request(), ...manner.envelope() }),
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
  manner.refresh();
  opened.node.addEventListener("input", () => (manner.refresh(), refresh()));
  opened.dialog.addEventListener("close", stop);
  if (problem) opened.blame(problem);
  return { ...opened, read };
}

/** @param {() => Order} read @param {string} [least] How secret it is already, like the request that it answers. */
function mannerFields(read, least = "public") {
  const choices = [
    { value: "public", label: t("Toute la table", "The whole table") },
    { value: "private", label: t("Privé : le joueur et le MJ", "Private: the player and the GM") },
    { value: "blind", label: t("À l’aveugle : le MJ seul", "Blind: the GM alone") },
  ];
  const visibility = choiceOf(
    t("Qui le voit", "Who sees it"),
    choices.slice(choices.findIndex(({ value }) => value === least)),
  );
  const to = addresseesField(read);
  const dice = realDiceField();
  const note = freeText(t("Un mot pour le joueur", "A word for the player"));
  const isNote = read().type === "note";
  const takesDice = mayEnterDice() && !isNote;
  const summary = takesDice ? t("Secret et vrais dés", "Secrecy and real dice") : t("Secret", "Secrecy");
  const fields = h("div.fields", {}, visibility.node, to.node, takesDice && dice.node, note.node);
  // An answer keeps the audience of its request.
  const isAddressed = () => visibility.read() === "private" && !(read().type === "answer" && least === "private");
  return {
    node: h("details", { open: rollsRealDice() || isNote }, h("summary", {}, summary), fields),
    dice,
    note,
    to,
    envelope: () => ({ visibility: visibility.read(), to: isAddressed() ? to.read() : undefined }),
    refresh: () => to.show(isAddressed()),
  };
}
