// Sending commands exactly once. A command keeps its id, in storage, until the server has answered it.

import { t } from "../kit/language.js";
import { toast } from "../kit/notices.js";
import { tab } from "../kit/storage.js";
import { ask, changed, table } from "../model/table.js";
import { Problem, randomId } from "./http.js";

const RETRY_MS = 1000;

const shelfKey = () => `unanswered.${table.me}`;

/** @param {Order} order @returns {Promise<Entry>} */
export async function send(order) {
  if (table.sending) {
    throw new Problem({
      detail: t("Votre action précédente est encore en route.", "Your last action is still on its way."),
    });
  }
  return deliver(sealed(order));
}

/** Sends again what a reload interrupted. */
export async function resumeSending() {
  const command = tab.get(shelfKey());
  if (command) await deliver(command);
}

/** The id is drawn after the commitment is seen, so that the server cannot choose the dice. @param {Order} order */
const sealed = (order) => ({ ...order, commitment: table.commitment, id: randomId() });

/** @param {Order} command @returns {Promise<Entry>} */
async function deliver(command) {
  table.sending = true;
  changed();
  try {
    for (;;) {
      tab.set(shelfKey(), command);
      try {
        /** @type {{ entry: Entry }} */
        const { entry } = await ask("commands", { body: command });
        table.commitment = entry.next_commitment ?? table.commitment;
        return entry;
      } catch (error) {
        if (!(error instanceof Problem)) throw error;
        if (error.code === "stale_commitment") {
          table.commitment = error.commitment;
          command = sealed(command);
        } else if (error.inconclusive) await waitToRetry();
        else throw error;
      }
    }
  } finally {
    tab.set(shelfKey(), undefined);
    table.sending = false;
    changed();
  }
}

function waitToRetry() {
  if (!document.querySelector(".toast")) {
    toast(
      t(
        "Pas de réponse. Votre action sera renvoyée, et ne comptera qu’une fois.",
        "No answer yet. Your action will be sent again, and will count only once.",
      ),
    );
  }
  return new Promise((resolve) => setTimeout(resolve, RETRY_MS));
}
