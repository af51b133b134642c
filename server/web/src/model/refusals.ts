// The server's refusals begin with the key of the field at fault, which is for programs.

import { capitalised, typeset } from "../kit/language";
import { toast } from "../kit/notices";
import { Problem } from "../link/http";
import { catalogue, labelOf } from "./catalogue";
import { games } from "./table";

/** Beside its field, a message need not name it. */
export function withoutPath({ message, field }: Problem) {
  return message.startsWith(field) ? capitalised(message.slice(field.length).replace(/^\s?:\s/, "")) : message;
}

/** Away from its field, a message names it by its word, in whichever game has one. */
export function inWords(problem: Problem) {
  const { message, field } = problem;
  if (!field || !message.startsWith(field)) return message;
  const key =
    field
      .split(".")
      .filter((step) => !/^\d+$/.test(step))
      .at(-1) ?? field;
  const game = games().find(({ words }) => Object.hasOwn(words, key));
  const hasWord = game || Object.hasOwn(catalogue.value.core.words, key);
  // What has no word is either a key, or a name that the table made up.
  return hasWord || !/^[a-z_]+$/.test(key) ? labelOf(key, game) + message.slice(field.length) : withoutPath(problem);
}

/** For a promise whose failure has no field or form to stand beside. */
export const complain = (error: Error) => toast(error instanceof Problem ? typeset(inWords(error)) : error.message);
