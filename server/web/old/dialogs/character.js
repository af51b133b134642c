// Editing a sheet, who plays a character, or a game's shared state.

import { freeText } from "../forms/inputs.js";
import { schemaField } from "../forms/schema.js";
import { sheetField } from "../forms/sheet.js";
import { h } from "../kit/dom.js";
import { diff, dig, equal, leaves, merge, touched } from "../../src/kit/json";
import { say, t } from "../../src/kit/language";
import { Problem } from "../../src/link/http";
import { send } from "../../src/link/outbox";
import { commandOf, gameOf, labelOf } from "../../src/model/catalogue";
import { isGm, table } from "../model/table.js";
import { spell } from "../screen/scope.js";
import { openSending } from "./previewing.js";

/** Sends only what was changed, and only if nobody else has changed it since. @param {string} character */
export function openEditor(character) {
  const current = () => table.live.characters[character]?.sheet ?? {};
  const { name, system } = table.live.characters[character];
  const game = gameOf(system);
  const [sheet, reason] = [sheetField(game.sheet, current(), { game }), freeText(labelOf("reason"))];
  const initial = sheet.read();
  let seen = current();
  sheet.follow?.(seen);

  async function save() {
    const patch = diff(initial, sheet.read());
    if (!Object.keys(patch).length) return;
    try {
      await send({
        type: "character.edit",
        args: { character, patch, expected: touched(seen, patch), reason: reason.read() },
      });
    } catch (error) {
      if (error instanceof Problem && error.code === "edit_conflict") error.message += ` ${catchUp(patch)}`;
      throw error;
    }
  }

  /** Once told the new values, the user may save over them. @param {Json} patch */
  function catchUp(patch) {
    const moved = leaves(patch).filter((steps) => !equal(dig(seen, steps), dig(current(), steps)));
    seen = current();
    const values = moved
      .map((steps) => `${labelOf(steps[steps.length - 1], game)} = ${spell(dig(seen, steps), game)}`)
      .join(", ");
    return t(`${values}. Enregistrez de nouveau pour garder la vôtre.`, `${values}. Save again to keep yours.`);
  }

  const order = () => ({ type: "character.edit", args: { character, patch: diff(initial, sheet.read()) } });
  openSending(name, order, {
    content: [sheet.node, reason.node],
    fields: { patch: sheet, reason },
    label: t("Enregistrer", "Save"),
    run: save,
    follow: ({ patch }) => sheet.follow?.(merge(current(), patch?.characters?.[character]?.sheet ?? {})),
  });
}

/** @param {string} character */
export function openSeating(character) {
  const { caption, args, gm_args } = commandOf("character.update");
  const before = table.live.characters[character];
  const field = schemaField(args, before, { fixed: { character }, only: (name) => isGm() || !gm_args.includes(name) });
  const initial = field.read();
  const order = () => ({ type: "character.update", args: { character, ...diff(initial, field.read()) } });
  openSending(isGm() ? say(caption) : t("Renommer", "Rename"), order, {
    content: field.node,
    fields: { "": field },
    label: t("Enregistrer", "Save"),
    run: async () => equal(initial, field.read()) || send(order()),
  });
}

/** Its plain values; the rest changes through the game's own commands. @param {Game} game */
export function openSharedEditor(game) {
  const only = (/** @type {string} */ name) => !["array", "object"].includes(game.shared.properties[name].type);
  const [shared, reason] = [
    schemaField(game.shared, table.live.systems[game.key], { game, only }),
    freeText(labelOf("reason")),
  ];
  const initial = shared.read();
  const order = () => ({
    type: "shared.edit",
    args: { system: game.key, patch: diff(initial, shared.read()), reason: reason.read() },
  });
  openSending(say(commandOf("shared.edit").caption), order, {
    content: [h("p.muted", {}, say(game.title)), shared.node, reason.node],
    fields: { patch: shared, reason },
    label: t("Enregistrer", "Save"),
  });
}
