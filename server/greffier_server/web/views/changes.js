// Values that change, in words: in a history, and before a GM agrees to an undo.

import { h } from "../kit/dom.js";
import { dig, leaves, merge } from "../kit/json.js";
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
    label && h("span.muted", {}, `${label} `),
    before !== undefined && `${spell(before, game)} → `,
    h("b", {}, spell(after, game)),
  );
}

/** "trials.9f3c.total" reads better from the trial's own name. @param {Json} data @param {string[]} steps */
function fromNamed(data, steps) {
  const name = dig(data, [...steps.slice(0, -1), "name"]);
  return name ? [name, ...steps.slice(-1)] : steps;
}

/**
 * Only values that the game has a word for: the rest is its bookkeeping.
 * @param {string[]} about @param {Json} before @param {Json} patch @param {string} system
 */
function lines(about, before, patch, system) {
  const [game, known] = [gameOf(system), merge(patch, before)];
  return leaves(patch)
    .filter((steps) => steps.some((step) => step in game.words))
    .map((steps) => {
      const [old, fresh] = [dig(before, steps), dig(patch, steps)];
      const named = fresh === null && old?.name ? steps.slice(0, -1) : fromNamed(known, steps);
      return changeLine([...about, ...named], old?.name ?? old, fresh, game);
    });
}

/** What a patch would do to the table. @param {State} state @param {Json} patch */
export function consequences(state, patch) {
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
