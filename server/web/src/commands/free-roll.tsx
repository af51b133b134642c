// A roll outside the rules: tap dice into the notation, or type it.

import { firstBlank } from "../forms/form";
import { signalInput } from "../forms/inputs";
import type { Foresight } from "../forms/previews";
import { Button } from "../kit/controls";
import { openDialog, useClose } from "../kit/dialog";
import { DieFigure } from "../kit/dice";
import { say, t, typeset } from "../kit/language";
import { commandOf } from "../model/catalogue";
import { withoutPath } from "../model/refusals";
import { isStaff, myCharacters } from "../model/table";
import { ArgumentFields } from "./ArgumentFields";
import { useArguments } from "./arguments";
import { CheatSheet } from "./CheatSheet";
import { OrderDialog } from "./OrderDialog";
import { controlsAnyone } from "./rights";
import { openSavedRoll } from "./saved-rolls";

const ROLL = { type: "roll", args: {} };
const USUAL_SIDES = [4, 6, 8, 10, 12, 20, 100, "F"] as const;
type Sides = (typeof USUAL_SIDES)[number];

/** "2d6" and another d6 make "3d6"; and a d8, "2d6+1d8". */
function withDie(notation: string, sides: Sides) {
  const sameDice = new RegExp(`(\\d+)d${sides}$`, "i");
  if (sameDice.test(notation)) return notation.replace(sameDice, (_, count) => `${Number(count) + 1}d${sides}`);
  return notation ? `${notation}+1d${sides}` : `1d${sides}`;
}

const Tray = ({ onTap }: { onTap: (sides: Sides) => void }) => (
  <div class="tray">
    {USUAL_SIDES.map((sides) => (
      <button
        type="button"
        class="step"
        aria-label={
          sides === "F" ? t("Ajouter un dé Fate", "Add a Fate die") : t(`Ajouter un d${sides}`, `Add a d${sides}`)
        }
        onClick={({ currentTarget }) => (signalInput(currentTarget), onTap(sides))}
      >
        {sides === "F" ? (
          // A plus would be taken for a button that adds something.
          <span class="fate-die">
            <DieFigure sides={3} face={2} marks={["fate"]} />
            <b>F</b>
          </span>
        ) : (
          <DieFigure sides={sides} face={sides} />
        )}
      </button>
    ))}
  </div>
);

/** On a phone the keyboard would cover the dice. */
const focus = (dialog: HTMLDialogElement) =>
  matchMedia("(pointer: coarse)").matches ? dialog.querySelector<HTMLElement>("[type=submit]") : firstBlank(dialog);

function FreeRoll({ character = isStaff() ? undefined : myCharacters()[0] }: { character?: string }) {
  const [form, close] = [useArguments(ROLL, { start: { character } }), useClose()];
  const { notation = "", label } = form.args;
  const field = form.resolved?.arguments.find(({ name }) => name === "notation");

  function forecast({ preview, problem }: Foresight) {
    if (notation && problem) return <p class="verdict-of-typing mistake">{typeset(withoutPath(problem))}</p>;
    if (preview?.odds) return null;
    const hint = preview
      ? t("Les chances de ce jet ne peuvent pas être calculées.", "The odds of this roll cannot be worked out.")
      : t("Touchez des dés, ou écrivez votre jet.", "Tap some dice, or type your roll.");
    return <p class="verdict-of-typing muted">{hint}</p>;
  }

  const save = () => (close(), openSavedRoll({ character: form.args.character }, { name: label, notation }));
  return (
    <OrderDialog
      title={say(commandOf(ROLL.type).caption)}
      {...{ order: ROLL, form, forecast, focus }}
      head={<Tray onTap={(sides) => form.set(field!, withDie(notation, sides))} />}
      links={
        <>
          <CheatSheet />
          {controlsAnyone() && (
            <Button look="quiet" icon="sheet" onClick={save}>
              {t("Enregistrer sur la fiche", "Save to the sheet")}
            </Button>
          )}
        </>
      }
    >
      <ArgumentFields form={form} placeholders={{ notation: "2d6+3, 4d6dl1, 3d6!, d100<=45" }} />
    </OrderDialog>
  );
}

export const openFreeRoll = () => openDialog(<FreeRoll />);

export const openFreeRollFor = (character?: string) => openDialog(<FreeRoll character={character} />);
