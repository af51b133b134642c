// The two fighters of a duel face to face, and whose turn it is or who has won.

import { Conditions } from "../fight/Conditions";
import { classes } from "../kit/controls";
import { Icon } from "../kit/icons";
import { fighterName } from "../model/table";
import type { Duel } from "../protocol/state";
import { useLayout } from "../sheets/layouts";
import { Parts } from "../sheets/Parts";
import { duelStatus } from "./status";

export const Sides = ({ id, duel }: { id: string; duel: Duel }) => (
  <>
    <div class="fighters">
      {duel.characters.map((character) => (
        <div key={character} class={classes("fighter", character === (duel.winner ?? duel.turn) && "to-move")}>
          <h3>{fighterName(duel, character)}</h3>
          {/* The gauges are the sheet's, which has moved on since a past duel. */}
          {duel.status !== "ended" && <Standing duel={id} character={character} />}
        </div>
      ))}
    </div>
    <Status duel={duel} />
  </>
);

export const Status = ({ duel }: { duel: Duel }) => (
  <p class={classes("turn", duel.winner && "won")}>
    {duel.winner && <Icon name="star" />}
    {duelStatus(duel)}
  </p>
);

const Standing = ({ duel, character }: { duel: string; character: string }) => (
  <>
    <Parts parts={useLayout(`duel:${duel}`)?.sides[character] ?? []} />
    <Conditions id={character} />
  </>
);
