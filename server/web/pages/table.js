// A member's page: follows the live stream into the model, and redraws when it changes.

import { openInvites } from "../dialogs/access.js";
import { openDuel } from "../dialogs/duel.js";
import { tellIfNumbered } from "../dialogs/members.js";
import { t } from "../kit/language.js";
import { announce, complain, hush, toast } from "../kit/notices.js";
import { tab } from "../kit/storage.js";
import { hear, startAfresh } from "../link/checking.js";
import { campaignId } from "../link/http.js";
import { restored, resumeSending } from "../link/outbox.js";
import { forgetSeat, keepSeat } from "../link/seats.js";
import { follow } from "../link/socket.js";
import { definableGames, lacksRules } from "../model/definition.js";
import { forgetDetails, takePatch, takeState } from "../model/details.js";
import { closeDigest, look, readDigest } from "../model/digest.js";
import { forgetAnswers } from "../model/following.js";
import { forget, journal, record, showLatest } from "../model/journal.js";
import { takeMoves } from "../model/moves.js";
import { stopReplay } from "../model/replay.js";
import { ask, changed, myself, table, watch } from "../model/table.js";
import { openRulesEditor } from "../rules/editor.js";
import { forgetArchives } from "../views/archives.js";
import { mountShell } from "../views/shell.js";
import { showFarewell, showTrouble } from "./landing.js";

const askPosition = () => startAfresh(() => ask("me"));

/** @param {string} token @param {URLSearchParams} fragment */
export async function showTable(token, fragment) {
  table.token = token;
  let unwatch = () => {};

  /** @param {import("../link/http.js").Problem} problem */
  function leave(problem) {
    if (problem.status === 401 || problem.code === "unknown_campaign") forgetSeat(campaignId, token);
    unwatch();
    if (table.farewell && problem.status === 401) showFarewell(table.farewell === "member.erase");
    else showTrouble(problem);
  }

  // The first state comes over HTTP, where it is compressed.
  const [start] = (await Promise.all([ask("state", { query: { lean: true } }), askPosition()]).catch(leave)) ?? [];
  if (!start) return;
  takeState(start.state, start.seq);
  let isSeated = false;

  function sitDown() {
    isSeated = true;
    unwatch = watch(mountShell());
    document.addEventListener("visibilitychange", look);
    resumeSending().catch(complain);
    tellIfNumbered(tab.get("name-asked"), myself()?.name);
    tab.set("name-asked", undefined);
    const duel = fragment.get("duel");
    if (duel) openDuel(duel);
    if (!fragment.has("new")) return;
    const blank = definableGames().find(lacksRules);
    if (blank) openRulesEditor(blank, openInvites);
    else openInvites();
  }

  follow(token, start, {
    message(message) {
      receive(message);
      if (message.type === "state" && !isSeated) sitDown();
      look();
    },
    lost() {
      Object.assign(table, { connected: false, online: [] });
      changed();
    },
    dismissed: leave,
  });
}

/**
 * Words were masked or erased, and may be anywhere that this page has kept. A form that quotes none stays open.
 * @param {number} seq
 */
function dropOldWords(seq) {
  forget();
  forgetDetails(seq);
  forgetAnswers();
  forgetArchives();
  hush();
  for (const dialog of document.querySelectorAll("dialog")) {
    if (dialog.querySelector("blockquote") || !dialog.querySelector("form")) dialog.close();
  }
}

function readAgain() {
  const [title, name] = [table.live.campaign.name, myself()?.name ?? ""];
  keepSeat({ campaign: campaignId, title, member: table.me, name, token: table.token });
  if (table.past) stopReplay();
  else showLatest().catch(complain);
}

/** @param {Json} message */
function receive(message) {
  switch (message.type) {
    case "state":
      if (message.state) takeState(message.state, message.seq);
      table.connected = true;
      if (!journal.isSound) readAgain();
      break;
    case "entry":
      hear(message.entry);
      takeEntry(message.entry, message.patch, message.stale);
      break;
    case "waiting":
      takeMoves(message.moves, message.others);
      break;
    case "presence":
      table.online = message.online;
      break;
    case "reset":
      forget();
      forgetDetails(0);
      forgetAnswers();
      readDigest(true);
      if (message.reason === "unknown_position") askPosition().then(() => toast(restored()), complain);
      break;
    default:
      return;
  }
  changed();
}

/**
 * An entry that was missed while offline has no patch: a whole state follows it.
 * @param {Entry} entry
 * @param {Json} [patch]
 * @param {string[]} [stale]
 */
function takeEntry(entry, patch, stale) {
  if (entry.reworded) dropOldWords(entry.seq);
  if (entry.reworded || entry.changed) readDigest(entry.reworded);
  record(entry).catch(() => (journal.isSound = false));
  const isMine = entry.hidden ? Boolean(entry.next_commitment) : entry.author === table.me;
  if (!patch) return;
  takePatch(patch, entry.seq, stale);
  if (isMine) closeDigest();
  if (entry.reworded) readAgain();
  if (entry.hidden)
    return isMine && toast(t("Les dés ont roulé derrière l’écran du MJ.", "The dice fell behind the GM’s screen."));
  announce(entry.text);
  if (isMine && entry.result.warnings?.length) toast(entry.result.warnings.join(" "));
}
