// Copying a roll, a turn or a duel for a forum or a chat. The server writes the text, so tags cannot be forged.

import { copy } from "../../src/kit/clipboard";
import { button, h } from "../kit/dom.js";
import { t } from "../../src/kit/language";
import { complain } from "../../src/kit/notices";
import { device } from "../../src/kit/storage";
import { campaignId, tableUrl } from "../../src/link/http";
import { ask, isGm, myself, table } from "../model/table.js";

/** @type {Record<string, { label: string, query: Json }>} */
const FORMATS = {
  bbcode: { label: "BBCode", query: { format: "bbcode" } },
  markdown: { label: "Markdown", query: { format: "markdown" } },
  short: { label: t("Forme courte (Discord)", "Short form (Discord)"), query: { format: "markdown", short: true } },
};

export const timeZone = Intl.DateTimeFormat().resolvedOptions().timeZone;

/** @param {number} seq */
export const onlyEntry = (seq) => ({ after: seq - 1, before: seq + 1 });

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

/**
 * In the campaign's language, which is that of the forum. The format is remembered for the next one-tap copy.
 * @param {Json} extract The filters of `log`.
 * @param {string} [format]
 */
export function copyExtract(extract, format = device.get("format") ?? "bbcode", version = versionIn()) {
  device.set("format", format);
  const { label, query } = FORMATS[format];
  const copied =
    isGm() && version.view === "players"
      ? t(`Copié : ${label}, version des joueurs`, `Copied: ${label}, the players’ version`)
      : t(`Copié : ${label}`, `Copied: ${label}`);
  return ask("log", {
    query: { ...extract, ...query, ...version, tz: timeZone, lang: table.live.campaign.options.language },
    read: "text",
  })
    .then((text) => copy(text, copied))
    .catch(complain);
}

/** Always the players' version. @param {Json} query For `results`. */
export function copyResults(query) {
  const lang = table.live.campaign.options.language;
  return ask("results", { query: { ...query, tz: timeZone, lang }, read: "text" })
    .then((text) => copy(text, t("Copié : BBCode", "Copied: BBCode")))
    .catch(complain);
}

/** @param {string} title @param {Json} extract */
export function copyButtons(title, extract) {
  const buttons = Object.entries(FORMATS).map(([format, { label }]) =>
    button(label, (event) => copyExtract(extract, format, versionBeside(event))),
  );
  return h(
    "div.group",
    { role: "group", "aria-label": title },
    h("h3", {}, title),
    h("div.inline", {}, buttons, secretsBox()),
  );
}

/** @param {string} path Under the table's address. */
export function permalink(path) {
  const href = `${tableUrl(campaignId)}/${path}`;
  return (
    table.live.campaign.options.permalinks && h("a.button", { href, target: "_blank" }, t("Permalien", "Permalink"))
  );
}
