// One move: its prompt, and a button for each choice.

import { useEffect, useState } from "preact/hooks";
import { Chance } from "../commands/Chance";
import { openChoice, playChoice } from "../commands/open";
import { disputesOf, openDispute } from "../disputes/open";
import { Quote } from "../disputes/Quote";
import { WaitOf } from "../duels/Wait";
import { Button, classes, IconButton } from "../kit/controls";
import { say, t, typeset } from "../kit/language";
import { keyed } from "../kit/signals";
import { commandOf, gameOfCommand } from "../model/catalogue";
import { useEntry } from "../model/following";
import { dismiss, waiting } from "../model/moves";
import type { Move, MoveChoice } from "../protocol/moves";

const FEW = 4;

/** For staff: whether it waits for a player. */
const isOthers = keyed((id) => waiting.others.value.some((move) => move.id === id));

export function Prompt({ move }: { move: Move }) {
  const [[leading], count] = [move.choices, move.choices.length];
  const hasOptions =
    !leading.needs && move.choices.some(({ command, may_add }) => may_add || command.type === "answer");
  return (
    <div
      class={classes("prompt", isOthers(move.id) && "awaited")}
      data-key={move.id}
      role="group"
      tabIndex={-1}
      aria-label={move.prompt}
    >
      <header>
        <h3>{typeset(move.prompt)}</h3>
        {move.seconds && <Countdown from={move.at} seconds={move.seconds} />}
        {hasOptions && (
          <IconButton
            icon="settings"
            label={t("Détails et options", "Details and options")}
            onClick={() => openChoice(move, leading)}
          />
        )}
        {move.optional && <IconButton icon="close" label={t("Ignorer", "Dismiss")} onClick={() => dismiss(move)} />}
      </header>
      {move.duel && !move.optional && <WaitOf duel={move.duel} />}
      {move.entry ? (
        <Rulings seq={move.entry} />
      ) : (
        <div class={classes("inline", count > FEW ? "crowded" : count % 2 === 0 && "paired")}>
          {move.choices.map((choice) => (
            <ChoiceButton move={move} choice={choice} />
          ))}
        </div>
      )}
    </div>
  );
}

function ChoiceButton({ move, choice }: { move: Move; choice: MoveChoice }) {
  const { label, command, needs, notices } = choice;
  const first = move.choices[0].command;
  // One that says less than the first, and nothing else, is the way out.
  const isWayOut = Object.entries(command.args).every(([name, value]) => first.args[name] === value);
  const isAlike = command.type === first.type && !needs && !isWayOut;
  const isAtOnce = !needs && !notices;
  return (
    <Button
      look={!isOthers(move.id) && (isAlike || choice === move.choices[0]) && "primary"}
      onClick={() => playChoice(move, choice)}
    >
      {label}
      {isAtOnce && (gameOfCommand(command.type) || command.type === "answer") && <Chance order={command} />}
    </Button>
  );
}

function Rulings({ seq }: { seq: number }) {
  const contested = useEntry(seq);
  if (!contested) return null;
  return (
    <>
      <Quote entry={{ ...contested, type: contested.rule ?? contested.command?.type }} brief />
      <div class="inline on-contest">
        {disputesOf(contested).map((type) => (
          <Button key={type} onClick={() => openDispute(type, contested)}>
            {say(commandOf(type).caption)}
          </Button>
        ))}
      </div>
    </>
  );
}

function Countdown({ from, seconds }: { from: string; seconds: number }) {
  const [ticks, setTicks] = useState(0);
  const left = Math.min(Math.max(Math.ceil(seconds - (Date.now() - Date.parse(from)) / 1000), 0), seconds);
  useEffect(() => {
    const timer = left ? setTimeout(() => setTicks(ticks + 1), 1000) : undefined;
    return () => clearTimeout(timer);
  }, [ticks, left]);
  return (
    <b class="countdown" role="timer">
      {left ? `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}` : t("Temps écoulé", "Time is up")}
    </b>
  );
}
