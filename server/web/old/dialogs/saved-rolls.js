// Saving a roll on a sheet, changing one and removing one.

import { schemaField } from "../forms/schema.js";
import { button, h } from "../kit/dom.js";
import { iconButton } from "../kit/icons.js";
import { say, t } from "../../src/kit/language";
import { complain } from "../../src/kit/notices";
import { send } from "../../src/link/outbox";
import { commandOf, labelOf } from "../../src/model/catalogue";
import { table } from "../model/table.js";
import { cheatSheet } from "./cheat-sheet.js";
import { openLive } from "./live.js";
import { openSending } from "./previewing.js";

/** @param {{ character?: string, saved_roll?: string }} fixed @param {{ name?: string, notation?: string }} [start] */
export function openSavedRoll(fixed, start = {}) {
  const { caption, args } = commandOf("roll.save");
  const field = schemaField(args, start, { fixed, only: (name) => name !== "saved_roll" });
  openSending(say(caption), () => ({ type: "roll.save", args: { ...fixed, ...field.read() } }), {
    content: [field.node, cheatSheet()],
    fields: { "": field },
    label: t("Enregistrer", "Save"),
  });
}

/** @param {string} character */
export function openSavedRolls(character) {
  /** @param {SavedRoll} saved */
  function row({ id, name, notation }) {
    const about = { character, saved_roll: id };
    const forget = () => send({ type: "roll.forget", args: about }).catch(complain);
    return h(
      "li",
      { "data-key": id },
      h("span", {}, name, " ", h("small", {}, notation)),
      iconButton("quill", t(`Modifier : ${name}`, `Edit: ${name}`), () => openSavedRoll(about, { name, notation })),
      iconButton("close", t(`Retirer : ${name}`, `Remove: ${name}`), forget),
    );
  }

  openLive(labelOf("saved_rolls"), () => {
    const rolls = table.live.characters[character]?.saved_rolls;
    const add = button(say(commandOf("roll.save").caption), () => openSavedRoll({ character }));
    return rolls && [h("ul.list.arranged", {}, rolls.map(row)), h("div.inline", {}, add)];
  });
}
