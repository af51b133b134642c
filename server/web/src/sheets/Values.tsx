// A stat and a gauge, as a layout gives them.

import { openHistory } from "../disputes/open";
import { type Children, classes } from "../kit/controls";
import { DieFigure } from "../kit/dice";
import { t } from "../kit/language";
import type { Action, Gauge, Stat } from "../protocol/layouts";
import { queue, run } from "./actions";
import { Glow } from "./Glow";
import { numeral } from "./spell";

const MOST_PIPS = 12;

type Props<Part> = { part: Part; readOnly?: boolean };

const upTo = (count: number) => Array.from({ length: count }, (_, index) => index);

export function StatValue({ part, readOnly }: Props<Stat>) {
  const { label, detail, value, pips, out_of, unit } = part;
  return (
    <Tappable part={part} readOnly={readOnly} look={classes("stat", part.large && "large")}>
      <span class="name">
        {label}
        {detail && <small> {detail}</small>}
      </span>{" "}
      <span class={classes("value", value.length > 8 && "wordy")}>
        <Was value={part.was} />
        {pips !== undefined && (
          <span class="pips">
            {upTo(Math.min(pips, MOST_PIPS)).map((pip) => (
              <i key={pip} />
            ))}
          </span>
        )}
        {value}
        {out_of !== undefined && (
          <small class="out-of">{t(`\u00a0sur\u00a0${out_of}`, `\u00a0of\u00a0${out_of}`)}</small>
        )}
        {unit && <small>{`\u00a0${unit}`}</small>}
      </span>
    </Tappable>
  );
}

export function GaugeValue({ part, readOnly }: Props<Gauge>) {
  const { label, value, maximum, style, down, up } = part;
  const gauge = (
    <Tappable part={part} readOnly={readOnly} look={`gauge ${style}`}>
      <span class="name">{label}</span>{" "}
      <span class="value">
        <Was value={part.was} />
        {numeral(value)}
        <small> / {maximum}</small>
      </span>
      <span class="figure" aria-hidden="true">
        <Figure {...part} />
      </span>
    </Tappable>
  );
  if (!down && !up) return gauge;
  return (
    <div class="nudged">
      {down && <Step action={down} sign="−" label={t(`Baisser : ${label}`, `Lower: ${label}`)} />}
      {gauge}
      {up && <Step action={up} sign="+" label={t(`Augmenter : ${label}`, `Raise: ${label}`)} />}
    </div>
  );
}

const Step = ({ action, sign, label }: { action: Action; sign: string; label: string }) => (
  <button type="button" class="step" aria-label={label} onClick={() => queue(action)}>
    {sign}
  </button>
);

export const Bar = ({ value, maximum }: { value: number; maximum: number }) => (
  <span class="bar" style={{ "--share": maximum > 0 ? Math.min(Math.max(value / maximum, 0), 1) : 0 }} />
);

function Figure({ style, value, maximum }: Gauge) {
  if (style === "dice")
    return upTo(maximum).map((die) =>
      die < value ? <DieFigure key={die} sides={6} face={5} /> : <i key={die} class="socket" />,
    );
  if (style !== "track") return <Bar value={value} maximum={maximum} />;
  return upTo(maximum + 1).map((cell) => (
    <i key={cell} class={classes(cell === value && "here", cell < value && "passed")}>
      {cell}
    </i>
  ));
}

/** In a replay, what a value was before the current entry. */
export const Was = ({ value }: { value?: string | number }) =>
  value === undefined ? null : <small class="was">{numeral(value)} → </small>;

/** A tap runs the part's action if it has one, and else opens the value's history if it is on a sheet. */
function Tappable({ part, readOnly, look, children }: Props<Stat | Gauge> & Children & { look?: string }) {
  const { action, character, field, label } = part;
  const history = character && field && !readOnly ? () => openHistory(character, [field], label) : undefined;
  const onClick = action ? () => run(action, label, history) : history;
  const looks = classes(look, action && "live", part.moved && "just-moved");
  const content = (
    <>
      {children}
      <Glow at={part.value} />
    </>
  );
  return onClick ? (
    <button type="button" class={looks} onClick={onClick}>
      {content}
    </button>
  ) : (
    <div class={looks}>{content}</div>
  );
}
