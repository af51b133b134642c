// The campaign's file, and each game's characters in and out of spreadsheets.

import { useSignal } from "@preact/signals";
import { exportRoster, openImport } from "../characters/open";
import { saveFile } from "../kit/clipboard";
import { Button, Panel } from "../kit/controls";
import { say, t } from "../kit/language";
import { SecretsBox } from "../log/sharing";
import { complain } from "../model/refusals";
import { ask, games, isGm, isReplaying, isStaff, live, mayEditSheets } from "../model/table";
import type { Game } from "../protocol/games";
import { Setting, Settings } from "./Settings";

const FORMATS = ["xlsx", "csv", "json"];

const exportCampaign = () =>
  ask("export", { query: { view: "mine" }, read: "blob" }).then(
    (file) => saveFile(file, `${live.campaign.value.name}.jsonl`),
    complain,
  );

export const Files = () => (
  <Panel title={t("Fichiers", "Files")}>
    {!isReplaying() && (
      <Settings>
        {isGm() ? (
          <Setting
            label={t("Exporter la campagne", "Export the campaign")}
            hint={t(
              "Ce fichier contient tout, secrets compris. C’est votre sauvegarde.",
              "This file holds everything, secrets included. It is your backup.",
            )}
            onClick={exportCampaign}
          />
        ) : (
          <Setting
            label={t("Exporter mon fichier", "Export my file")}
            hint={t(
              "Tout ce qu’un joueur peut voir à votre place. « greffier verify » en contrôle les dés, sans le MJ.",
              "All that a player may see from your seat. “greffier verify” checks its dice, without the GM.",
            )}
            onClick={exportCampaign}
          />
        )}
      </Settings>
    )}
    {games().map((game) => (
      <Roster key={game.key} game={game} />
    ))}
  </Panel>
);

function Roster({ game }: { game: Game }) {
  const view = useSignal<"mine" | "players">("players");
  return (
    <div class="group roster-files">
      <h3>{t(`Personnages : ${say(game.title)}`, `Characters: ${say(game.title)}`)}</h3>
      {mayEditSheets() && <Button onClick={() => openImport(game)}>{t("Importer un fichier", "Import a file")}</Button>}
      <small aria-hidden="true">{t("Exporter en", "Export as")}</small>
      <div class="inline">
        {FORMATS.map((format) => (
          <Button
            key={format}
            aria-label={t(`Exporter en ${format}`, `Export as ${format}`)}
            onClick={() => exportRoster(game, format, { view: view.value })}
          >
            {format}
          </Button>
        ))}
      </div>
      {isStaff() && <SecretsBox view={view} />}
    </div>
  );
}
