// Saving a roll on a sheet, changing one and removing one.

import { drafted, SendingDialog, usePreview } from "../forms/previews";
import { Button, IconButton } from "../kit/controls";
import { Closed, Dialog, openDialog } from "../kit/dialog";
import { say, t } from "../kit/language";
import { send } from "../link/outbox";
import { commandOf, labelOf } from "../model/catalogue";
import { readable } from "../model/erased";
import { complain } from "../model/refusals";
import { characterOf } from "../model/table";
import { ArgumentFields } from "./ArgumentFields";
import { useArguments, withArguments } from "./arguments";
import { CheatSheet } from "./CheatSheet";
import { mistakeIn } from "./OrderDialog";

type Settled = { character?: string; saved_roll?: string };
type Start = { name?: string; notation?: string };

function SavedRollForm({ settled, start }: { settled: Settled; start: Start }) {
  const about = { type: "roll.save", args: settled };
  const form = useArguments(about, { only: [...(settled.character ? [] : ["character"]), "name", "notation"], start });
  const order = withArguments(about, { name: undefined, ...form.args });
  const foresight = usePreview(form.resolved && drafted(order));
  if (form.problem) return <Closed because={form.problem.message} />;
  return form.resolved ? (
    <SendingDialog
      title={say(commandOf(about.type).caption)}
      label={t("Enregistrer", "Save")}
      {...{ order, foresight }}
      foreseen={mistakeIn(order, foresight)}
    >
      <ArgumentFields form={form} />
      <CheatSheet />
    </SendingDialog>
  ) : null;
}

export const openSavedRoll = (settled: Settled, start: Start = {}) =>
  openDialog(<SavedRollForm {...{ settled, start }} />);

function SavedRolls({ character }: { character: string }) {
  const rolls = characterOf(character)?.saved_rolls;
  if (!rolls) return <Closed />;
  return (
    <Dialog title={labelOf("saved_rolls")}>
      <ul class="list arranged">
        {rolls.map(({ id, name, notation }) => (
          <li key={id} data-key={id}>
            <span>
              {readable(name)} <small>{notation}</small>
            </span>
            <IconButton
              icon="quill"
              label={t(`Modifier : ${readable(name)}`, `Edit: ${readable(name)}`)}
              onClick={() => openSavedRoll({ character, saved_roll: id }, { name, notation })}
            />
            <IconButton
              icon="close"
              label={t(`Retirer : ${readable(name)}`, `Remove: ${readable(name)}`)}
              onClick={() => send({ type: "roll.forget", args: { character, saved_roll: id } }).catch(complain)}
            />
          </li>
        ))}
      </ul>
      <div class="inline">
        <Button onClick={() => openSavedRoll({ character })}>{say(commandOf("roll.save").caption)}</Button>
      </div>
    </Dialog>
  );
}

export const openSavedRolls = (character: string) => openDialog(<SavedRolls character={character} />);
