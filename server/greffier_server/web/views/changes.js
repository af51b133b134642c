// Values that change, in words: in a history, and before a GM agrees to an undo.

import { h } from "../kit/dom.js";
import { dig, leaves } from "../kit/json.js";
import { t } from "../kit/language.js";
import { gameOf, labelOf } from "../model/catalogue.js";
import { duelTitle, findName } from "../model/table.js";
import { spell } from "../screen/scope.js";

/** @param {string[]} steps @param {any} before @param {any} after @param {Game} [game] */
export function changeLine(steps, before, after, game) {
  const label = steps.map((step) => findName(step) ?? labelOf(step, game)).join(" · ");
  return h(
    "p.change",
    {},
    label && `${label} `,
    before !== undefined && `${spell(before, game)} → `,
    h("b", {}, spell(after, game)),
  );
}

/** Values that the game has a word for; the rest is its bookkeeping. @param {Json} before @param {Json} patch @param {string} system */
function worded(before, patch, system) {
  const game = gameOf(system);
  const paths = leaves(patch).filter((steps) => steps.some((step) => step in game.words));
  return paths.map((steps) => ({ steps, game, old: dig(before, steps), fresh: dig(patch, steps) }));
}

/** What a patch would do to the table. @param {State} state @param {Json} patch */
export function consequences(state, patch) {
  /** @param {string[]} about @param {Json} before @param {Json} change @param {string} system */
  const lines = (about, before, change, system) =>
    worded(before, change, system).map(({ steps, game, old, fresh }) =>
      changeLine([...about, ...steps.filter((step) => !/^[0-9a-f]{12,}$/.test(step))], old, fresh, game),
    );
  /** @param {string} text */
  const line = (text) => h("p.change", {}, text);

  const characters = Object.entries(patch.characters ?? {}).flatMap(([id, change]) => {
    const known = state.characters[id];
    if (!known) return line(t(`${change.name} revient en jeu`, `${change.name} comes back into play`));
    if (!change) return line(t(`${known.name} quitte la partie`, `${known.name} leaves play`));
    return lines([id], known.sheet ?? {}, change.sheet ?? {}, known.system);
  });
  const duels = Object.entries(patch.duels ?? {}).flatMap(([id, change]) => {
    const title = duelTitle(state.duels[id] ?? change);
    if (!change) return line(t(`${title} : le duel est clos`, `${title}: the duel is closed`));
    if (!state.duels[id]) return line(t(`${title} : le duel reprend`, `${title}: the duel is open again`));
    return change.turn
      ? line(t(`${title} : la main passe à ${spell(change.turn)}`, `${title}: ${spell(change.turn)} is to move`))
      : [];
  });
  const shared = Object.entries(patch.systems ?? {}).flatMap(([key, change]) =>
    lines([], state.systems[key], change, key),
  );
  const staged = Object.entries(patch.scene?.systems ?? {}).flatMap(([key, change]) =>
    lines([], state.scene?.systems[key] ?? {}, change ?? {}, key),
  );
  const reopened = Object.values(patch.requests ?? {}).some((request) => request?.command);
  const requests = reopened ? [line(t("La demande de jet est rouverte", "The request is open again"))] : [];
  return [...characters, ...duels, ...shared, ...staged, ...requests];
}
