// A fighter's record: their rank, their score and their duels.

import { openDialog } from "../kit/dialog.js";
import { h } from "../kit/dom.js";
import { t } from "../../src/kit/language";
import { morph } from "../kit/morph.js";
import { following } from "../model/following.js";
import { ask, table, watch } from "../model/table.js";
import { pagedDuels, scoreOf, shareButtons } from "../views/results.js";

/** @param {string} character @param {string} name */
export function openRecord(character, name) {
  const body = h("div.rows");
  const standings = following(() => ask("standings", { query: { character } }));
  const duels = pagedDuels({ character }, t("Aucun duel pour l’instant.", "No duel yet."));

  function draw() {
    const standing = standings(character, table.seq)?.standings[0];
    morph(
      body,
      standing && [
        h("p", {}, h("b", {}, t(`Rang ${standing.rank} : `, `Rank ${standing.rank}: `)), scoreOf(standing)),
        shareButtons({ character, before: duels.before() }, `f/${character}`),
      ],
      duels.draw(),
    );
  }

  draw();
  openDialog(t(`Palmarès : ${name}`, `Record: ${name}`), body).addEventListener("close", watch(draw));
}
