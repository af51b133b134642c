// All that an amendment will change, with a line that stays in sight beside the button that confirms it.

/** @import { Problem } from "../link/http.js" */
import { h } from "../kit/dom.js";
import { capitalised, t, typeset } from "../kit/language.js";
import { morph } from "../kit/morph.js";
import { movedList } from "../views/moved.js";
import { audience, notices } from "./previewing.js";

/** @typedef {{ seq: number, text: string }} Quoted */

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

/** @param {number} target @param {() => void} lookAgain */
export function outlookPanel(target, lookAgain) {
  const [node, summary] = [h("div.outlook"), h("div.ahead", { "aria-live": "polite" })];
  /** @type {Map<number, Quoted>} */
  const kept = new Map();
  /** @type {number[]} What the GM has been shown, and so agrees to. */
  let drop = [];

  /** @param {Quoted} entry */
  function keepBox(entry) {
    const oninput = () => (kept.delete(entry.seq) || kept.set(entry.seq, entry), lookAgain());
    const label = t(`Conserver la n° ${entry.seq}, avec ses dés`, `Keep entry ${entry.seq}, with its dice`);
    const box = h("input", { type: "checkbox", checked: kept.has(entry.seq), oninput });
    return h("label.flag", { "data-key": entry.seq }, box, label);
  }

  /** @param {string} type @param {Json} preview */
  function show(type, preview) {
    const { struck = [], restored = [], carried = [], keepable = [], moved, patch, text } = preview;
    drop = preview.drop;
    /** @type {Quoted[]} */
    const going = struck.filter((/** @type {Quoted} */ { seq }) => seq !== target);
    const untold = drop.filter((seq) => !going.some((entry) => entry.seq === seq)).length;
    const dependants = going.map((entry) => [quote(entry), keepable.includes(entry.seq) && keepBox(entry)]);
    morph(
      node,
      h("h3", {}, t("Conséquences", "Consequences")),
      type === "correct" && text && h("p", {}, typeset(text)),
      !patch && h("p", {}, t("De nouveaux dés seront lancés.", "New dice will be rolled.")),
      movedList(moved),
      listed(t("Reviennent en vigueur :", "These come back:"), restored.map(quote)),
      listed(
        t("Rejoué avec les mêmes dés :", "Played again with the same dice:"),
        carried.map((/** @type {Quoted} */ entry) => [quote(entry), kept.has(entry.seq) && keepBox(entry)]),
      ),
      listed(
        t("Ces entrées seront annulées aussi :", "These entries will be undone too:"),
        [...dependants, ...(untold ? [t(`… et ${untold} de plus.`, `… and ${untold} more.`)] : [])],
        "notice",
      ),
      preview.older_rules &&
        h("p", {}, t("Certaines ont été jouées sous d’anciennes règles.", "Some were played under older rules.")),
      preview.sampled && h("p.notice", {}, tooManyOutcomes(preview.may_drop)),
    );
    const counted = h(
      "button.button.quiet.tally",
      { type: "button", onclick: () => node.scrollIntoView({ block: "start" }) },
      tally(moved.length, going.length + untold),
    );
    morph(summary, notices(preview), counted, audience({ type, args: {} }, preview));
  }

  /** @param {Problem | undefined} problem @param {Child} waysOn */
  function fail(problem, waysOn) {
    if (problem?.code === "cannot_keep" && kept.size) return (kept.clear(), lookAgain());
    drop = [];
    const cause = problem?.message.replace(/^[a-z_.0-9]+\s?: /, "") ?? "";
    morph(node);
    morph(summary, h("p.notice", {}, capitalised(cause)), h("div.inline.ways", {}, waysOn));
  }

  return { node, summary, show, fail, agreed: () => drop, kept: () => (kept.size ? [...kept.keys()] : undefined) };
}

/** @param {number} values @param {number} entries */
function tally(values, entries) {
  const [moves, goes] = [
    t(`${values} changement${values > 1 ? "s" : ""}.`, `${values} change${values > 1 ? "s" : ""}.`),
    entries > 1
      ? t(`${entries} autres entrées sont annulées.`, `${entries} other entries are undone.`)
      : t("Une autre entrée est annulée.", "One other entry is undone."),
  ];
  const none = t("Aucune autre entrée n’est annulée.", "No other entry is undone.");
  return `${values ? moves : ""} ${entries ? goes : none}`.trim();
}

/** @param {number[]} [mayDrop] */
function tooManyOutcomes(mayDrop) {
  const caveat = t(
    "Les nouveaux dés ont trop d’issues pour les essayer toutes : d’autres valeurs peuvent changer.",
    "The new dice have too many outcomes to try them all: other values may change.",
  );
  if (!mayDrop) return caveat;
  const [first, last] = [mayDrop[0], mayDrop[mayDrop.length - 1]];
  const those =
    first === last
      ? t(`la n° ${first}`, `entry ${first}`)
      : t(`des entrées de la n° ${first} à la n° ${last}`, `entries from ${first} to ${last}`);
  return `${caveat} ${t(`Ils pourraient aussi faire annuler ${those}.`, `They might also strike out ${those}.`)}`;
}
