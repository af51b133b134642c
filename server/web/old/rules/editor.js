// The rules editor. It keeps a draft, has the server try it at each keystroke, and applies it.

import { previewing } from "../dialogs/previewing.js";
import { withoutPath } from "../forms/form.js";
import { saveFile } from "../../src/kit/clipboard";
import { openDialog } from "../kit/dialog.js";
import { button, fill, h } from "../kit/dom.js";
import { merge } from "../../src/kit/json";
import { t, typeset } from "../../src/kit/language";
import { morph } from "../kit/morph.js";
import { Problem } from "../../src/link/http";
import { send } from "../../src/link/outbox";
import { ask, changed, table } from "../model/table.js";
import { idOf, showDrawnValues, text } from "./controls.js";
import { definitionOf, draftOf, isOvertaken, keep, keptDraft, placeOf } from "./draft.js";
import { notationHelp } from "./help.js";
import { KINDS, itemList, nameOfItem } from "./items.js";
import { startView } from "./start.js";
import { readPreview, trialOf, trialView } from "./trial.js";

/** @import { Desk, Fault } from "./controls.js" */
/** @import { Draft } from "./draft.js" */
/** @import { Kind } from "./items.js" */

/** @param {Game} game @returns {Definition | undefined} */
const inForce = (game) => table.live.systems[game.key]?.game;

/** @param {Game} game @param {() => void} [done] Once rules have been applied. */
export function openRulesEditor(game, done) {
  const page = h("div");
  const dialog = openDialog(t("Règles du jeu", "The game’s rules"), page);
  dialog.onpointerdown = null;
  dialog.addEventListener("close", () => (stop(), changed()));
  let stop = () => {};

  /** @param {Draft} [current] */
  function choose(current) {
    stop();
    /** @param {Partial<Definition>} rules @param {string[]} [warnings] */
    function begin(rules, warnings) {
      const takeBack = current && {
        text: t("Le brouillon a été remplacé.", "The draft was replaced."),
        draft: current,
      };
      edit(draftOf(rules, inForce(game)), warnings, takeBack);
    }
    show(startView(game, begin, current && (() => edit(current))));
  }

  /** @param {Draft} draft @param {string[]} [warnings] @param {Desk["takeBack"]} [takeBack] */
  function edit(draft, warnings = [], takeBack) {
    const made = editing(game, draft, { warnings, takeBack, choose, done: () => (dialog.close(), done?.()) });
    stop = made.stop;
    show(made.node);
  }

  /** @param {HTMLElement} node */
  function show(node) {
    fill(page, node);
    dialog.className = node.matches("form") ? "editor" : "starting";
    node.tabIndex = -1;
    node.focus({ preventScroll: true });
    dialog.scrollTo(0, 0);
  }

  const rules = inForce(game);
  const draft = keptDraft() ?? (rules && draftOf(rules, rules));
  if (draft) edit(draft);
  else choose();
}

/**
 * @param {Game} game
 * @param {Draft} draft
 * @param {{ warnings: string[], takeBack: Desk["takeBack"], choose: (current: Draft) => void, done: () => void }} about
 */
