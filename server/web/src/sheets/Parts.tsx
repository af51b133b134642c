// The parts of a layout, with their buttons for whoever may press them.

import { Chance } from "../commands/Chance";
import { Button, classes } from "../kit/controls";
import { typeset } from "../kit/language";
import type { Action, Group, Line, Part } from "../protocol/layouts";
import { mayRun, run, usable } from "./actions";
import { LongList } from "./LongList";
import { GaugeValue, StatValue } from "./Values";

/** With `readOnly` there is no button, and nothing of the table is read. */
type Props = { parts: Part[]; readOnly?: boolean };

export const Parts = ({ parts, readOnly }: Props) => (
  <List parts={usable(parts, readOnly ? () => false : mayRun)} readOnly={readOnly} />
);

/** A part is known by its words, so that it keeps its focus when others come and go. */
export function keyedParts(parts: Part[]): [string, Part][] {
  const namesakes = new Map<string, number>();
  return parts.map((part) => {
    const words = part.kind === "group" ? (part.title ?? part.layout) : part.kind === "line" ? part.text : part.label;
    const name = `${part.kind} ${words}`;
    namesakes.set(name, (namesakes.get(name) ?? 0) + 1);
    return [`${name} ${namesakes.get(name)}`, part];
  });
}

type Within = { layout?: Group["layout"]; readOnly?: boolean };

const List = ({ parts, ...within }: { parts: Part[] } & Within) =>
  keyedParts(parts).map(([key, part]) => <OnePart key={key} part={part} {...within} />);

function OnePart({ part, layout, readOnly }: { part: Part } & Within) {
  if (part.kind === "action") return <ActionButton action={part} />;
  if (part.kind === "group") return <Section group={part} layout={layout} readOnly={readOnly} />;
  const drawn = (
    <>
      {part.kind === "stat" && <StatValue part={part} readOnly={readOnly} />}
      {part.kind === "gauge" && <GaugeValue part={part} readOnly={readOnly} />}
      {part.kind === "line" && <Words line={part} />}
      <Beside actions={part.beside} subject={part.kind === "line" ? part.text : part.label} />
    </>
  );
  // A row always has its frame, so that a value which gains a button is not drawn anew.
  const isFramed = layout === "rows" || (layout && layout !== "inline" && part.beside?.length);
  return isFramed ? <div class="attended">{drawn}</div> : drawn;
}

const MANY = 16;
const isAction = ({ kind }: Part) => kind === "action";

/** Its buttons follow its title, or in a narrow tile its parts. */
function Section({ group, layout: within, readOnly }: { group: Group } & Within) {
  const { title, layout, parts, beside } = group;
  const [heading, buttons] = [title && <h3>{typeset(title)}</h3>, <Beside actions={beside} subject={title} />];
  const areOnTop = title && within !== "tiles";
  const draw = (some: Part[]) => (
    <div class={layout === "grid" ? "tiles grid" : layout} data-count={layout === "grid" ? undefined : parts.length}>
      <List parts={some} layout={layout} readOnly={readOnly} />
    </div>
  );
  return (
    <div class={classes("group", parts.every(isAction) && "only-buttons")}>
      {areOnTop ? (
        <div class="group-title">
          {heading}
          {buttons}
        </div>
      ) : (
        heading
      )}
      {parts.length > MANY ? <LongList {...{ title, parts, draw }} /> : parts.length > 0 && draw(parts)}
      {!areOnTop && buttons}
    </div>
  );
}

const Words = ({ line: { text, action, moved } }: { line: Line }) =>
  action ? (
    <Button look="line" onClick={() => run(action, text)}>
      {text}
    </Button>
  ) : (
    <p class={classes("line", moved && "just-moved")}>{typeset(text)}</p>
  );

const ActionButton = ({ action }: { action: Action }) => (
  <Button look={action.at_once && "primary"} onClick={() => run(action)}>
    {action.label}
    {action.at_once && <Chance order={action.command} />}
  </Button>
);

function Beside({ actions, subject }: { actions?: Action[]; subject?: string }) {
  if (!actions?.length) return null;
  return (
    <div class="beside" role="group" aria-label={subject}>
      {actions.map((action, rank) => (
        <Button key={`${action.label} ${rank}`} look="quiet" onClick={() => run(action)}>
          {action.label}
        </Button>
      ))}
    </div>
  );
}
