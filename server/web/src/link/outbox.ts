// Sending commands exactly once. A command keeps its id, in storage, until the server has answered it.

import type { Json } from "../kit/json";
import { t } from "../kit/language";
import { isToastShown, toast } from "../kit/notices";
import { tab } from "../kit/storage";
import { raise } from "../model/alarms";
import { ask, table } from "../model/table";
import type { Order } from "../protocol/commands";
import type { Entry } from "../protocol/entries";
import { advance, checkAnswer, commitmentIn, memory, type Position, seal, type Sent, startAfresh } from "./checking";
import { type Call, Problem } from "./http";

type Attempt = { sent: Sent; held: Position; resends: number };

const RETRY_MS = 1000;
const RESENDS = 2;
const PAGE_ENTRIES = 1000;

const shelfKey = () => `attempt.${table.me.value}`;

export const restored = () =>
  t(
    "Le journal du serveur est revenu en arrière, comme après la restauration d’une sauvegarde.",
    "The server’s log has gone back in time, as it does when a backup is restored.",
  );

export async function send(order: Order): Promise<Entry> {
  if (table.sending.value) {
    throw new Problem({
      detail: t("Votre action précédente est encore en route.", "Your last action is still on its way."),
    });
  }
  return deliver({ sent: seal(order), held: memory.position, resends: 0 });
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
        if (!(error instanceof Problem && error.code === "stale_commitment")) throw error;
        await requireCause(attempt, error);
        if (attempt.resends === RESENDS) throw rollingElsewhere();
        toast(
          t(
            "Votre graine de dés vient de changer, comme le montre le journal. Votre action est envoyée de nouveau.",
            "Your dice seed has just changed, as the log shows. Your action is being sent anew.",
          ),
        );
        // That command is void for good. Its id must not serve again: the new seed may have been picked to suit it.
        attempt = { sent: seal(attempt.sent), held: memory.position, resends: attempt.resends + 1 };
      }
    }
  } finally {
    tab.set(shelfKey(), undefined);
    table.sending.value = false;
  }
}

async function post({ sent, held, resends }: Attempt) {
  const reply: { entry: Entry; command?: Json } = await untilAnswered("commands", { body: sent }).catch((refusal) => {
    memory.refused = sent;
    throw refusal;
  });
  const { seq, hash, next_commitment } = reply.entry;
  // A new entry in an old place: a backup was restored.
  if (seq <= held.seq) memory.position = { seq, hash, commitment: next_commitment ?? held.commitment };
  checkAnswer({ ...reply, sent }, resends > 0);
  return reply.entry;
}

/** The new commitment must be in an entry of the chain. */
async function requireCause({ sent, held }: Attempt, { commitment }: Problem) {
  const causes = await causesSince(held);
  const isExplained = commitment !== held.commitment && causes.some((entry) => commitmentIn(entry) === commitment);
  if (!isExplained || causes.some((entry) => entry.command?.id === sent.id))
    throw raise("stale", { sent, refusal: { commitment }, since: `${held.seq}:${held.hash}` });
}

/** The later entries that changed the commitment. */
async function causesSince(held: Position) {
  const causes: Entry[] = [];
  for (let after = held.seq - 1; ;) {
    const { entries, more }: { entries: Entry[]; more: boolean } = await untilAnswered("entries", {
      query: { after, limit: PAGE_ENTRIES },
    });
    if (after < held.seq && entries[0]?.hash !== held.hash) {
      await startAfresh(() => untilAnswered("me"));
      const detail = `${restored()} ${t("Rien n’a été joué : recommencez.", "Nothing was played: try again.")}`;
      throw new Problem({ status: 409, detail });
    }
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
