// Taking what the socket says into the model.

import { batch } from "@preact/signals";
import type { Json } from "../kit/json";
import { t } from "../kit/language";
import { announce, hush, modals, toast } from "../kit/notices";
import { hear, startAfresh } from "../link/checking";
import { past } from "../link/device";
import { campaignId } from "../link/http";
import { keepSeat } from "../link/seats";
import type { Entry } from "../protocol/entries";
import { forgetDetails, takePatch, takeState } from "./details";
import { closeDigest, look, readDigest } from "./digest";
import { era } from "./following";
import { forget, journal, record, showLatest } from "./journal";
import { stopWatching, takeLayouts, takeLayoutsOfState, watchAgain } from "./layouts";
import { takeMoves } from "./moves";
import { complain } from "./refusals";
import { stopReplay } from "./replay";
import { takeSeatRequests } from "./seat-requests";
import { ask, isReplaying, live, myself, table } from "./table";

export function receive(message: Json) {
  batch(() => take(message));
  look();
}

export function loseLink() {
  [table.link.value, table.online.value] = ["down", []];
  stopWatching();
  takeSeatRequests([]);
}

/** Notes the seat under its present names, and reads the end of the log. */
export function readAgain() {
  const [title, name] = [live.campaign.value.name, myself()?.name ?? ""];
  keepSeat({ campaign: campaignId, title, member: table.me.value, name, token: table.token.value });
  if (isReplaying()) stopReplay();
  else showLatest().catch(complain);
}

function take(message: Json) {
  switch (message.type) {
    case "state":
      if (message.state) takeState(message.state, message.seq);
      takeLayoutsOfState(message.layouts, message.seq);
      table.link.value = "up";
      if (!journal.isSound.value) readAgain();
      break;
    case "entry":
      hear(message.entry);
      takeEntry(message.entry, message.patch, message.stale);
      takeLayouts(message.layouts, message.entry.seq);
      break;
    case "layouts":
      takeLayouts(message.layouts, message.seq);
      break;
    case "error":
      watchAgain();
      break;
    case "waiting":
      takeMoves(message.moves, message.others);
      break;
    case "presence":
      table.online.value = message.online;
      break;
    case "seat_requests":
      takeSeatRequests(message.requests);
      break;
    case "reset":
      forgetAnswers(0);
      readDigest(true);
      if (message.reason === "unknown_position") startAfresh(ask, { past: past() }).catch(complain);
  }
}

/** An entry that was missed while offline has no patch: a whole state follows it. */
function takeEntry(entry: Entry, patch?: Json, stale?: string[]) {
  if (entry.reworded) dropOldWords(entry.seq);
  if (entry.reworded || entry.changed) readDigest(entry.reworded);
  record(entry);
  if (!patch) return;
  takePatch(patch, entry.seq, stale);
  if (entry.command?.type === "device.enrol") return;
  const isMine = entry.hidden ? Boolean(entry.next_commitment) : entry.author === table.me.value;
  if (isMine) closeDigest();
  if (entry.reworded) readAgain();
  if (entry.hidden) {
    if (isMine) toast(t("Les dés ont roulé derrière l’écran du MJ.", "The dice fell behind the GM’s screen."));
  } else {
    announce(entry.text);
    if (isMine && entry.result.warnings?.length) toast(entry.result.warnings.join(" "));
  }
}

function forgetAnswers(seq: number) {
  forget();
  forgetDetails(seq);
  era.value++;
}

/** Words were masked or erased, and may be anywhere that this page has kept. A form that quotes none stays open. */
function dropOldWords(seq: number) {
  forgetAnswers(seq);
  hush();
  for (const dialog of modals.value) {
    if (dialog.querySelector("blockquote") || !dialog.querySelector("form")) dialog.close();
  }
}
