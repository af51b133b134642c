// Temporary: the fields of a correction.
import { schemaField } from "../forms/schema.js";
import { diff, merge } from "../../src/kit/json";
import { commandOf, findCommand, gameOfCommand, labelOf, shareOf } from "../../src/model/catalogue";
import { fetchEntry } from "../model/journal.js";
import { ask, mayAct, mayRule, nameOf, table } from "../model/table.js";
const ruleOf = (entry) => entry.rule ?? entry.command.type;
/** Reads as the arguments that the GM has changed. @param {Entry} entry @returns {Promise<Field>} */
export async function correctionField(entry) {
  const [type, { schema, args, seq }] = [ruleOf(entry), await played(entry)];
  const fixed = { character: args.character, duel: args.duel };
  const game = gameOfCommand(type);
  // A correction follows the rules of its day.
  const shared = game?.screen.defined_by && (await ask("state", { query: { at: seq } })).state.systems[game.key];
  const field = schemaField(schema, args, { game, type, fixed, isPast: true, shared });
  const initial = field.read();
  return { ...field, read: () => diff(initial, field.read()) };
}

/**
 * An answer's arguments are its request's, and a correction's are its target's, each with its own on top.
 * @param {Entry} entry
 * @returns {Promise<{ schema: Json, args: Json, seq: number }>}
 */
async function played(entry) {
  const { type, args } = entry.command;
  if (!["answer", "correct", "reroll"].includes(type)) return { schema: commandOf(type).args, args, seq: entry.seq };
  const base = type === "answer" ? await answered(entry) : await played(await fetchEntry(args.entry));
  return { seq: entry.seq, ...base, args: merge(base.args, args.args ?? {}) };
}

/** The request has closed since, so it is read from the moment before. @param {Entry} answer */
async function answered({ seq, command: { args }, events }) {
  /** @type {{ state: State }} */
  const { state } = await ask("state", { query: { at: seq - 1 } });
  const { command, waiting } = state.requests[args.request];
  return shareOf(command, args.character ?? waiting.find((id) => events.some(({ data }) => data.character === id)));
}
