// Characters from a spreadsheet or another tool: choose a file, look at what it holds, then import it.

import { openForm } from "../forms/form.js";
import { flagField, labelled } from "../forms/inputs.js";
import { questionsView } from "../forms/questions.js";
import { saveFile } from "../../src/kit/clipboard";
import { button, fill, h } from "../kit/dom.js";
import { t, typeset } from "../../src/kit/language";
import { complain, toast } from "../../src/kit/notices";
import { Problem, randomId } from "../../src/link/http";
import { labelOf } from "../../src/model/catalogue";
import { ask, isGm, table } from "../model/table.js";
import { spell } from "../screen/scope.js";
import { secrecyBadges } from "../views/secrecy.js";

const ENCODINGS = { "windows-1252": "Windows", "mac-roman": "Mac", cp850: "DOS" };

/** @param {Game} game */
export function openImport(game) {
  const input = h("input", { type: "file", accept: ".csv,.tsv,.txt,.xlsx,.json", onchange: choose });
  const flag = (/** @type {string} */ label) => flagField({ label, value: false });
  const [hidden, offstage] = ["hidden", "offstage"].map((name) => flag(labelOf(name)));
  const update = flag(t("Mettre à jour les personnages de même nom", "Update characters of the same name"));
  const unowned = flag(t("Importer sans les joueurs", "Import without the players"));
  const encoding = h(
    "select",
    {},
    h("option", { value: "" }, t("Automatique", "Automatic")),
    Object.entries(ENCODINGS).map(([value, label]) => h("option", { value }, label)),
  );
  const found = h("div.rows", { "aria-live": "polite" });
  /** @type {Blob | undefined} */
  let file;
  let key = "";
  /** @type {{ question: string, label: string, value: string }[]} */
  let chosen = [];
  /** @type {Promise<Json | undefined> | undefined} The latest preview, which is all that an import may store. */
  let shown;

  // A browser cannot read a chosen file that has been saved since, and would not notice it being chosen again.
  async function choose() {
    const picked = input.files?.[0];
    if (!picked) return;
    file = await picked.arrayBuffer().then(
      (bytes) => new Blob([bytes]),
      () => undefined,
    );
    // They were about another file, or about this one before it was saved again.
    [chosen, encoding.value] = [[], ""];
    previewInSight();
  }
  input.addEventListener("click", () => (input.value = ""));

  /** @param {Json} query */
  async function upload(query) {
    if (!file) throw new Problem({ detail: t("Choisissez d’abord un fichier.", "Choose a file first.") });
    const secrecy = { hidden: hidden.read(), offstage: offstage.read() };
    const reading = { update: update.read(), owners: !unowned.read(), encoding: encoding.value };
    const asked = { system: game.key, ...secrecy, ...reading, choose: chosen.map(({ value }) => value), ...query };
    return ask("characters/import", { body: file, key, query: asked });
  }

  async function preview() {
    const asked = (key = randomId());
    form.clear();
    fill(found, h("p", {}, t("Lecture du fichier…", "Reading the file…")));
    const reply = upload({ preview: true });
    shown = reply.catch(() => undefined);
    const view = await reply.then(
      (reply) =>
        reply.questions
          ? [h("h3", {}, t("À choisir", "To choose")), questionsView(reply.questions, answer)]
          : previewed(reply, game, () => update.node.querySelector("input")?.click()),
      (problem) => h("p.error", { role: "alert" }, problem.message),
    );
    if (asked === key) fill(found, chosen.map(choiceMade), view);
  }

  /** On a phone, the names and the questions would be below the fold. */
  const previewInSight = () => preview().then(() => found.querySelector("h3, .error")?.scrollIntoView());

  /** @param {import("../forms/questions.js").Answer} answer @param {string} question */
  function answer({ label, param, value }, question) {
    if (param === "encoding") encoding.value = value;
    else chosen.push({ question, label, value });
    previewInSight().then(() =>
      (found.querySelector(".question")?.querySelector("button") ?? form.controls[0]).focus({ preventScroll: true }),
    );
  }

  /** @param {(typeof chosen)[number]} made */
  function choiceMade(made) {
    const forget = () => ((chosen = chosen.filter((each) => each !== made)), previewInSight());
    const words = h("span", {}, typeset(made.question), " ", h("b", {}, typeset(made.label)));
    return h("div.chosen", {}, words, button(t("Changer", "Change"), forget));
  }

  async function store() {
    const reply = await shown;
    if (reply?.questions) {
      const detail = t("Faites d’abord les choix ci-dessus.", "Make the choices above first.");
      throw new Problem({ detail });
    }
    await upload({ seen: reply?.seen }).catch(async (problem) => {
      if (problem.code !== "edited_since" && problem.code !== "choice_needed") throw problem;
      await preview();
      const detail = t(
        "Une fiche a changé entre-temps, et rien n’a été importé. Relisez l’aperçu, qui est à jour.",
        "A sheet has changed in the meantime, and nothing was imported. Read the preview again: it is up to date.",
      );
      throw new Problem({ detail });
    });
  }

  /** @param {string} format */
  const template = (format) =>
    ask("characters/template", { query: { system: game.key, format }, read: "blob" }).then(
      (file) => saveFile(file, `${game.key}.${format}`),
      complain,
    );

  const form = openForm(t("Importer des personnages", "Import characters"), {
    content: [
      h(
        "p",
        {},
        t(
          "Un tableau CSV ou xlsx, un personnage par ligne ou par colonne, ou une fiche en JSON. Une colonne « Joueur » dit qui joue chacun.",
          "A CSV or xlsx table with one character per row or per column, or a sheet as JSON. A “Player” column says who plays each.",
        ),
      ),
      h(
        "div.inline",
        {},
        ["xlsx", "csv"].map((format) => button(t(`Modèle ${format}`, `Template, ${format}`), () => template(format))),
      ),
      labelled(t("Fichier", "File"), input),
      h(
        "div.rows",
        { onchange: () => file && preview() },
        update.node,
        unowned.node,
        isGm() && [hidden.node, offstage.node],
        labelled(t("Encodage, si les accents sont faux", "Encoding, if the accents are wrong"), encoding),
      ),
      found,
    ],
    buttons: [{ label: t("Importer", "Import"), run: store }],
  });
}

