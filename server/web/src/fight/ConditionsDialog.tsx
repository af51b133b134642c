// Giving a character a condition in one tap, and lengthening, shortening or clearing those that it has.

import { useSignal } from "@preact/signals";
import { Form } from "../forms/form";
import { bind, Fieldset, NumberField, TextField } from "../forms/inputs";
import { Button, IconButton } from "../kit/controls";
import { Closed, Dialog, openDialog, useClose } from "../kit/dialog";
import { fold, t, typeset } from "../kit/language";
import { send } from "../link/outbox";
import { commandOf, gameOf } from "../model/catalogue";
import { rulesOf } from "../model/definition";
import { complain } from "../model/refusals";
import { characterOf, controls, live, nameOf } from "../model/table";
import type { Condition } from "../protocol/state";
import { conditionName, inRounds } from "./Conditions";
import { conditionsOf, steer } from "./fighters";
import "../css/fight-dialogs.css";

const MOST_SUGGESTIONS = 12;
const LENGTHS = [undefined, 1, 2, 3, 5];
const USUAL = [
  t("À terre", "Prone"),
  t("Étourdissement", "Stunned"),
  t("Poison", "Poisoned"),
  t("Saignement", "Bleeding"),
  t("Entrave", "Restrained"),
  t("Aveuglement", "Blinded"),
  t("Peur", "Frightened"),
  t("À couvert", "In cover"),
];
const UNTIL_CLEARED = t("Sans limite", "No limit");

export const openConditions = (id: string) => openDialog(<ConditionsDialog id={id} />);

/** The conditions that its rules read come first. Then come this table's own words, unless players do not know of their bearer or may not read them. */
function suggestionsFor(id: string) {
  const { characters, campaign } = live;
  const known = campaign.value.masked ? [] : Object.values(characters.value).filter(({ offstage }) => !offstage);
  const inUse = known.flatMap(({ conditions = [] }) => conditions.map(({ name }) => name));
  const taken = new Set(conditionsOf(id)?.map(({ name }) => fold(name)));
  const ruled = rulesOf(gameOf(characterOf(id)!.system))?.conditions?.map(({ name }) => name);
  return [...(ruled ?? []), ...inUse, ...USUAL]
    .filter((name) => !name.startsWith("[…") && !taken.has(fold(name)) && taken.add(fold(name)))
    .slice(0, MOST_SUGGESTIONS);
}

function ConditionsDialog({ id }: { id: string }) {
  const close = useClose();
  const name = useSignal<string | undefined>(undefined);
  const rounds = useSignal<number | string | undefined>(undefined);
  if (!characterOf(id) || !controls(id)) return <Closed />;

  const add = (name?: string) => send({ type: "condition.set", args: { character: id, name, rounds: rounds.value } });
  const held = conditionsOf(id);
  return (
    <Dialog title={t(`États : ${nameOf(id)}`, `Conditions: ${nameOf(id)}`)}>
      {held && (
        <ul class="list held-conditions">
          {held.map((condition) => (
            <Held character={id} {...condition} />
          ))}
        </ul>
      )}
      <Form buttons={[{ label: t("Ajouter", "Add"), run: () => add(name.value) }]} onDone={close}>
        <Fieldset label={t("Durée, en rounds", "For how many rounds")} look="field wide">
          <div class="lengths">
            {LENGTHS.map((length) => (
              <Button aria-pressed={rounds.value === length} onClick={() => (rounds.value = length)}>
                {length ?? UNTIL_CLEARED}
              </Button>
            ))}
          </div>
        </Fieldset>
        <Fieldset label={t("Touchez un état pour l’ajouter", "Tap a condition to add it")} look="field wide">
          <div class="inline">
            {suggestionsFor(id).map((suggested) => (
              <Button key={suggested} onClick={() => add(suggested).then(close, complain)}>
                {suggested}
              </Button>
            ))}
          </div>
        </Fieldset>
        <div class="fields">
          <TextField label={t("Autre état", "Another condition")} path="name" look="" {...bind(name)} />
          <NumberField
            label="Rounds"
            path="rounds"
            minimum={1}
            maximum={mostRounds()}
            placeholder="∞"
            {...bind(rounds)}
          />
        </div>
        {characterOf(id)?.hidden && !characterOf(id)?.offstage && (
          <p class="muted">
            {t(
              "Les joueurs voient les états, même sur une fiche cachée.",
              "Players see conditions, even on a hidden sheet.",
            )}
          </p>
        )}
      </Form>
    </Dialog>
  );
}

const mostRounds = (): number => commandOf("condition.set").args.properties.rounds.anyOf[0].maximum;

function Held({ character, name, rounds }: Condition & { character: string }) {
  const shown = conditionName(name);
  const about = (action: string) => typeset(t(`${action} : `, `${action}: `)) + shown;
  const last = (rounds: number) => steer("condition.set", { character, name, rounds });
  return (
    <li>
      <p>
        <b>{shown}</b> <small>{rounds ? inRounds(rounds) : UNTIL_CLEARED}</small>
      </p>
      {rounds && (
        <>
          <IconButton
            icon="minus"
            label={about(t("Un round de moins", "One round less"))}
            disabled={rounds < 2}
            onClick={() => last(rounds - 1)}
          />
          <IconButton
            icon="plus"
            label={about(t("Un round de plus", "One round more"))}
            disabled={rounds >= mostRounds()}
            onClick={() => last(rounds + 1)}
          />
        </>
      )}
      <Button aria-label={about(t("Retirer", "Clear"))} onClick={() => steer("condition.clear", { character, name })}>
        {t("Retirer", "Clear")}
      </Button>
    </li>
  );
}
