// A roll outside the rules: tap dice into the notation, or type it.

import { die } from "../kit/dice.js";
import { button, h } from "../kit/dom.js";
import { icon } from "../kit/icons.js";
import { t } from "../../src/kit/language";
import { cast, controls, isGm, owns } from "../model/table.js";
import { cheatSheet } from "./cheat-sheet.js";
import { openCommand } from "./command.js";
import { openSavedRoll } from "./saved-rolls.js";

const USUAL_SIDES = /** @type {const} */ ([4, 6, 8, 10, 12, 20, 100, "F"]);

/** "2d6" and another d6 make "3d6"; and a d8, "2d6+1d8". @param {string} notation @param {number | "F"} sides */
function withDie(notation, sides) {
  const sameDice = new RegExp(`(\\d+)d${sides}$`, "i");
  if (sameDice.test(notation)) return notation.replace(sameDice, (_, count) => `${Number(count) + 1}d${sides}`);
  return notation ? `${notation}+1d${sides}` : `1d${sides}`;
}

/** A plus would be taken for a button that adds something. */
function fateDie() {
  const figure = die(3, 2, { marks: ["fate"] });
  figure.querySelector("text")?.replaceChildren("F");
  return figure;
}

export function openFreeRoll() {
  const start = { character: isGm() ? undefined : cast().find(owns) };
  const { node, dialog, read, controls: buttons } = openCommand({ type: "roll", args: {} }, { asks: { start } });
  const notation = /** @type {HTMLInputElement} */ (node.querySelector("input[aria-required]"));
  notation.placeholder = "2d6+3, 4d6dl1, 3d6!, d100<=45";

  /** @param {number | "F"} sides */
  function add(sides) {
    notation.value = withDie(notation.value.trim(), sides);
    notation.dispatchEvent(new Event("input", { bubbles: true }));
  }

  /** @param {number | "F"} sides */
  function inTray(sides) {
    const label =
      sides === "F" ? t("Ajouter un dé Fate", "Add a Fate die") : t(`Ajouter un d${sides}`, `Add a d${sides}`);
    const figure = sides === "F" ? fateDie() : die(sides, sides);
    return h("button.step", { type: "button", "aria-label": label, onclick: () => add(sides) }, figure);
  }

  function save() {
    const { character, label, notation } = read().args;
    dialog.close();
    openSavedRoll({ character }, { name: label, notation });
  }

  node.prepend(h("div.tray", {}, USUAL_SIDES.map(inTray)));
  const saving = button([icon("sheet"), t("Enregistrer sur la fiche", "Save to the sheet")], save, "quiet");
  node.querySelector(".buttons")?.before(...(cast().some(controls) ? [saving] : []), cheatSheet());
  // On a phone the keyboard would cover the dice.
  if (matchMedia("(pointer: coarse)").matches) buttons[0].focus();
}
