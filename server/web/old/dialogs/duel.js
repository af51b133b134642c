// One duel, open or ended: its fighters, the moves that are due, and its turns to copy for a forum.

import { copy } from "../../src/kit/clipboard";
import { openDialog } from "../kit/dialog.js";
import { button, h } from "../kit/dom.js";
import { iconButton } from "../kit/icons.js";
import { t } from "../../src/kit/language";
import { morph } from "../kit/morph.js";
import { complain } from "../../src/kit/notices";
import { campaignId, tableUrl } from "../../src/link/http";
import { gameOf } from "../../src/model/catalogue";
import { following, versionOfDuel } from "../model/following.js";
import { openMoves } from "../model/moves.js";
import { ask, duelTitle, isGm, owns, shown, table, watch } from "../model/table.js";
import { drawParts } from "../screen/parts.js";
import { scopeOf } from "../screen/scope.js";
import { fighters } from "../views/fighters.js";
import { moveView } from "../views/move.js";
import { waitOf } from "../views/wait.js";
import { copyButtons, copyExtract, permalink } from "./sharing.js";

/** @typedef {{ duel: Duel, turns: { after: number, before: number }[], entries: Entry[], more: boolean }} Chronicle */

const ENTRIES_SHOWN = 200;

/** @param {string} id @returns {Promise<Chronicle>} */
async function fetchChronicle(id) {
  const path = `duels/${encodeURIComponent(id)}`;
  const query = { duel: id, before: table.seq + 1, limit: ENTRIES_SHOWN };
  const [duel, { turns, hidden }, { entries, more }, { duels }] = await Promise.all([
    ask(path),
    ask(`${path}/turns`),
    ask("entries", { query }),
    ask("duels", { query: { duel: id } }),
  ]);
  const text = t("Une entrée cachée", "A hidden entry");
  const unread = hidden
    .filter((/** @type {number} */ seq) => !more || seq > entries[0].seq)
    .map((/** @type {number} */ seq) => ({ seq, text, status: "muted" }));
  const told = [...entries, ...unread].sort((one, other) => one.seq - other.seq);
  return { duel: { ...duel, names: duels[0]?.names }, turns, entries: told, more };
}

/**
 * It is read again only for an entry that concerns it: a busy table would otherwise use up the reader's searches.
 * @param {string} id
 */
export function openDuel(id) {
  const first = JSON.stringify(versionOfDuel(id));
  return fetchChronicle(id).then((chronicle) => {
    const [body, follow] = [h("div.rows"), following(fetchChronicle)];
    function draw() {
      const version = versionOfDuel(id);
      if (JSON.stringify(version) !== first) chronicle = follow(id, version) ?? chronicle;
      morph(body, content(id, chronicle));
    }
    draw();
    openDialog(duelTitle(chronicle.duel), body).addEventListener("close", watch(draw));
  }, complain);
}

/** @param {string} id @param {Chronicle} chronicle */
function content(id, { duel: fetched, turns, entries, more }) {
  const open = shown().duels[id];
  const duel = open && !open.brief ? open : fetched;
  const game = gameOf(duel.system);
  const mine = isGm() ? undefined : duel.characters.find(owns);
  const moves = openMoves().filter((move) => move.duel === id);
  const lastTurn = turns.at(-1);
  const link = () => copy(tableUrl(campaignId, { duel: id }));
  return [
    fighters(id, duel),
    moves.every(({ optional }) => optional) && waitOf(id),
    moves.map(moveView),
    h(
      "div.inline",
      {},
      open && (mine || isGm()) && drawParts(game.screen.duel, scopeOf(game, mine, { duel, duel_id: id })),
      button(t("Copier le lien du duel", "Copy the duel’s link"), link),
      permalink(`d/${id}`),
    ),
    lastTurn && copyButtons(t("Copier le dernier tour", "Copy the last turn"), { duel: id, ...lastTurn }),
    copyButtons(t("Copier tout le duel", "Copy the whole duel"), { duel: id }),
    h("ol.history", {}, turns.map((turn, index) => turnItem(id, turn, index + 1, entries)).reverse()),
    more &&
      h(
        "p.muted",
        {},
        t(
          "Les tours plus anciens sont dans la copie de tout le duel.",
          "Earlier turns are in the copy of the whole duel.",
        ),
      ),
  ];
}

/** @param {string} duel @param {Chronicle["turns"][number]} turn @param {number} number @param {Entry[]} entries */
function turnItem(duel, turn, number, entries) {
  const told = entries.filter(({ seq }) => turn.after < seq && seq < turn.before);
  const copier = iconButton("copy", t(`Copier le tour ${number}`, `Copy turn ${number}`), () =>
    copyExtract({ duel, ...turn }),
  );
  return (
    told.length > 0 &&
    h(
      "li.row",
      {},
      h(
        "div",
        {},
        told.map((entry) => h(`div.${entry.status}`, {}, h("p.story", {}, entry.text))),
      ),
      copier,
    )
  );
}
