// "A forum": one box that stands for several options.

import { h } from "../kit/dom.js";
import { t } from "../../src/kit/language";

const OPTIONS = ["permalinks", "approved_sheets", "marked_conflicts"];

/** It ticks their own boxes, which can still be changed one by one. @param {Field} options */
export function forumChoice(options) {
  const boxes = OPTIONS.flatMap((name) => options.child?.(name)?.node.querySelector("input") ?? []);
  const box = h("input", { type: "checkbox", oninput: () => boxes.forEach((each) => (each.checked = box.checked)) });
  const follow = () => (box.checked = boxes.every((each) => each.checked));
  options.node.addEventListener("input", follow);
  follow();
  const explanation = t(
    "Pour jouer par messages, entre inconnus : jets, duels et classement ont leur page publique, le staff valide les fiches, et le journal signale les modifications en plein duel et le staff qui s’arbitre lui-même.",
    "For play by post among strangers: rolls, duels and standings get public pages, staff approve sheets, and the log marks edits in mid-duel and staff who rule on their own play.",
  );
  return h(
    "label.game",
    {},
    box,
    h("span", {}, h("b", {}, t("Un forum", "A forum")), " ", h("small", {}, explanation)),
  );
}
