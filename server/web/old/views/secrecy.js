// What players do not know of a character, in a few words.

import { h } from "../kit/dom.js";
import { t } from "../../src/kit/language";

/** @param {{ hidden?: boolean, offstage?: boolean, alias?: string }} character */
export function secrecyBadges({ hidden, offstage, alias }) {
  const labels = [
    offstage && t("en coulisses", "offstage"),
    hidden && t("fiche cachée", "hidden sheet"),
    hidden && alias && t(`alias « ${alias} »`, `known as “${alias}”`),
  ];
  return labels.map((label) => label && [h("span.badge", {}, label), " "]);
}
