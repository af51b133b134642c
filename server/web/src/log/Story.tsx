// What an entry tells, part by part: its rolls, its lines, what changed and who ranks where.

import { Changes } from "../disputes/Changes";
import { classes } from "../kit/controls";
import { DieFigure } from "../kit/dice";
import { Icon } from "../kit/icons";
import { capitalised, t, typeset } from "../kit/language";
import type { JudgedDie, Moment, Part, RankingPart, RollPart } from "../protocol/entries";

export type Told = { parts?: Part[]; moment?: Moment; text?: string };

export const Story = ({ entry: { parts, moment, text = "" }, compact }: { entry: Told; compact?: boolean }) => (
  <div class={classes("story", compact && "compact")}>
    {moment && <MomentMark moment={moment} />}
    {parts ? parts.map((part) => <PartView part={part} />) : <p class="effect">{typeset(text)}</p>}
  </div>
);

export const MomentMark = ({ moment: { label, success } }: { moment: Moment }) => (
  <p class={classes("moment", success === false && "dire")}>
    <Icon name={success === false ? "bolt" : "star"} />
    {typeset(label)}
  </p>
);

export const asSentence = (text: string) => typeset(capitalised(text));

function PartView({ part }: { part: Part }) {
  switch (part.kind) {
    case "roll":
      return <Roll roll={part} />;
    case "dice":
      return (
        <p class="dice aside">
          {typeset(capitalised(part.what))}
          {part.dice.map((die) => (
            <DieFigure {...die} />
          ))}
        </p>
      );
    case "changes":
      return (
        <div class="moved-values">
          {part.note && part.net && <p class="kicker">{part.note}</p>}
          <Changes rows={part.rows} />
          {part.note && !part.net && <p class="muted">{asSentence(part.note)}</p>}
        </div>
      );
    case "ranking":
      return <Ranking ranking={part} />;
    case "quote":
      return (
        <p class="effect quote">
          <b>{part.who}</b>
          {t(" : ", ": ")}
          {typeset(part.text)}
        </p>
      );
    case "line":
      return <p class="effect">{asSentence(part.text)}</p>;
  }
}

export function Roll({
  roll: { who, what, target, dice, against, verdict = "", success, critical },
}: {
  roll: RollPart;
}) {
  const hasOwnThresholds = dice.some((die) => die.against !== undefined);
  return (
    <div class={classes("roll", success !== undefined && (success ? "won" : "lost"), critical && "critical")}>
      <p class="who">
        <b>{who}</b> · {asSentence(what)}
        {target && (
          <>
            {t(", face à ", ", facing ")}
            <b>{target}</b>
          </>
        )}
      </p>
      {dice.length > 0 && (
        <div class="dice">
          {dice.map((die) => (
            <RolledDie die={die} />
          ))}
        </div>
      )}
      <p class="verdict">
        {asSentence(verdict)}
        {against && !hasOwnThresholds && <small>{t(` contre ${against}`, ` against ${against}`)}</small>}
      </p>
    </div>
  );
}

/** In a pool where each die stands for something else, it says what and against which score. */
const RolledDie = ({ die }: { die: JudgedDie }) =>
  die.label ? (
    <span class="named-die">
      <DieFigure {...die} />
      <small aria-hidden="true">
        {die.label}
        {die.against !== undefined && <b>{`\u00a0${die.against}`}</b>}
      </small>
    </span>
  ) : (
    <DieFigure {...die} />
  );

const Ranking = ({ ranking: { title, rows } }: { ranking: RankingPart }) => (
  <div class="ranking">
    <p class="kicker">{title}</p>
    <ol aria-label={title}>
      {rows.map(({ name, rank, score, reason, dice }) => (
        <li>
          {rank && <span class={classes("nth", rank === 1 && "first")}>{rank}</span>}
          <span class="ranked">
            <b>{name}</b> {reason && <small>{reason}</small>}
          </span>
          {dice && !(dice.length === 1 && dice[0].face === score) && (
            <span class="dice">
              {dice.map((die) => (
                <DieFigure {...die} />
              ))}
            </span>
          )}
          {score !== undefined && <b class="score">{score}</b>}
        </li>
      ))}
    </ol>
  </div>
);