/** @param {Json} reply @param {Game} game @param {() => void} updateInstead */
function previewed({ sheets, warnings, changes, updated, namesakes }, game, updateInstead) {
  const items = (/** @type {string[]} */ texts) => texts.map((text) => h("li", {}, text));
  const count = sheets.length;
  return [
    changes && h("h3", {}, t(`Fiches modifiées (${updated.length})`, `Changed sheets (${updated.length})`)),
    changes?.length > 0 && h("ul", {}, items(changes.map((/** @type {Json} */ change) => change.text))),
    changes?.length === 0 && h("p", {}, t("Aucune différence.", "Nothing differs.")),
    (count > 0 || !changes) &&
      h(
        "h3",
        {},
        changes
          ? t(`Nouveaux personnages (${count})`, `New characters (${count})`)
          : t(`Aperçu (${count})`, `Preview (${count})`),
      ),
    warnings.length > 0 && h("ul.notice", {}, items(warnings)),
    namesakes && button(t("Les mettre à jour plutôt", "Update them instead"), updateInstead),
    h(
      "dl.facts",
      {},
      sheets.map((/** @type {Json} */ { name, sheet, player, extras, saved_rolls, ...secrecy }) => [
        h("dt", {}, player ? `${name} (${player})` : name, " ", secrecyBadges(secrecy)),
        h("dd", {}, spell({ ...sheet, ...(extras && { extras }), ...(saved_rolls && { saved_rolls }) }, game)),
      ]),
    ),
  ];
}

/** @param {Game} game @param {string} format @param {Json} query */
export function exportRoster(game, format, query) {
  return ask("characters/export", { query: { system: game.key, format, ...query }, read: "blob" }).then((file) => {
    saveFile(file, `${game.key}-${t("personnages", "characters")}.${format}`);
    if (query.view === "players") tellLeftOut(game);
  }, complain);
}

/** @param {Game} game */
function tellLeftOut(game) {
  const secret = Object.values(table.live.characters).filter(({ hidden, offstage }) => hidden || offstage);
  const count = secret.filter(({ system }) => system === game.key).length;
  const one = t("1 personnage secret n’est pas dans le fichier.", "1 secret character was left out of the file.");
  const many = t(
    `${count} personnages secrets ne sont pas dans le fichier.`,
    `${count} secret characters were left out of the file.`,
  );
  if (count) toast(count === 1 ? one : many);
}
