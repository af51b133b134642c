// All that an amendment will change, with a line that stays in sight beside the button that confirms it.

/** @import { Problem } from "../../src/link/http" */
import { h } from "../kit/dom.js";
import { capitalised, t, typeset } from "../../src/kit/language";
import { morph } from "../kit/morph.js";
import { movedList } from "../views/moved.js";
import { audience, notices } from "./previewing.js";

/** @typedef {{ seq: number, text: string, fate?: string }} Quoted */

/** @param {Quoted} entry */
const quote = ({ seq, text }) => `${t("n°\u00a0", "#")}${seq} · ${typeset(text)}`;

/** @param {string} title @param {Child[]} items @param {string} [look] */
const listed = (title, items, look = "") =>
  items.length > 0 &&
  h(
    `div.${look}`,
    { "data-key": title },
    h("p", {}, title),
    h(
      "ul",
      {},
      items.map((item) => h("li", {}, item)),
    ),
  );

/** @param {() => void} lookAgain */
export function outlookPanel(lookAgain) {
  const [node, summary] = [h("div.outlook"), h("div.ahead", { "aria-live": "polite" })];
  /** @type {Set<number>} The entries that could stand, and that the GM strikes out all the same. */
  const chosen = new Set();

  /** @param {Quoted} entry */
  function dropBox({ seq }) {
    const oninput = () => (chosen.delete(seq) || chosen.add(seq), lookAgain());
    const box = h("input", { type: "checkbox", checked: chosen.has(seq), oninput });
    return h("label.flag", { "data-key": seq }, box, t(`Annuler aussi la n° ${seq}`, `Undo entry ${seq} too`));
  }

  /** @param {string} type @param {Json} preview */
  function show(type, preview) {
    const { later = [], restored = [], carried = [], drop, moved, patch, text } = preview;
    /** @param {string} fate @returns {Quoted[]} */
    const those = (fate) => later.filter((/** @type {Quoted} */ entry) => entry.fate === fate);
    /** @param {Quoted} entry */
    const asItWillRead = (entry) => carried.find((/** @type {Quoted} */ { seq }) => seq === entry.seq) ?? entry;
    const untold = drop.length - those("undone").length;
    morph(
      node,
      h("h3", {}, t("Conséquences", "Consequences")),
      type === "correct" && text && h("p", {}, typeset(text)),
      !patch &&
        h(
          "p",
          {},
          t(
            "De nouveaux dés seront lancés, dans la situation d’alors.",
            "New dice will be rolled, as things stood at the time.",
          ),
        ),
      movedList(moved),
      listed(t("Reviennent en vigueur :", "These come back:"), restored.map(quote)),
      listed(
        t("Ces entrées seront annulées aussi :", "These entries will be undone too:"),
        [
          ...those("undone").map((entry) => [quote(entry), chosen.has(entry.seq) && dropBox(entry)]),
          ...(untold ? [t(`… et ${untold} de plus.`, `… and ${untold} more.`)] : []),
        ],
        "notice.going",
      ),
      listed(
        t("Annulées seulement si les nouveaux dés l’exigent :", "Undone only if the new dice require it:"),
        those("may_be_undone").map((entry) => [quote(entry), dropBox(entry)]),
        "notice.at-risk",
      ),
      listed(
        t("Conservées, avec leurs dés et des totaux à jour :", "These stand, with their dice and updated totals:"),
        those("carried").map((entry) => [quote(asItWillRead(entry)), dropBox(entry)]),
        "carried",
      ),
      preview.older_rules &&
        h(
          "p",
          {},
          t(
            "Certaines ont été jouées sous d’anciennes règles. Celles qui restent suivront les règles actuelles.",
            "Some were played under older rules. Those that stand will follow today’s.",
          ),
        ),
      preview.sampled && h("p.muted", {}, tooManyOutcomes(Boolean(preview.may_drop))),
    );
    const counted = h(
      "button.button.quiet.tally",
      { type: "button", onclick: () => node.scrollIntoView({ block: "start" }) },
      tally(moved.length, drop.length, those("may_be_undone").length),
    );
    morph(summary, notices(preview), counted, audience({ type, args: {} }, preview));
  }

  /** @param {Problem | undefined} problem @param {Child} waysOn */
  function fail(problem, waysOn) {
    const cause = problem?.message.replace(/^[a-z_.0-9]+\s?: /, "") ?? "";
    morph(node);
    morph(summary, h("p.notice", {}, capitalised(cause)), h("div.inline.ways", {}, waysOn));
  }

  return { node, summary, show, fail, chosen: () => [...chosen] };
}

/** @param {number} values @param {number} going @param {number} atRisk */
function tally(values, going, atRisk) {
  return [
    values && t(`${values} changement${values > 1 ? "s" : ""}.`, `${values} change${values > 1 ? "s" : ""}.`),
    going === 1 && t("Une autre entrée est annulée.", "One other entry is undone."),
    going > 1 && t(`${going} autres entrées sont annulées.`, `${going} other entries are undone.`),
    atRisk === 1 && t("Une entrée dépend des nouveaux dés.", "One entry depends on the new dice."),
    atRisk > 1 && t(`${atRisk} entrées dépendent des nouveaux dés.`, `${atRisk} entries depend on the new dice.`),
    !going && !atRisk && t("Aucune autre entrée n’est annulée.", "No other entry is undone."),
  ]
    .filter(Boolean)
    .join(" ");
}

/** @param {boolean} reachesEntries */
function tooManyOutcomes(reachesEntries) {
  return reachesEntries
    ? t(
        "Les dés ont trop d’issues pour les essayer toutes. Une issue rare peut changer d’autres valeurs, ou faire annuler une autre de ces entrées.",
        "The dice have too many outcomes to try them all. A rare one may change other values, or undo another of these entries.",
      )
    : t(
        "Les dés ont trop d’issues pour les essayer toutes. Une issue rare peut changer d’autres valeurs.",
        "The dice have too many outcomes to try them all. A rare one may change other values.",
      );
}
