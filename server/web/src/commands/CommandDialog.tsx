// The form of any command, of an answer to a request, or of a move's choice.

import { useState } from "preact/hooks";
import { Button } from "../kit/controls";
import { openDialog } from "../kit/dialog";
import { equal, isMap, type Json } from "../kit/json";
import { say, t } from "../kit/language";
import type { Problem } from "../link/http";
import { commandOf, gameOfCommand } from "../model/catalogue";
import { waiting } from "../model/moves";
import { findName, live } from "../model/table";
import type { Order } from "../protocol/commands";
import type { Move, MoveChoice } from "../protocol/moves";
import type { RollRequest } from "../protocol/state";
import { ArgumentFields } from "./ArgumentFields";
import { type Asks, useArguments } from "./arguments";
import { OrderDialog, type OrderProps } from "./OrderDialog";

export type Opening = Asks &
  Pick<OrderProps, "problem" | "gone" | "links" | "children"> & {
    title?: string;
    /** What is being done, where the title names only the value that was tapped. */
    about?: string;
    /** The move that it is for, in words. */
    prompt?: string;
    /** Opens the history of the value that was tapped. */
    history?: () => void;
    placeholders?: Record<string, string>;
  };

const those = (args: Json, test: (name: string) => boolean) =>
  Object.fromEntries(Object.entries(args).filter(([name]) => test(name)));

/** Given arguments are settled, but for lists and maps, which the form starts from. With `only`, those alone are open. */
export function CommandDialog({ order: { type, args }, ...opening }: Opening & { order: Order }) {
  const { caption, gm_args, args: schema } = commandOf(type);
  const { title = say(caption), prompt, needs, among, history, links } = opening;
  const isOpen = (name: string) =>
    opening.only
      ? opening.only.includes(name) || (gm_args.includes(name) && args[name] === undefined)
      : args[name] === undefined || Array.isArray(args[name]) || isMap(args[name]);
  const settled = those(args, (name) => !isOpen(name));
  const only = Object.keys(schema.properties).filter(isOpen);
  const form = useArguments(
    { type, args: settled },
    { only, needs, among, start: { ...those(args, isOpen), ...opening.start } },
  );
  const implied = form.resolved?.arguments.find(({ name, asked }) => !asked && name.endsWith(".0"))?.value;
  const about = [
    findName(settled.character ?? implied ?? ""),
    !prompt && gameOfCommand(type) && (opening.about ?? say(caption)),
  ];
  return (
    <OrderDialog
      {...{ title, form, prompt, problem: opening.problem, gone: opening.gone }}
      order={{ type, args: settled }}
      about={about.filter((text) => text && text !== title && !prompt?.includes(text)).join(" · ")}
      isLikelyARoll={Boolean(history)}
      links={
        history ? (
          <Button look="quiet" icon="history" onClick={() => history()}>
            {t("Historique de cette valeur", "History of this value")}
          </Button>
        ) : (
          links
        )
      }
    >
      <ArgumentFields form={form} placeholders={opening.placeholders} />
      {opening.children}
    </OrderDialog>
  );
}

/** A request, with the choices that it leaves to the player. */
function AnswerDialog({ order, title, prompt, problem, gone }: Opening & { order: Order }) {
  const form = useArguments(order);
  const [request] = useState<RollRequest | undefined>(() => live.requests.peek()[order.args.request]);
  const { caption } = commandOf((request?.command ?? order).type);
  return (
    <OrderDialog
      {...{ order, form, prompt, problem, gone }}
      title={title ?? say(caption)}
      least={request?.visibility}
      about={findName(order.args.character ?? "")}
    >
      <ArgumentFields form={form} />
    </OrderDialog>
  );
}

type ChoiceProps = { move: Move; choice: MoveChoice; problem?: Problem };

/** What sets a choice apart from its like, such as its target, can be changed in the form. */
function varyingIn({ choices }: Move, { command: { type, args }, needs }: MoveChoice) {
  const alike = choices.filter((other) => other.command.type === type && !other.needs && !needs);
  return alike.flatMap(({ command }) =>
    Object.keys({ ...args, ...command.args }).filter((name) => !equal(command.args[name], args[name])),
  );
}

/** It follows its move, whose prompt and options change as the others play. */
function ChoiceDialog({ move: opened, choice, problem }: ChoiceProps) {
  const { command: order, needs = [], may_add = [], label } = choice;
  const move = [...waiting.moves.value, ...waiting.others.value].find(({ id }) => id === opened.id);
  const gone = !move && t("Trop tard : cette action n’est plus attendue.", "Too late: this move is no longer open.");
  const common = { order, problem, gone, prompt: (move ?? opened).prompt };
  if (order.type === "answer") return <AnswerDialog {...common} />;
  const varying = varyingIn(opened, choice);
  const current = move?.choices.find((other) => equal(other.command, order)) ?? choice;
  return (
    <CommandDialog
      {...common}
      only={[...needs, ...may_add, ...varying]}
      needs={needs}
      among={current.options}
      title={needs.length || !varying.length ? label : undefined}
    />
  );
}

export const openCommand = (order: Order, opening: Opening = {}) =>
  openDialog(<CommandDialog order={order} {...opening} />);

export const openAnswer = (order: Order, opening: Opening = {}) =>
  openDialog(<AnswerDialog order={order} {...opening} />);

export const openChoice = (move: Move, choice: MoveChoice, problem?: Problem) =>
  openDialog(<ChoiceDialog {...{ move, choice, problem }} />);
