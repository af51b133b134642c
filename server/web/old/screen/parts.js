// Drawing the parts that a game lays out.

import { openHistory } from "../dialogs/history.js";
import { die } from "../kit/dice.js";
import { button, h } from "../kit/dom.js";
import { signed, t } from "../../src/kit/language";
import { labelOf, word } from "../../src/model/catalogue";
import { bind } from "./actions.js";
import { caption, each, fullPath, isShown, read, spell } from "./scope.js";

const MOST_PIPS = 12;

/** @param {Part[]} parts @param {Scope} scope @returns {HTMLElement[]} */
export const drawParts = (parts, scope) => parts.flatMap((part) => (isShown(part, scope) ? draw(part, scope) : []));

/** @param {Part} part @param {Scope} scope @returns {HTMLElement | HTMLElement[]} */
function draw(part, scope) {
  switch (part.kind) {
    case "each":
      return each(part.name, part.path, scope).flatMap((inner) => drawParts([part.part].flat(), inner));
    case "group":
      return group(part, scope);
    case "stat":
      return stat(part, scope);
    case "gauge":
      return gauge(part, scope);
    case "line": {
      const text = caption(part.caption, scope);
      return text ? h("p.line", {}, text) : [];
    }
    case "action": {
      const action = bind(part, scope);
      return action ? button(action.label, () => action.run(), part.at_once ? "primary" : "") : [];
    }
  }
}

/** @param {Group} part @param {Scope} scope */
function group(part, scope) {
  const [title, children] = [caption(part.caption, scope), drawParts(part.parts, scope)];
  if (!children.length) return [];
  const body =
    part.layout === "grid"
      ? h("div.tiles.grid", {}, children)
      : h(`div.${part.layout}`, { "data-count": children.length }, children);
  return h("div.group", {}, title && h("h3", {}, title), body);
}

/** @param {Stat} part @param {Scope} scope */
function stat(part, scope) {
  const [found, detail] = [read(part.path, scope), caption(part.detail, scope)];
  if (found === undefined) return [];
  const value = part.less ? found - (read(part.less, scope) ?? 0) : found;
  const full = part.out_of && read(part.out_of, scope);
  return tappable(`stat.${part.large ? "large" : ""}`, part, scope, (name) => [
    h("span.name", {}, name, detail && h("small", {}, " ", detail)),
    " ",
    h(
      "span.value",
      {},
      styled(value, part.style, scope),
      value < full && h("small", {}, t(`\u00a0sur\u00a0${full}`, `\u00a0of\u00a0${full}`)),
      part.unit && h("small", {}, `\u00a0${word(part.unit, scope.game)}`),
    ),
  ]);
}

/** @param {any} value @param {string | undefined} style @param {Scope} scope @returns {Child} */
function styled(value, style, scope) {
  if (style === "signed") return value ? signed(value) : "0";

  if (style === "pips")
    return [
      h(
        "span.pips",
        {},
        times(Math.min(value, MOST_PIPS), () => h("i")),
      ),
      value,
    ];
  return spell(value, style === "word" ? scope.game : undefined);
}

/** @param {Gauge} part @param {Scope} scope */
function gauge(part, scope) {
  const value = read(part.path, scope);
  const maximum = typeof part.maximum === "number" ? part.maximum : read(part.maximum, scope);
  if (value === undefined || maximum === undefined) return [];
  const bar = tappable(`gauge.${part.style}`, part, scope, (name) => [
    h("span.name", {}, name),
    " ",
    h("span.value", {}, spell(value), h("small", {}, ` / ${maximum}`)),
    h("span.figure", { "aria-hidden": true }, figure(part.style, value, maximum)),
  ]);
  const name = nameOf(part, scope);
  /** @param {Action | undefined} step @param {string} sign @param {string} label */
  function stepper(step, sign, label) {
    const action = step && bind(step, scope);
    return action && h("button.step", { type: "button", "aria-label": label, onclick: action.queue }, sign);
  }
  const down = stepper(part.down, "−", t(`Baisser : ${name}`, `Lower: ${name}`));
  const up = stepper(part.up, "+", t(`Augmenter : ${name}`, `Raise: ${name}`));
  return down || up ? h("div.nudged", {}, down, bar, up) : bar;
}

/** @param {Stat | Gauge} part @param {Scope} scope */
const nameOf = (part, scope) =>
  caption(part.caption, scope) || labelOf(fullPath(part.path, scope).at(-1) ?? "", scope.game);

/** @param {string} style @param {number} value @param {number} maximum */
function figure(style, value, maximum) {
  if (style === "dice") return times(maximum, (index) => (index < value ? die(6, 5) : h("i.socket")));
  if (style === "track") {
    return times(maximum + 1, (cell) => h(`i.${cell === value ? "here" : cell < value ? "passed" : ""}`, {}, cell));
  }
  return h("span.bar", { "--share": maximum > 0 ? Math.min(Math.max(value / maximum, 0), 1) : 0 });
}

/** @param {number} count @param {(index: number) => Child} make */
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

/**
 * A tap runs the part's action if the viewer may, and else opens the value's history if it is on a sheet.
 * @param {string} look @param {Stat | Gauge} part @param {Scope} scope @param {(name: string) => Child} content
 */
function tappable(look, part, scope, content) {
  const [root, ...steps] = fullPath(part.path, scope);
  const name = nameOf(part, scope);
  const history = root === "sheet" ? () => openHistory(scope.values.character, steps, name) : undefined;
  const action = part.action && isShown(part.action, scope) && bind(part.action, scope, name);
  if (action) return h(`button.${look}.live`, { type: "button", onclick: () => action.run(history) }, content(name));
  return history
    ? h(`button.${look}`, { type: "button", onclick: history }, content(name))
    : h(`div.${look}`, {}, content(name));
}

/** For a game that lays nothing out: each field in order. @param {string} root @param {Scope} scope */
export function drawPlainly(root, scope) {
  const names = Object.keys(scope.values[root] ?? {}).filter((name) => name !== "notes");
  /** @type {Part[]} */
  const parts = names.map((name) => ({ kind: "stat", path: `${root}.${name}`, style: "word" }));
  return drawParts([{ kind: "group", layout: "rows", parts }], scope);
}
