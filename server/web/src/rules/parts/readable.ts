// Which of the names that the server lists for a rule are worth offering in one of its fields. The server judges the rest.

import type { Readable } from "../../protocol/definitions";
import { keyOf } from "../controls/spelling";
import type { Part } from "../draft";
import { chainOf, inherited, namesAt, placeOfAction, type Spot } from "./shape";

const OF_THE_ROLL = ["total", "dice", "des"];
const OF_THE_OUTCOME = ["success", "reussite", "critical", "critique", "outcome", "issue"];
const OF_A_CHANGE = ["amount", "montant", "excess", "exces"];
const OF_THE_TARGET = ["opponent", "adversaire"];
const ASKED_ONCE_READ = ["stat", "carac", "modifier", "modificateur", "difficulty", "difficulte"];

/** An action's fields, in the order in which they are played. The others come after them. */
const STEPS = ["given", "requires", "cost", "dice", "roll", "outcome"];

const headOf = ({ formula }: Readable) => keyOf(formula).split(".")[0];

/** The named dice that have not fallen at that step of an action, and the target while one roll serves several. */
function unknownIn(spot: Spot, action: Part, step: string) {
  const isBy = (last: string) => STEPS.slice(0, STEPS.indexOf(last) + 1).includes(step);
  const dice = chainOf(spot.game, action)
    .reverse()
    .flatMap((each) => each.dice ?? [])
    .map(({ name }) => keyOf(name));
  const rolled = step === "dice" ? dice.slice(0, dice.indexOf(keyOf(spot.part.name))) : [];
  const isForAll = inherited(spot.game, action, "targets") === "several" && isBy("outcome") && !isBy("cost");
  return [...(isBy("dice") ? dice.filter((name) => !rolled.includes(name)) : []), ...(isForAll ? OF_THE_TARGET : [])];
}

function wordsUnknownIn({ game }: Spot, action: Part, step: string) {
  const hasTotal = inherited(game, action, "roll") && (step === "outcome" || !STEPS.includes(step));
  return [...(hasTotal ? [] : OF_THE_ROLL), ...(STEPS.includes(step) ? OF_THE_OUTCOME : [])];
}

function takesDice({ path }: Spot, key: string) {
  if (key === "when" || key === "keep") return path.at(-2) === "outcomes";
  return path.at(-2) !== "cost" && !["formula", "min", "max"].includes(key);
}

/** For the field `key` of the part at that spot. */
export function readableAt(spot: Spot, key: string): Readable[] {
  const { game, part, path, trail, told } = spot;
  let [names, action] = [namesAt(spot), path[0] === "tests" ? trail[0] : undefined];
  let step = path.length === 4 && path[2] === "outcomes" ? "outcome" : String(path[2] ?? key);
  // For each item, it is read as the action that is run begins.
  if (part.each && key === "when") {
    names = told.names?.[placeOfAction(spot, part.run)] ?? names;
    [action, step] = [game.tests?.find(({ name }) => name === part.run), "requires"];
  }
  const moment = path[0] === "triggers" && trail[0].on;
  const hasAmount = moment === "loss" || moment === "gain" || (moment === "threshold" && path.length > 2);
  const words = [
    ...(key === "keep" ? [] : ["face"]),
    ...(hasAmount ? [] : OF_A_CHANGE),
    ...(action ? wordsUnknownIn(spot, action, step) : []),
  ];
  // The language's words give way to a game's own names, which are their own labels.
  const own = names.filter((name) => keyOf(name.label) === headOf(name)).map(headOf);
  const unknown = [...words.filter((word) => !own.includes(word)), ...(action ? unknownIn(spot, action, step) : [])];
  return names.filter((name) => !unknown.includes(headOf(name)) && (name.type !== "dice" || takesDice(spot, key)));
}

/** What a new comparison begins with. If it can, it does not make its action ask one more question. */
export const likeliest = (names: Readable[]): Readable | undefined =>
  names.find(({ formula }) => formula === "@face") ??
  names.find((name) => name.type !== "flag" && !ASKED_ONCE_READ.includes(headOf(name))) ??
  names[0];
