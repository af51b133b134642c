// Rolling the turn order, and adding to it by hand.

import { useSignal } from "@preact/signals";
import { Folded } from "../commands/Field";
import { useManner } from "../commands/manner";
import { AmountField, bind, FlagField, signalInput, TextField } from "../forms/inputs";
import { ChipsField, SelectField } from "../forms/pickers";
import { SendingDialog } from "../forms/previews";
import { Button } from "../kit/controls";
import { openDialog, useClose } from "../kit/dialog";
import { say, t } from "../kit/language";
import { send } from "../link/outbox";
import { commandOf, labelOf } from "../model/catalogue";
import { cast, characterOf, hasPlayer, nameOf, rollsRealDice, shown } from "../model/table";
import { participants } from "./fighters";
import "../css/fight-dialogs.css";

export const openTurnRoll = () => openDialog(cast().length ? <TurnRoll /> : <Addition />);
export const openAddition = () => openDialog(<Addition />);

const optionOf = (id: string) => ({
  value: id,
  label: characterOf(id)?.offstage ? t(`${nameOf(id)} (en coulisses)`, `${nameOf(id)} (offstage)`) : nameOf(id),
});

/** Those who would take a turn. Each group is offered only if it fits in a turn order. */
function groups() {
  const most: number = commandOf("turns.roll").args.properties.characters.maxItems;
  const everyone = cast().filter((id) => !characterOf(id)?.offstage && !characterOf(id)?.down);
  const players = everyone.filter(hasPlayer);
  return { everyone: everyone.length > most ? [] : everyone, players: players.slice(0, most) };
}

/** Those who have no place yet, or else all of them again. In a crowd, only the players. */
function likelyCharacters() {
  const { everyone, players } = groups();
  const likely = everyone.length ? everyone : players;
  const newcomers = likely.filter((id) => !participants.value.includes(id));
  return newcomers.length ? newcomers : likely;
}

function TurnRoll() {
  const close = useClose();
  const characters = useSignal(likelyCharacters());
  const notation = useSignal<string | undefined>(shown.turn_notation.peek() ?? "1d20");
  const isLowestFirst = useSignal(Boolean(shown.turns.peek()?.lowest_first));

  const ticked = characters.value.filter(characterOf);
  const args = { characters: ticked, notation: notation.value, lowest_first: isLowestFirst.value };
  const manner = useManner({ type: "turns.roll", args });
  const order = { type: "turns.roll", args, ...manner.envelope };
  const { everyone, players } = groups();
  const shortcut = (label: string, ids: string[]) => (
    <Button
      aria-pressed={ids.length === ticked.length && ids.every((id) => ticked.includes(id))}
      onClick={(event) => ((characters.value = ids), signalInput(event.currentTarget))}
    >
      {label}
    </Button>
  );
  return (
    <SendingDialog
      title={say(commandOf(order.type).caption)}
      order={order}
      label={t("Lancer", "Roll")}
      run={() => send({ ...order, dice: manner.dice })}
    >
      <div class="lengths">
        {everyone.length > 0 && shortcut(t("Tout le monde", "Everyone"), everyone)}
        {players.length > 0 && players.length !== everyone.length && shortcut(t("Les joueurs", "The players"), players)}
        {shortcut(t("Personne", "Nobody"), [])}
      </div>
      <div class="fields">
        <ChipsField
          label={t("Qui lance ?", "Who rolls?")}
          path="characters"
          options={cast().map(optionOf)}
          {...bind(characters)}
        />
        <TextField label={labelOf("notation")} path="notation" {...bind(notation)}>
          <small>
            {t(
              "Pour ajouter une valeur de la fiche, écrivez son nom après @, comme dans 1d20+@dex.",
              "To add a number from the sheet, write its name after @, as in 1d20+@dex.",
            )}
          </small>
        </TextField>
        <FlagField label={labelOf("lowest_first")} {...bind(isLowestFirst)} />
      </div>
      <Folded title={manner.title} isInUse={rollsRealDice()}>
        {manner.fields}
      </Folded>
      <Button look="quiet" icon="plus" onClick={() => (close(), openAddition())}>
        {t("Ajouter un participant à la main", "Add a participant by hand")}
      </Button>
    </SendingDialog>
  );
}

function Addition() {
  const character = useSignal<string | undefined>(undefined);
  const name = useSignal<string | undefined>(undefined);
  const value = useSignal<number | string | undefined>(undefined);
  const absent = cast().filter((id) => !participants.value.includes(id));
  const who = character.value ? { character: character.value } : { name: name.value };
  return (
    <SendingDialog
      title={say(commandOf("turns.add").caption)}
      order={{ type: "turns.add", args: { ...who, value: value.value } }}
      label={t("Ajouter", "Add")}
    >
      <div class="fields">
        {absent.length > 0 && (
          <SelectField
            label={labelOf("character")}
            path="character"
            look="wide"
            mayBeBlank
            options={absent.map(optionOf)}
            {...bind(character)}
          />
        )}
        {!character.value && (
          <TextField label={labelOf("name")} path="name" {...bind(name)}>
            <small>
              {t(
                "Pour ce qui n’a pas de fiche : une horde, un piège, un incendie.",
                "For something that has no sheet: a horde, a trap, a fire.",
              )}
            </small>
          </TextField>
        )}
        <AmountField label={labelOf("value")} path="value" placeholder="12, 1d20+2" {...bind(value)} />
      </div>
    </SendingDialog>
  );
}
