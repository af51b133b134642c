// A character's conditions, and whether it is down.

import { IconButton } from "../kit/controls";
import { t } from "../kit/language";
import { labelOf } from "../model/catalogue";
import { controls, nameOf } from "../model/table";
import type { Condition } from "../protocol/state";
import { conditionsOf, isDown } from "./fighters";
import { openConditions } from "./open";

export const inRounds = (rounds: number) => `${rounds}\u00a0${rounds > 1 ? "rounds" : "round"}`;

/** An erased name is a numbered placeholder, whose number means nothing to a reader. */
export const conditionName = (name: string) => name.replace(/^\[…[\d.]+\]$/, "[…]");

/** To stand among other words. Whoever controls the character taps one to change it. */
export function ConditionChips({ id }: { id: string }) {
  return (
    <>
      {isDown(id) && <span class="condition fallen">{labelOf("down")}</span>}
      {conditionsOf(id)?.map((condition) =>
        controls(id) ? (
          <button type="button" class="condition" onClick={() => openConditions(id)}>
            <Words {...condition} />
          </button>
        ) : (
          <span class="condition">
            <Words {...condition} />
          </span>
        ),
      )}
    </>
  );
}

const Words = ({ name, rounds }: Condition) => (
  <>
    {conditionName(name)}
    {rounds && (
      <>
        {" "}
        <b title={inRounds(rounds)}>
          {rounds}
          <span class="unseen">{rounds > 1 ? " rounds" : " round"}</span>
        </b>
      </>
    )}
  </>
);

const additionTo = (id: string) => t(`Ajouter un état : ${nameOf(id)}`, `Add a condition: ${nameOf(id)}`);

export const AddCondition = ({ id }: { id: string }) =>
  controls(id) ? <IconButton icon="tag" label={additionTo(id)} onClick={() => openConditions(id)} /> : null;

/** A row of a sheet, a card or a duel's side. */
export function Conditions({ id }: { id: string }) {
  if (!conditionsOf(id) && !isDown(id)) return null;
  return (
    <div class="conditions" role="group" aria-label={labelOf("conditions")}>
      <ConditionChips id={id} />
    </div>
  );
}
