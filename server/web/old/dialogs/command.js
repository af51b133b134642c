// Starting a command: in one tap, or through a form made from its schema.

/** @import { Asking, Opening } from "./order-form.js" */
import { rehearse } from "../forms/rehearsing.js";
import { schemaField } from "../forms/schema.js";
import { rollsRealDice } from "../forms/real-dice.js";
import { merge } from "../../src/kit/json";
import { say } from "../../src/kit/language";
import { complain } from "../../src/kit/notices";
import { Problem } from "../../src/link/http";
import { send } from "../../src/link/outbox";
import { commandOf, gameOfCommand, shareOf } from "../../src/model/catalogue";
import { findName, isGm, nameOf, plays, table } from "../model/table.js";
import { isPlay, openOrderForm } from "./order-form.js";

/**
 * In one tap. A refusal opens the form, so that it can be read and acted on.
 * @param {Order} order
 * @param {string} title
 */
export async function sendAtOnce(order, title) {
  const open = order.type === "answer" ? openAnswer : openCommand;
  if (rollsRealDice() && isPlay(order.type)) return open(order, { title });
  try {
    await send(merge({}, order));
  } catch (problem) {
    if (!(problem instanceof Problem)) throw problem;
    open(order, { title, problem });
  }
}

/**
 * Given arguments are settled, but for lists, which the form starts from.
 * @param {Order} order
 * @param {Opening} [opening]
 */
export function openCommand({ type, args }, opening = {}) {
  const { caption, gm_args, player_choices, alternatives, group, role, args: schema } = commandOf(type);
  const fixed = Object.fromEntries(Object.entries(args).filter(([, value]) => !Array.isArray(value)));
  const game = gameOfCommand(type);
  const { open, needs = [], options, start, label } = opening.asks ?? {};
  /** @param {string} name */
  const only = (name) => (gm_args.includes(name) ? isGm() : (open?.includes(name) ?? true));
  const asked = { ...schema, required: [...(schema.required ?? []), ...needs] };
  const field = schemaField(asked, start ?? args, { game, type, fixed, only, options });
  const orderWith = (/** @type {Json} */ given) => ({ type, args: merge({}, { ...fixed, ...given }) });
  const read = () => orderWith(field.read());
  keepApart(field, alternatives);
  if (game) rehearse(field, orderWith);
  const isAskable = isGm() && isPlay(type) && (group || "character" in schema.properties);
  /** A GM mostly asks players for their rolls, and rolls for the rest. @param {boolean} drawsDice @returns {Asking} */
  function asking(drawsDice) {
    const { character } = read().args;
    if (!isAskable || !(drawsDice || player_choices.length)) return "never";
    return role === "player" && (group || (character && !plays(character))) ? "first" : "second";
  }
  const about = [fixed.character && nameOf(fixed.character), opening.title && game && (label ?? say(caption))];
  const title = opening.title ?? say(caption);
  return openOrderForm(
    read,
    field,
    about.filter((text) => text && text !== title),
    { ...opening, title },
    asking,
  );
}

/** Choosing one of these arguments takes the others away. @param {Field} field @param {string[]} names */
function keepApart(field, names) {
  const rivals = names.flatMap((name) => field.child?.(name) ?? []);
  for (const chosen of rivals) {
    const others = rivals.filter((other) => other !== chosen);
    chosen.node.addEventListener("input", () => chosen.read() && others.forEach((other) => other.clear?.()));
  }
}

/** A request, with the choices that it leaves to the player. @param {Order} order @param {Opening} opening */
export function openAnswer({ args }, opening) {
  const request = table.live.requests[args.request];
  if (!request) return opening.problem && complain(opening.problem);
  const { type } = request.command;
  const { schema, args: asked } = shareOf(request.command, args.character);
  const fixed = { ...asked, character: args.character };
  const field = schemaField(
    schema,
    {},
    { game: gameOfCommand(type), type, fixed, only: (name) => commandOf(type).player_choices.includes(name) },
  );
  const orderWith = (/** @type {Json} */ given) => ({ type: "answer", args: { ...args, args: given } });
  const read = () => orderWith(field.read());
  rehearse(field, orderWith);
  return openOrderForm(read, field, [findName(args.character)].filter(Boolean), {
    ...opening,
    least: request.visibility,
  });
}
