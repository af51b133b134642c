import { island } from "../bridge.js";
import { h } from "../kit/dom.js";
import { t } from "../../src/kit/language";
import { CopyButtons, Permalink } from "../../src/log/sharing";
import { isGm, myself } from "../model/table.js";
export { copyExtract, timeZone } from "../../src/log/sharing";
export const copyButtons = (title, extract) => island(CopyButtons, { title, extract });
export const permalink = (path) => island(Permalink, { path });
/** What anyone takes away for the group is the players' version, unless this box is ticked. */
export function secretsBox() {
  const label = isGm()
    ? t("Avec les secrets du MJ", "With the GM’s secrets")
    : t("Avec mes entrées privées", "With my private entries");
  return myself()?.role !== "spectator" && h("label.flag.secrets", {}, h("input", { type: "checkbox" }), label);
}

/** @param {Element | null} [holder] Of a `secretsBox`. */
export const versionIn = (holder) => ({ view: holder?.querySelector(".secrets :checked") ? "mine" : "players" });

/** The same, for a button that stands in one group with its box. @param {Event} event */
export const versionBeside = ({ target }) => versionIn(/** @type {Element} */ (target).closest(".group"));

