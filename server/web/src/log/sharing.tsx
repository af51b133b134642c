// Copying a roll, a turn or a duel for a forum or a chat. The server writes the text, so tags cannot be forged.

import { type Signal, useSignal } from "@preact/signals";
import { copy } from "../kit/clipboard";
import { Button } from "../kit/controls";
import type { Json } from "../kit/json";
import { t } from "../kit/language";
import { device } from "../kit/storage";
import { campaignId, tableUrl } from "../link/http";
import { complain } from "../model/refusals";
import { ask, isStaff, live, myself } from "../model/table";

export type View = "mine" | "players";

const FORMATS: Record<string, { label: string; query: Json }> = {
  bbcode: { label: "BBCode", query: { format: "bbcode" } },
  markdown: { label: "Markdown", query: { format: "markdown" } },
  short: { label: t("Forme courte (Discord)", "Short form (Discord)"), query: { format: "markdown", short: true } },
};

export const timeZone = Intl.DateTimeFormat().resolvedOptions().timeZone;

export const onlyEntry = (seq: number) => ({ after: seq - 1, before: seq + 1 });

/** In the campaign's language, which is that of the forum. It is called within the tap, before the text has come. */
function copyFrom(path: string, query: Json, done: string) {
  const lang = live.campaign.value.options.language;
  return copy(ask(path, { query: { ...query, tz: timeZone, lang }, read: "text" }), done).catch(complain);
}

/** `extract` holds the filters of `log`. The format is remembered for the next one-tap copy. */
export function copyExtract(extract: Json, format: string = device.get("format") ?? "bbcode", view: View = "players") {
  device.set("format", format);
  const { label, query } = FORMATS[format];
  const done =
    isStaff() && view === "players"
      ? t(`Copié : ${label}, version des joueurs`, `Copied: ${label}, the players’ version`)
      : t(`Copié : ${label}`, `Copied: ${label}`);
  return copyFrom("log", { ...extract, ...query, view }, done);
}

/** Always the players' version. */
export const copyResults = (query: Json) => copyFrom("results", query, t("Copié : BBCode", "Copied: BBCode"));

/** What anyone takes away for the group is the players' version, unless this box is ticked. */
export const SecretsBox = ({ view }: { view: Signal<View> }) =>
  myself()?.role === "spectator" ? null : (
    <label class="flag secrets">
      <input
        type="checkbox"
        checked={view.value === "mine"}
        onInput={(event) => (view.value = event.currentTarget.checked ? "mine" : "players")}
      />
      {isStaff()
        ? t("Avec les secrets du MJ", "With the GM’s secrets")
        : t("Avec mes entrées privées", "With my private entries")}
    </label>
  );

export function CopyButtons({ title, extract }: { title: string; extract: Json }) {
  const view = useSignal<View>("players");
  return (
    <div class="group" role="group" aria-label={title}>
      <h3>{title}</h3>
      <div class="inline">
        {Object.entries(FORMATS).map(([format, { label }]) => (
          <Button onClick={() => copyExtract(extract, format, view.value)}>{label}</Button>
        ))}
        <SecretsBox view={view} />
      </div>
    </div>
  );
}

/** `path` is under the table's address. */
export const Permalink = ({ path }: { path: string }) =>
  live.campaign.value.options.permalinks ? (
    <a class="button" href={`${tableUrl(campaignId)}/${path}`} target="_blank">
      {t("Permalien", "Permalink")}
    </a>
  ) : null;
