// Starting a command: in one tap, or through a form, whose code is fetched when it is first opened.

import { effect, signal } from "@preact/signals";
import { merge } from "../kit/json";
import { later } from "../kit/later";
import { Problem } from "../link/http";
import { send } from "../link/outbox";
import { complain } from "../model/refusals";
import { rollsRealDice, table } from "../model/table";
import type { Order } from "../protocol/commands";
import type { Move, MoveChoice } from "../protocol/moves";
import { isPlay } from "./rights";

const forms = () => import("./forms");

export const openCommand = later(forms, "openCommand");
export const openAnswer = later(forms, "openAnswer");
export const openChoice = later(forms, "openChoice");
export const openPalette = later(forms, "openPalette");
export const openFreeRoll = later(forms, "openFreeRoll");
export const openWhisper = later(forms, "openWhisper");
export const openExtra = later(forms, "openExtra");
export const openAdjustment = later(forms, "openAdjustment");
export const openSavedRoll = later(forms, "openSavedRoll");
export const openSavedRolls = later(forms, "openSavedRolls");
export const openNote = () => openCommand({ type: "note", args: {} });

/** Real dice need the form. So does a refusal, so that it can be read and acted on. */
async function sendOr(order: Order, open: (problem?: Problem) => unknown) {
  if (rollsRealDice() && isPlay(order.type)) return open();
  try {
    await send(merge({}, order));
  } catch (problem) {
    if (!(problem instanceof Problem)) throw problem;
    open(problem);
  }
}

export const sendAtOnce = (order: Order, title: string) =>
  sendOr(order, (problem) => (order.type === "answer" ? openAnswer : openCommand)(order, { title, problem }));

/** In one tap, unless it leaves something to fill in or to read first. */
export function playChoice(move: Move, choice: MoveChoice) {
  if (choice.needs || choice.notices) return openChoice(move, choice);
  return sendOr(choice.command, (problem) => openChoice(move, choice, problem));
}

const taps = signal<{ character?: string; name: string; amount: number }[]>([]);

effect(() => {
  const [args, ...rest] = taps.value;
  if (!args || table.sending.value) return;
  taps.value = rest;
  send({ type: "extra.change", args }).catch(complain);
});

/** One step up or down on an extra. Taps that come while a command is on its way add up, and go together after it. */
export function nudge(character: string | undefined, name: string, by: number) {
  const last = taps.value.at(-1);
  const addsUp = last && last.character === character && last.name === name && last.amount * by > 0;
  taps.value = addsUp
    ? [...taps.value.slice(0, -1), { ...last, amount: last.amount + by }]
    : [...taps.value, { character, name, amount: by }];
}
