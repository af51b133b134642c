// Defining and adjusting an extra gauge or counter.

import { schemaField } from "../forms/schema.js";
import { button, h } from "../kit/dom.js";
import { icon } from "../kit/icons.js";
import { fold, t } from "../../src/kit/language";
import { complain } from "../../src/kit/notices";
import { send } from "../../src/link/outbox";
import { commandOf } from "../../src/model/catalogue";
import { mayEditSheets, table, watch } from "../model/table.js";
import { openCommand } from "./command.js";
import { openHistory } from "./history.js";
import { openSending } from "./previewing.js";

/** @param {string} character @param {string} name */
export const openExtraHistory = (character, name) => openHistory(character, ["@extras", name, "value"], name);

/** @type {{ character: string, name: string, amount: number }[]} */
const taps = [];

function sendTaps() {
  const args = table.sending ? undefined : taps.shift();
  if (args) send({ type: "extra.change", args }).catch(complain);
}

watch(sendTaps);

/**
 * One step up or down. Taps that come while a command is on its way add up, and go together after it.
 * @param {string} character @param {string} name @param {number} by
 */
export function nudge(character, name, by) {
  const last = taps.at(-1);
  if (last?.character === character && last.name === name && last.amount * by > 0) last.amount += by;
  else taps.push({ character, name, amount: by });
  sendTaps();
}

/** @param {string} character @param {Extra} extra */
export function openAdjustment(character, extra) {
  const { name } = extra;
  const { node, dialog } = openCommand({ type: "extra.change", args: { character, name } }, { title: name });
  node.querySelector("input[aria-required]")?.setAttribute("placeholder", "+2, -1d6");
  /** @param {Child} label @param {() => unknown} open */
  const link = (label, open) => button(label, () => (dialog.close(), open()), "quiet");
  const removal = { type: "extra.remove", args: { character, name } };
  const links = [
    link([icon("history"), t("Historique", "History")], () => openExtraHistory(character, name)),
    mayEditSheets() && [
      link([icon("quill"), t("Redéfinir", "Redefine")], () => openExtra(character, extra)),
      link([icon("close"), t("Retirer", "Remove")], () => openRemoval(removal)),
    ],
  ];
  node.querySelector(".buttons")?.before(h("div.inline", {}, links));
}

/** @param {Order} order */
function openRemoval(order) {
  const { name } = order.args;
  const content = h("p", {}, t(`Retirer « ${name} » de la fiche ?`, `Take “${name}” off the sheet?`));
  openSending(name, () => order, { content, label: t("Retirer", "Remove") });
}

/** @param {string} character @param {Extra} [extra] One to redefine. */
export function openExtra(character, extra) {
  const fixed = { character, ...(extra && { name: extra.name }) };
  const field = schemaField(commandOf("extra.set").args, extra ?? {}, { fixed });

  /** A value that was not touched stays unsaid, since it may have moved in the meantime. */
  function order() {
    const { value, ...args } = { ...fixed, ...field.read() };
    return { type: "extra.set", args: value === extra?.value ? args : { ...args, value } };
  }

  const taken = h(
    "p.notice",
    { hidden: true },
    t(
      "Ce nom est déjà sur la fiche : sa définition sera remplacée.",
      "This name is already on the sheet: it will be redefined.",
    ),
  );
  const advice = t(
    "Avec un maximum, c’est une jauge ; sans, un compteur. Les dés lisent sa valeur par son nom, comme dans 1d20+@stress.",
    "With a maximum it is a gauge, and without one a counter. Dice read its value by its name, as in 1d20+@stress.",
  );
  const { node } = openSending(extra?.name ?? t("Jauge ou compteur", "Gauge or counter"), order, {
    content: [field.node, taken, h("p.muted", {}, advice)],
    fields: { "": field },
    label: t("Enregistrer", "Save"),
  });
  node.addEventListener("input", () => {
    const typed = fold(field.read().name ?? "");
    taken.hidden = !table.live.characters[character]?.extras?.some(({ name }) => fold(name) === typed);
  });
}
