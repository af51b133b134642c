// "Since your last visit", at the top of the table until it has been read.

import { openDuel } from "../dialogs/duel.js";
import { button, h } from "../kit/dom.js";
import { iconButton } from "../kit/icons.js";
import { t, typeset } from "../../src/kit/language";
import { closeDigest, digest } from "../../src/model/digest";
import { choose, waiting } from "../model/moves.js";
import { table } from "../model/table.js";
import { withoutSubject } from "./moved.js";

const MOST_MOVES = 5;

export function digestView() {
  if (!digest.value || table.past) return undefined;
  const { sheets, amendments, rulings, duels, more } = digest.value;
  const title = t("Depuis votre dernière visite", "Since your last visit");
  const moves = waiting.moves.filter(({ optional }) => !optional).slice(0, MOST_MOVES);
  const unasked = amendments.filter(({ seq }) => !rulings.some((ruling) => ruling.seq === seq));
  const decided = [...rulings, ...unasked].map(({ seq }) => seq);
  return h(
    "section.panel.digest",
    { "data-key": "digest", "aria-label": title },
    h("header", {}, h("h2", {}, title), iconButton("close", t("Fermer", "Close"), closeDigest)),
    part(
      t("On vous attend", "Waiting for you"),
      moves.map((move) =>
        h(
          "li",
          {},
          link(move.prompt, () => choose(move)),
        ),
      ),
    ),
    part(
      t("Vos duels", "Your duels"),
      duels.map((duel) => duelItem(duel, decided)),
    ),
    part(t("Vos fiches", "Your sheets"), sheets.map(sheetItem)),
    part(t("Vos contestations", "Your contests"), rulings.map(decisionItem)),
    part(t("Vos jets revus", "Your amended rolls"), unasked.map(decisionItem)),
    more && aside(t("Le reste est dans le journal.", "The rest is in the log.")),
    h("div.inline", {}, button(t("J’ai lu", "Got it"), closeDigest)),
  );
}

/** @param {string} title @param {HTMLElement[]} items */
const part = (title, items) => items.length > 0 && h("div.group", {}, h("h3", {}, title), h("ul.history", {}, items));

/** @param {string} text @param {(() => unknown) | false} onclick */
const link = (text, onclick) =>
  onclick ? h("button.lead", { type: "button", onclick }, typeset(text)) : h("p.lead", {}, typeset(text));

/** @param {string} text */
const aside = (text) => h("p.muted", {}, typeset(text));

/** @param {DigestLine} line */
const wordsOf = ({ seq, text }) =>
  text ?? t(`Entrée n° ${seq}, derrière l’écran du MJ`, `Entry ${seq}, behind the GM’s screen`);

/** @param {DigestLine} line */
const lineView = (line) => h(`div.${line.status ?? ""}`, {}, h("p.story", {}, typeset(wordsOf(line))));

/** @param {Digest["duels"][number]} duel @param {number[]} decided The entries that are told further down. */
const duelItem = ({ id, status, text, entries, more }, decided) =>
  h(
    "li",
    {},
    link(text, status !== "undone" && (() => openDuel(id))),
    more &&
      aside(
        t(
          "Ce ne sont que les dernières entrées : ouvrez le duel pour tout lire.",
          "These are only the latest entries: open the duel to read them all.",
        ),
      ),
    entries.filter(({ seq }) => !decided.includes(seq)).map(lineView),
  );

/** @param {Digest["sheets"][number]} sheet */
function sheetItem({ name, changes, more }) {
  return h(
    "li",
    {},
    h("p.lead", {}, name),
    changes.map(({ text }) => h("p.story", {}, typeset(withoutSubject(text, name)))),
    more && aside(t("D’autres valeurs ont changé.", "Other values have changed too.")),
  );
}

/** @param {Digest["rulings"][number]} decision */
const decisionItem = (decision) =>
  h(
    "li",
    {},
    h(`div.${decision.status ?? ""}`, {}, h("p.story.lead", {}, typeset(wordsOf(decision)))),
    decision.entries.map(lineView),
    decision.more && aside(t("D’autres jets sont concernés.", "Other rolls are affected too.")),
  );
