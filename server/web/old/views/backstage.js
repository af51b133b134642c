// Running the campaign: members, sessions, rulings and files. A player finds their own link and bots here.

import { openInvites, openNewBot, showOwnLink } from "../dialogs/access.js";
import { openSharedEditor } from "../dialogs/character.js";
import { openMember, openRename } from "../dialogs/members.js";
import { confirmAndSend } from "../dialogs/privacy.js";
import { exportRoster, openImport } from "../dialogs/roster.js";
import { secretsBox, versionBeside } from "../dialogs/sharing.js";
import { campaignFields } from "../forms/campaign.js";
import { openForm } from "../forms/form.js";
import { saveFile } from "../../src/kit/clipboard";
import { button, h, panel } from "../kit/dom.js";
import { say, t } from "../../src/kit/language";
import { complain } from "../../src/kit/notices";
import { device } from "../../src/kit/storage";
import { campaignId, root } from "../../src/link/http";
import { send } from "../../src/link/outbox";
import { forgetSeat } from "../../src/link/seats";
import { commandOf, word } from "../../src/model/catalogue";
import { definableGames } from "../../src/model/definition";
import {
  ask,
  byName,
  games,
  isGm,
  mayAct,
  mayAdminister,
  mayEditSheets,
  mayEnterDice,
  mayRule,
  nameOf,
  runsCampaign,
  shown,
  table,
} from "../model/table.js";
import { presence } from "./cast.js";
import { editRulesButton } from "./rules.js";
import { shortlist } from "./shortlist.js";
import { commandButton } from "./stage.js";

const fewMembers = shortlist(t("Chercher un membre", "Find a member"));

/** @param {Child[]} buttons */
const inline = (...buttons) => h("div.inline", {}, buttons);

export const backstage = () => [mayRule() && running(), members(), files(), ownSeat()];

/** @param {string} label @param {string} warning @param {() => Promise<unknown>} run */
function askingFirst(label, warning, run) {
  return button(
    label,
    () => openForm(label, { content: h("p", {}, warning), buttons: [{ label: t("Confirmer", "Confirm"), run }] }),
    "quiet",
  );
}

function running() {
  const { session, scene } = shown();
  const shared = games().filter((game) => game.shared.properties && !game.defined_by);
  return panel(
    t("Mener la partie", "Running the game"),
    inline(
      commandButton(session ? "session.end" : "session.start"),
      commandButton("scene.start"),
      scene && commandButton("scene.end"),
    ),
    inline(
      mayAdminister() && button(t("Options et points de règle", "Options and rulings"), openSettings),
      definableGames().map((game) => editRulesButton(game)),
      shared.map((game) =>
        button(t(`État de la partie : ${say(game.title)}`, `Game state: ${say(game.title)}`), () =>
          openSharedEditor(game),
        ),
      ),
    ),
  );
}

function openSettings() {
  const { fields, read } = campaignFields(table.live.campaign);
  openForm(say(commandOf("campaign.configure").caption), {
    content: [fields.name.node, fields.options.node, fields.systems.node],
    fields,
    buttons: [{ label: t("Enregistrer", "Save"), run: () => send({ type: "campaign.configure", args: read() }) }],
  });
}

function members() {
  /** @param {string} member */
  const row = (member) => {
    const { name, role, sponsor } = shown().members[member];
    const mayManage = member !== table.me && (mayAdminister() || (mayAct() && sponsor === table.me));
    return h(
      "li.listed",
      { "data-key": member },
      h(
        "p",
        {},
        presence(member),
        " ",
        h("small", {}, sponsor ? t(`robot pour ${nameOf(sponsor)}`, `${nameOf(sponsor)}’s bot`) : word(role)),
      ),
      mayManage &&
        button(t("Gérer", "Manage"), () => openMember(member), "quiet", {
          "aria-label": t(`Gérer ${name}`, `Manage ${name}`),
        }),
    );
  };
  const renewal = t(
    "Les anciens liens d’invitation cesseront de fonctionner. Les membres gardent leur place.",
    "The old invite links will stop working. Members keep their seats.",
  );
  return panel(
    t("Membres", "Members"),
    fewMembers(byName(shown().members), nameOf, (some) => h("ul.list", {}, some.map(row))),
    inline(
      mayAdminister() && button(t("Inviter", "Invite"), openInvites),
      mayAct() && button(t("Ajouter un robot", "Add a bot"), openNewBot),
      mayAdminister() &&
        askingFirst(say(commandOf("invites.renew").caption), renewal, () => send({ type: "invites.renew", args: {} })),
    ),
  );
}

function files() {
  const exportCampaign = () =>
    ask("export", { query: { view: "mine" }, read: "blob" }).then(
      (file) => saveFile(file, `${table.live.campaign.name}.jsonl`),
      complain,
    );
  const rosters = games().map((game) =>
    h(
      "div.group",
      {},
      h("h3", {}, t(`Personnages : ${say(game.title)}`, `Characters: ${say(game.title)}`)),
      inline(
        mayEditSheets() && button(t("Importer un fichier", "Import a file"), () => openImport(game)),
        ["xlsx", "csv", "json"].map((format) =>
          button(
            t(`Exporter en ${format}`, `Export as ${format}`),
            (event) => exportRoster(game, format, versionBeside(event)),
            "quiet",
          ),
        ),
        isGm() && secretsBox(),
      ),
    ),
  );
  const advice = runsCampaign()
    ? t(
        "Le fichier de campagne contient tout, secrets compris. C’est votre sauvegarde.",
        "The campaign file holds everything, secrets included. It is your backup.",
      )
    : t(
        "Votre fichier contient ce qu’un joueur peut voir à votre place. « greffier verify » en contrôle les dés, sans le MJ.",
        "Your file holds what a player may see from your seat. “greffier verify” checks its dice, without the GM.",
      );
  const label = runsCampaign()
    ? t("Exporter la campagne", "Export the campaign")
    : t("Exporter mon fichier", "Export my file");
  return panel(
    t("Fichiers", "Files"),
    !table.past && [h("p.muted", {}, advice), inline(button(label, exportCampaign))],
    rosters,
  );
}

function ownSeat() {
  const oninput = () => device.set("real-dice", !device.get("real-dice"));
  const realDice = h("input", { type: "checkbox", checked: Boolean(device.get("real-dice")), oninput });
  const warning = t(
    "Pour revenir, il faudra votre lien personnel, ou un nouveau lien du MJ.",
    "To come back you will need your personal link, or a new one from the GM.",
  );
  const leave = async () => (forgetSeat(campaignId, table.token), location.assign(root));
  /** @param {string} label @param {Order} order */
  const leaving = (label, order) => button(label, () => confirmAndSend(order, nameOf(table.me), label), "quiet");
  return panel(
    t("Ma place", "My seat"),
    mayAct() &&
      mayEnterDice() &&
      h(
        "label.flag",
        {},
        realDice,
        t("Je lance de vrais dés et je saisis leurs faces", "I roll real dice and enter their faces"),
      ),
    inline(
      !table.past && button(t("Changer de nom", "Change my name"), () => openRename(table.me)),
      button(t("Mon lien personnel", "My personal link"), showOwnLink),
      askingFirst(t("Oublier sur cet appareil", "Forget on this device"), warning, leave),
    ),
    !table.past &&
      inline(
        leaving(say(commandOf("member.leave").caption), { type: "member.leave", args: {} }),
        leaving(t("Partir et effacer mon nom", "Leave and erase me"), {
          type: "member.erase",
          args: { member: table.me },
        }),
      ),
  );
}
