// Sending commands exactly once. A command keeps its id, in storage, until the server has answered it.

import type { Json } from "../kit/json";
import { t } from "../kit/language";
import { isToastShown, toast } from "../kit/notices";
import { tab } from "../kit/storage";
import { ALARMS, raise } from "../model/alarms";
import { seqIn } from "../model/signatures";
import { ask, table } from "../model/table";
import type { Order } from "../protocol/commands";
import type { Device, Entry } from "../protocol/entries";
import {
  advance,
  checkAnswer,
  commitmentIn,
  lostPin,
  memory,
  type Position,
  seal,
  type Sent,
  startAfresh,
} from "./checking";
import { isEnrolled, noteDevice, ownKey } from "./device";
import { type Call, Problem } from "./http";

type Attempt = { sent: Sent; held: Position; resends: number };

const RETRY_MS = 1000;
const RESENDS = 2;
const PAGE_ENTRIES = 1000;

const shelfKey = () => `attempt.${table.me.value}`;

export async function send(order: Order): Promise<Entry> {
  if (table.sending.value) {
    throw new Problem({
      detail: t("Votre action précédente est encore en route.", "Your last action is still on its way."),
    });
  }
  return deliver({ sent: seal(order), held: memory.position, resends: 0 });
}

export async function enrol(call = ask) {
  const { devices }: { devices: Device[] } = await call("devices", { body: { key: ownKey() } });
  devices.forEach(noteDevice);
}

/** Sends again what a reload interrupted. */
export async function resumeSending() {
  const attempt = tab.get(shelfKey());
  if (attempt) await deliver(attempt);
}

async function deliver(attempt: Attempt): Promise<Entry> {
  table.sending.value = true;
  try {
    for (;;) {
      tab.set(shelfKey(), attempt);
      try {
        return await post(attempt);
      } catch (error) {
        if (!(error instanceof Problem)) throw error;
        if (error.code === "bad_signature")
          throw raise("signature", { sent: attempt.sent, refusal: { code: error.code } });
        if (error.code === "unknown_head") await requireLoss(attempt, error);
        if (error.code !== "stale_commitment") throw error;
        await requireCause(attempt, error);
        if (attempt.resends === RESENDS) throw rollingElsewhere();
        toast(
          t(
            "Votre graine de dés vient de changer, comme le montre le journal. Votre action est envoyée de nouveau.",
            "Your dice seed has just changed, as the log shows. Your action is being sent anew.",
          ),
        );
        // That command is void for good. Its id must not serve again: the new seed may have been picked to suit it.
        const resends = attempt.resends + 1;
        attempt = { sent: seal(attempt.sent, resends), held: memory.position, resends };
      }
    }
  } finally {
    tab.set(shelfKey(), undefined);
    table.sending.value = false;
  }
}

async function post({ sent, resends }: Attempt) {
  const play = () => untilAnswered("commands", { body: sent });
  if (sent.signature && !isEnrolled()) await enrol(untilAnswered);
  const reply: { entry: Entry; command?: Json } = await play()
    // Newer devices may have pushed this one out.
    .catch((refusal) => (refusal.code === "unknown_device" ? enrol(untilAnswered).then(play) : Promise.reject(refusal)))
    .catch((refusal) => {
      memory.refused = sent;
      throw refusal;
    });
  // A new entry in an old place.
  if (sent.signature && reply.entry.seq <= seqIn(sent.signature.head!)) throw await goneBack({ sent, ...reply });
  checkAnswer({ ...reply, sent }, resends > 0 || Boolean(sent.signature?.resent));
  return reply.entry;
}

/** The server says that it lacks an entry which the command named. Its log must agree. */
async function requireLoss({ sent }: Attempt, { code }: Problem) {
  const pins = [sent.signature?.head, sent.signature?.follows].flatMap((pin) => pin ?? []);
  const lost = await lostPin(untilAnswered, pins);
  throw lost ? await goneBack({ sent, ...lost }) : raise("stale", { sent, refusal: { code } });
}

async function goneBack(evidence: Json) {
  await startAfresh(untilAnswered, evidence);
  const detail = `${ALARMS.history} ${t("Rien n’a été joué : recommencez.", "Nothing was played: try again.")}`;
  return new Problem({ status: 409, detail });
}

/** The new commitment must be in an entry of the chain. */
async function requireCause({ sent, held }: Attempt, { commitment }: Problem) {
  const causes = await causesSince(held);
  const isExplained = commitment !== held.commitment && causes.some((entry) => commitmentIn(entry) === commitment);
  const isThisOne = ({ command, signature }: Entry) =>
    command?.id === sent.id || (signature && signature.value === sent.signature?.value);
  if (!isExplained || causes.some(isThisOne))
    throw raise("stale", { sent, refusal: { commitment }, since: `${held.seq}:${held.hash}` });
}

/** The later entries that changed the commitment. */
async function causesSince(held: Position) {
  const causes: Entry[] = [];
  for (let after = held.seq - 1; ;) {
    const { entries, more }: { entries: Entry[]; more: boolean } = await untilAnswered("entries", {
      query: { after, limit: PAGE_ENTRIES },
    });
    if (after < held.seq && entries[0]?.hash !== held.hash) throw await goneBack({ pin: `${held.seq}:${held.hash}` });
    entries.forEach(advance);
    causes.push(...entries.filter((entry) => entry.seq > held.seq && commitmentIn(entry)));
    if (!more || !entries.length) return causes;
    after += entries.length;
  }
}

const rollingElsewhere = () =>
  new Problem({
    status: 409,
    detail: t(
      "Des dés sont lancés en votre nom depuis un autre appareil : voyez le journal. Rien n’a été joué d’ici.",
      "Dice are being rolled in your name from another device: see the log. Nothing was played from here.",
    ),
  });

async function untilAnswered(path: string, call?: Call) {
  for (;;) {
    try {
      return await ask(path, call);
    } catch (error) {
      if (!(error instanceof Problem && error.inconclusive)) throw error;
      await waitToRetry();
    }
  }
}

function waitToRetry() {
  if (!isToastShown()) {
    toast(
      t(
        "Pas de réponse. Votre action sera renvoyée, et ne comptera qu’une fois.",
        "No answer yet. Your action will be sent again, and will count only once.",
      ),
    );
  }
  return new Promise((resolve) => setTimeout(resolve, RETRY_MS));
}