function editing(game, draft, { warnings, takeBack, choose, done }) {
  const node = h("form", { novalidate: true, onsubmit: (/** @type {Event} */ event) => event.preventDefault() });
  /** @type {Desk} */
  const desk = { draft, takeBack, tab: "stats", tried: { id: "trial" }, redraw, edited };
  /** @type {string[]} What applying would cost, as the GM has been shown it. */
  let forewarnings = [];
  let [asked, isBusy, isStopped, lastTakeBack] = ["", false, false, takeBack];

  const order = () => ({ type: game.screen.defined_by ?? "", args: { game: definitionOf(desk.draft, inForce(game)) } });
  const withTrial = () => ({ ...order(), args: { ...order().args, trial: trialOf(desk) } });
  const preview = previewing(
    () => ((asked = JSON.stringify(withTrial())), withTrial()),
    (found, problem) => {
      if (asked !== JSON.stringify(withTrial())) return;
      desk.fault = problem && faultOf(desk.draft, problem);
      forewarnings = found?.notices ?? [];
      if (found) desk.preview = readPreview(desk, found, merge(table.live, found.patch ?? {}).systems[game.key].forms);
      redraw();
      keepInSight();
    },
  );

  /** @param {string} [focus] */
  function edited(focus) {
    // Taking a removal back would also take back whatever was typed since.
    if (desk.takeBack === lastTakeBack) desk.takeBack = undefined;
    lastTakeBack = desk.takeBack;
    redraw(focus);
  }

  /** @param {string} [focus] */
  function redraw(focus) {
    if (isStopped) return;
    keep(desk.draft);
    if (asked !== JSON.stringify(withTrial())) preview.refresh();
    morph(node, h("div.workshop", {}, writing(), trialView(desk)), links(), footer());
    showDrawnValues(node);
    if (focus) document.getElementById(focus)?.focus();
  }

  /** What appears under the field being typed in may lie behind the buttons. */
  function keepInSight() {
    let last = document.activeElement?.closest(".field");
    while (last?.nextElementSibling?.matches(".suggestions, .error")) last = last.nextElementSibling;
    if (last && node.contains(last) && !last.matches(".field")) last.scrollIntoView({ block: "nearest" });
  }

  /** @param {Draft} other @param {string} [text] With it, the change can be taken back. */
  function replace(other, text) {
    Object.assign(desk, { takeBack: text && { text, draft: desk.draft }, draft: other, fault: undefined });
    asked = "";
    edited(text ? "rule-take-back" : "rule-apply");
  }

  function writing() {
    const tabs = Object.entries(KINDS).map(([kind, { title }]) =>
      button(
        [title, " ", h("small", {}, desk.draft[/** @type {Kind} */ (kind)].length)],
        () => ((desk.tab = kind), redraw()),
        "",
        { "aria-pressed": String(kind === desk.tab) },
      ),
    );
    return h(
      "div.rows",
      {},
      warnings.length > 0 && leftBehind(warnings),
      isOvertaken(desk.draft, inForce(game)) && h("p.notice", { "data-key": "overtaken" }, OVERTAKEN),
      h(
        "div.fields",
        { "data-key": "title" },
        text(desk, desk.draft, "title", t("Nom du jeu", "Name of the game"), { look: "wide" }),
      ),
      h("div.kinds", { "data-key": "kinds" }, tabs),
      itemList(desk, /** @type {Kind} */ (desk.tab)),
      notationHelp(Boolean(node.querySelector("details")?.open)),
    );
  }

  function links() {
    const rules = inForce(game);
    const discard = () => replace(draftOf(rules ?? {}, rules), t("Brouillon abandonné.", "The draft was discarded."));
    return h(
      "div.inline",
      { "data-key": "links" },
      button(t("Enregistrer dans un fichier", "Save as a file"), () => attempt(save), "quiet"),
      button(
        t("Partir d’un modèle ou d’un fichier", "Start from a starter or a file"),
        () => choose(desk.draft),
        "quiet",
      ),
      rules && keptDraft() && button(t("Abandonner le brouillon", "Discard the draft"), discard, "quiet"),
    );
  }

  function footer() {
    const { fault, takeBack } = desk;
    const label = forewarnings.length
      ? t("Appliquer quand même", "Apply anyway")
      : t("Appliquer les règles", "Apply the rules");
    return h(
      "div.buttons",
      { "data-key": "buttons" },
      h(
        "div.ahead",
        { "aria-live": "polite" },
        takeBack &&
          h(
            "p.audience",
            { "data-key": "back" },
            takeBack.text,
            " ",
            button(t("Rétablir", "Bring it back"), () => replace(takeBack.draft), "quiet", { id: "rule-take-back" }),
          ),
        fault && fault.kind !== "trial" && faultLine(fault, () => reveal(fault)),
        forewarnings.map((text) => h("p.notice", {}, typeset(text))),
      ),
      h(
        "div.inline",
        {},
        button(label, () => attempt(apply), "primary", { id: "rule-apply" }),
      ),
    );
  }

  /** @param {Fault} fault */
  function reveal(fault) {
    desk.fault = { ...fault, isBlank: false };
    if (fault.kind in KINDS) Object.assign(desk, { tab: fault.kind, open: fault.trail[0]?.id });
    redraw(idOf(fault.owner, fault.field));
    node.querySelector(".error")?.scrollIntoView({ block: "center" });
  }

  /** Neither a file nor the table gets rules that the server would refuse. @param {(found: Json) => unknown} next */
  async function attempt(next) {
    if (isBusy) return;
    isBusy = true;
    node.setAttribute("aria-busy", "true");
    try {
      await next(await ask("preview", { body: order() }));
    } catch (problem) {
      if (!(problem instanceof Problem)) throw problem;
      reveal(faultOf(desk.draft, problem));
    } finally {
      isBusy = false;
      node.removeAttribute("aria-busy");
    }
  }

  /** @param {Json} found */
  async function apply({ notices = [] }) {
    const isNews = notices.some((/** @type {string} */ text) => !forewarnings.includes(text));
    forewarnings = notices;
    if (isNews) return redraw();
    await send(order());
    stop();
    keep(undefined);
    done();
  }

  function save() {
    const rules = definitionOf(desk.draft);
    saveFile(new Blob([`${JSON.stringify(rules, null, 2)}\n`], { type: "application/json" }), `${rules.title}.json`);
  }

  /** An answer that comes late must not store the draft again. */
  function stop() {
    preview.stop();
    isStopped = true;
  }

  // The names stay under a formula until another input is entered: hiding them on blur would move what is being tapped.
  node.addEventListener("focusin", ({ target }) => {
    if (!(target instanceof HTMLInputElement) || target.type !== "text" || desk.typing === target.id) return;
    desk.typing = target.id;
    setTimeout(() => (redraw(), keepInSight()));
  });
  // The names on offer depend on where the caret is.
  for (const type of ["keyup", "click"]) {
    node.addEventListener(type, ({ target }) => target instanceof Element && target.matches(".formula") && redraw());
  }
  // Tapping a name must not close a phone's keyboard.
  node.addEventListener("mousedown", (event) => {
    if (event.target instanceof Element && event.target.closest(".suggestions button")) event.preventDefault();
  });
  redraw();
  return { node, stop };
}

