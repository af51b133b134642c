// A campaign that moves here from another server.

import { form } from "../forms/form.js";
import { labelled } from "../forms/inputs.js";
import { fill, h, panel } from "../kit/dom.js";
import { t } from "../../src/kit/language";
import { api, Problem, tableUrl } from "../../src/link/http";

/** @param {string} key The admin key. */
export function importing(key) {
  const input = h("input", { type: "file", accept: ".jsonl,.json,.txt" });
  const outcome = h("div.rows", { "aria-live": "polite" });

  async function send() {
    const file = input.files?.[0];
    if (!file) throw new Problem({ detail: t("Choisissez d’abord un fichier.", "Choose a file first.") });
    const patience = t(
      "Chaque entrée est rejouée. Pour une longue campagne, comptez quelques minutes.",
      "Every entry is being played again. A long campaign takes a few minutes.",
    );
    fill(outcome, h("p", {}, patience));
    try {
      fill(outcome, links(await api("campaigns/import", { token: key, body: file })));
    } catch (problem) {
      fill(outcome);
      throw problem instanceof Problem && problem.inconclusive ? perhapsDone() : problem;
    } finally {
      // A browser cannot read a chosen file that has changed since, and would not notice it being chosen again.
      input.value = "";
    }
  }

  const advice = t(
    "Pour reprendre ici une campagne d’un autre serveur, choisissez le fichier que son MJ a obtenu avec « Exporter la campagne ».",
    "To carry on here with a campaign from another server, choose the file that its GM got from “Export the campaign”.",
  );
  const made = form({
    content: [h("p", {}, advice), labelled(t("Fichier de campagne", "Campaign file"), input)],
    buttons: [{ label: t("Importer la campagne", "Import the campaign"), run: send }],
  });
  return panel(t("Importer une campagne", "Import a campaign"), [made.node, outcome]);
}

function perhapsDone() {
  return new Problem({
    detail: t(
      "Aucune réponse n’est venue, mais l’import continue peut-être. Rechargez cette page dans quelques minutes : si la campagne y figure, choisissez « Retrouver le lien du MJ ».",
      "No answer came, but the import may be going on. Load this page again in a few minutes: if the campaign is listed, choose “Recover the GM’s link”.",
    ),
  });
}

/** @param {Json} imported */
function links({ id, entries, gms }) {
  const done = t(
    `La campagne est importée, et ses ${entries} entrées sont cohérentes. Les anciens liens ne valent pas ici : le MJ en remet de nouveaux aux membres.`,
    `The campaign is imported, and its ${entries} entries are consistent. The old links do not work here: the GM gives the members new ones.`,
  );
  const rows = gms.map((/** @type {Json} */ { name, token, link }) =>
    h(
      "li.listed",
      {},
      labelled(t(`Lien de ${name}`, `${name}’s link`), h("input", { readOnly: true, value: link })),
      h("a.button", { href: tableUrl(id, { token }) }, t(`Entrer sous le nom « ${name} »`, `Enter as ${name}`)),
    ),
  );
  return [h("p", {}, done), h("ul.list", {}, rows)];
}
