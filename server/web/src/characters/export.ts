// A game's characters as a file, or the file to fill in with new ones.

import { saveFile } from "../kit/clipboard";
import type { Json } from "../kit/json";
import { t } from "../kit/language";
import { toast } from "../kit/notices";
import { complain } from "../model/refusals";
import { ask, live } from "../model/table";
import type { Game } from "../protocol/games";

export function exportRoster(game: Game, format: string, query: Json) {
  return ask("characters/export", { query: { system: game.key, format, ...query }, read: "blob" }).then((file) => {
    saveFile(file, `${game.key}-${t("personnages", "characters")}.${format}`);
    if (query.view === "players") tellLeftOut(game);
  }, complain);
}

function tellLeftOut(game: Game) {
  const secret = Object.values(live.characters.value).filter(({ hidden, offstage }) => hidden || offstage);
  const count = secret.filter(({ system }) => system === game.key).length;
  const one = t("1 personnage secret n’est pas dans le fichier.", "1 secret character was left out of the file.");
  const many = t(
    `${count} personnages secrets ne sont pas dans le fichier.`,
    `${count} secret characters were left out of the file.`,
  );
  if (count) toast(count === 1 ? one : many);
}

export const saveTemplate = (game: Game, format: string) =>
  ask("characters/template", { query: { system: game.key, format }, read: "blob" }).then(
    (file) => saveFile(file, `${game.key}.${format}`),
    complain,
  );
