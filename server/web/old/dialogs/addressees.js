// Who else sees a private command. A GM's goes to the players whose characters it is about, until the GM says otherwise.

import { narrowing } from "../forms/narrowing.js";
import { h } from "../kit/dom.js";
import { t } from "../../src/kit/language";
import { morph } from "../kit/morph.js";
import { byName, isStaff, isGm, nameOf, table } from "../model/table.js";

/** @param {() => Order} read @returns {Field & { show: (isShown: boolean) => void }} */
export function addresseesField(read) {
  const chips = h("div.inline.addressees");
  const label = t("Le voient aussi", "Also seen by");
  const search = narrowing(label, () => show(true));
  const node = h("fieldset.field.wide", {}, h("legend", {}, label), search.node, chips);
  /** @type {Map<string, boolean>} */
  const chosen = new Map();

  function offered() {
    const { members } = table.live;
    return byName(members).filter((id) => id !== table.me && !isStaff(members[id]) && !members[id].sponsor);
  }

  function ticked() {
    const args = JSON.stringify(read().args);
    const concerned = Object.entries(table.live.characters).filter(([id]) => isGm() && args.includes(id));
    return offered().filter((id) => chosen.get(id) ?? concerned.some(([, { owner }]) => owner === id));
  }

  /** @param {boolean} isShown */
  function show(isShown) {
    const [members, now] = isShown ? [offered(), ticked()] : [[], []];
    /** @param {string} id */
    const chip = (id) =>
      h(
        "label.chip",
        { "data-key": id },
        h("input", { type: "checkbox", checked: now.includes(id), oninput: () => chosen.set(id, !now.includes(id)) }),
        nameOf(id),
      );
    const options = members.map((value) => ({ value, label: nameOf(value) }));
    morph(
      chips,
      search.narrow(options, (id) => now.includes(id)).map(({ value }) => chip(value)),
    );
    node.hidden = !members.length;
  }

  return { node, read: ticked, show };
}