const OVERTAKEN = t(
  "Les règles en vigueur ont changé depuis le début de ce brouillon. L’appliquer les remplacera.",
  "The rules in force have changed since this draft was begun. Applying it will replace them.",
);

/** @param {Draft} draft @param {Problem} problem @returns {Fault} */
function faultOf(draft, problem) {
  const place = placeOf(draft, problem.field.replace(/^game\.?/, ""));
  const isEmpty = place.field !== "" && place.kind !== "trial" && !String(place.owner[place.field] ?? "").trim();
  const message = isEmpty ? t("Ce champ est à remplir.", "This needs filling in.") : typeset(withoutPath(problem));
  return { ...place, message, isBlank: isEmpty };
}

/** In sight wherever the fault is, and a way to it. @param {Fault} fault @param {() => void} go */
function faultLine({ kind, trail, message, isBlank }, go) {
  if (!trail.length && kind !== "title") return h("p.notice", {}, message);
  const place =
    trail
      .filter((each) => !("on" in each))
      .map(nameOfItem)
      .join(" › ") || t("Nom du jeu", "Name of the game");
  const label = isBlank
    ? t(`À compléter : ${place}`, `To complete: ${place}`)
    : t(`À corriger : ${place}`, `To correct: ${place}`);
  return button([label, !isBlank && h("span.unseen", {}, ` (${message})`)], go, "quiet", { "data-key": "fault" });
}

/** @param {string[]} warnings */
function leftBehind(warnings) {
  const lines = warnings.map((text) => h("li", {}, typeset(text)));
  const title = h("b", {}, t("Ce qui n’a pas été repris du fichier", "What was not carried over from the file"));
  return h("div.notice", { "data-key": "warnings" }, title, h("ul", {}, lines));
}
