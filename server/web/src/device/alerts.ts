// Calling the viewer's attention: a count of what they have not read, one line on screen, and a chime.

import { batch, effect, signal, untracked } from "@preact/signals";
import type { Json } from "../kit/json";
import { t } from "../kit/language";
import { announce, modals, toast } from "../kit/notices";
import { device } from "../kit/storage";
import { campaignId } from "../link/http";
import { waiting } from "../model/moves";
import { isLogInSight } from "../model/navigation";
import { ask, findName, isReplaying, isStaff, table } from "../model/table";
import type { Entry } from "../protocol/entries";
import type { Move } from "../protocol/moves";
import { type Call, chime, vibrate, wakeSound } from "./chime";
import { isAwaited, isMine, isWhisperToMe, ruledOn } from "./concerns";
import { isVisible } from "./visibility";

export type Alert = { call: Call; title: string; words?: string; seq?: number };

/** How long the device stays quiet after any chime. */
const QUIET_MS: Record<Call, number> = { whisper: 3000, ruling: 3000, move: 10_000 };
const SHOWN_MS = 6000;
const NOTES_SEARCHED = 200;

/** The whispers and rulings that came while the log was out of sight, by `seq`. */
export const unread = signal<number[]>([]);
export const alert = signal<Alert | undefined>(undefined);

const past = { rangAt: -Infinity, wasMine: false, hasMoves: false, isWhole: false, rewordings: 0 };

/** The device keeps the entry up to which whispers were read, and none of their words. */
const readKey = () => `read.${campaignId}.${table.me.value}`;
const isReading = () => isVisible.value && isLogInSight.value && !isReplaying();

export const dismissAlert = () => void (alert.value = undefined);

export function startAlerts() {
  for (const gesture of ["click", "keydown"]) addEventListener(gesture, () => void wakeSound(), { capture: true });
  effect(() => {
    if (!unread.value.length || !isReading()) return;
    untracked(() => device.set(readKey(), Math.max(table.seq.value, ...unread.value)));
    unread.value = [];
  });
  // A line about an entry stays for as long as that entry is unread.
  effect(() => {
    const shown = alert.value;
    if (!shown || !isVisible.value || (shown.seq && unread.value.includes(shown.seq))) return;
    const timer = setTimeout(dismissAlert, SHOWN_MS);
    return () => clearTimeout(timer);
  });
}

/** For each message of the socket, before the model takes it. */
export function notice(message: Json) {
  if (message.type === "entry") noticeEntry(message.entry);
  else if (message.type === "waiting") noticeMoves(message.moves);
  else if (message.type === "reset") forgetUnread();
  else if (message.type === "state" && !past.isWhole) catchUp(message.seq).catch(() => (past.isWhole = false));
}

function noticeEntry(entry: Entry) {
  past.wasMine = isMine(entry);
  if (entry.reworded) past.rewordings++;
  if (entry.reworded || entry.changed?.includes(alert.value?.seq ?? 0)) dismissAlert();
  const struck: number[] | undefined = entry.result?.undone;
  if (struck) unread.value = unread.value.filter((seq) => !struck.includes(seq));
  if (isWhisperToMe(entry)) return raise(whisper(entry));
  const { rewordings } = past;
  ruledOn(entry).then(
    (subject) => subject && raise(ruling(entry, subject, rewordings === past.rewordings)),
    () => {},
  );
}

/** Staff, who answer most of a fight, are called only when nothing was waiting for them. */
function noticeMoves(moves: Move[]) {
  const [before, now] = [waiting.moves.value.filter(isAwaited), moves.filter(isAwaited)];
  const fresh = now.find(({ id }) => !before.some((move) => move.id === id));
  const isNews = past.hasMoves && !past.wasMine && !(isStaff() && before.length);
  past.hasMoves = true;
  if (!now.length && alert.value?.call === "move") dismissAlert();
  if (!fresh || !isNews || isReplaying()) return;
  const name = fresh.character && findName(fresh.character);
  const title = name ? t(`À vous de jouer : ${name}`, `Your move: ${name}`) : t("À vous de jouer", "Your move");
  raise({ call: "move", title });
}

function forgetUnread() {
  dismissAlert();
  unread.value = [];
  past.isWhole = false;
  past.rewordings++;
}

/** The whispers that came while the page was closed, or too far behind. The digest tells of rulings. */
async function catchUp(head: number) {
  past.isWhole = true;
  const [read, { rewordings }] = [device.get(readKey()) ?? Infinity, past];
  const query = { type: "note", before: head + 1, limit: NOTES_SEARCHED };
  const notes: Entry[] = read < head ? (await ask("entries", { query })).entries : [];
  const missed = notes.filter((note) => note.seq > read && isWhisperToMe(note));
  if (!missed.length) return void (unread.value.length || device.set(readKey(), head));
  batch(() => {
    unread.value = [...new Set([...unread.value, ...missed.map(({ seq }) => seq)])];
    if (rewordings === past.rewordings) raise(whisper(missed.at(-1)!));
  });
}

const whisper = ({ seq, author_name, on_behalf_of_name: name = author_name, command }: Entry): Alert => ({
  call: "whisper",
  title: t(`${name} vous chuchote`, `${name} whispers to you`),
  words: command.args.text,
  seq,
});

function ruling({ seq, command: { type, args } }: Entry, subject: "contest" | "roll", mayQuote: boolean): Alert {
  const title =
    type === "uphold" && subject === "contest"
      ? t("Votre contestation est rejetée", "Your contest is turned down")
      : subject === "contest"
        ? t("Votre contestation est acceptée", "Your contest is accepted")
        : {
            uphold: t("Votre action est maintenue", "Your action stands"),
            correct: t("Votre action est corrigée", "Your action is corrected"),
            reroll: t("Votre jet est relancé", "Your roll is rolled again"),
          }[type] || t("Votre action est annulée", "Your action is undone");
  return { call: "ruling", title, words: mayQuote ? args.reason : undefined, seq };
}

function raise(raised: Alert) {
  const { call, title, seq } = raised;
  batch(() => {
    // The dock shows a move anyway, so it does not take the line from something unread.
    if (seq || !unread.value.includes(alert.value?.seq ?? 0)) alert.value = raised;
    if (seq && !unread.value.includes(seq)) unread.value = [...unread.value, seq];
  });
  if (isReplaying()) return;
  if (modals.value.length) toast(title);
  else announce(title);
  if (performance.now() - past.rangAt < QUIET_MS[call]) return;
  past.rangAt = performance.now();
  chime(call);
  vibrate(call);
}
