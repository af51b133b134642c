// What has just happened, at a glance, while the log is out of sight. In a replay, it is the entry that is being shown.

import { computed } from "@preact/signals";
import { classes } from "../kit/controls";
import { t, typeset } from "../kit/language";
import { gameOfCommand } from "../model/catalogue";
import { journal } from "../model/journal";
import { go } from "../model/navigation";
import { characterOf, duelOf, isForum, owns, table } from "../model/table";
import type { Change } from "../protocol/changes";
import type { Entry, Part } from "../protocol/entries";
import { Badges } from "./Badges";
import { behindTheScreen, momentLook } from "./Entry";
import { asSentence, MomentMark, Roll } from "./Story";

const OUTCOMES = ["roll", "request.conclude", "request.lapse", "undo"];
/** Unless one character set them off, more rolls than this are a group's, whose outcome matters more than any of them. */
const ROLLS_OF_ONE = 2;
const MOST_ITEMS = 6;

function isOutcome({ rule, command, dice, result, events }: Entry) {
  if (events.some(({ type }) => type === "FallAnnounced")) return true;
  const type = rule ?? command.type;
  return dice.length > 0 || OUTCOMES.includes(type) || Boolean(gameOfCommand(type) || result.cut_short);
}

/** In a forum, the latest roll is most often a stranger's. */
function concernsViewer({ author, events }: Entry) {
  const isTheirs = (id: unknown) =>
    typeof id === "string" && (characterOf(id) ? owns(id) : duelOf(id)?.characters?.some(owns));
  return (
    author === table.me.value ||
    events.some(({ on, data }) => [on.split(":")[1], ...Object.values(data ?? {})].some(isTheirs))
  );
}

const current = computed(() => {
  const past = table.past.value;
  // The last page stays until the next has come, so the strip never blinks between two steps.
  if (past) return journal.entries.value.filter(({ seq }) => seq <= past.seq).at(-1);
  const isShown = (entry: Entry) =>
    entry.status === "standing" && isOutcome(entry) && (!isForum() || concernsViewer(entry));
  return [...journal.recent.value].reverse().find(isShown);
});

export function Strip() {
  const entry = current.value;
  return (
    <div class="strip">
      {entry && (
        <button
          key={entry.seq}
          type="button"
          class={classes("lands", momentLook(entry))}
          data-key={entry.seq}
          onClick={() => go("log")}
        >
          {entry.hidden ? <p class="effect secret">{behindTheScreen(entry)}</p> : <Glance entry={entry} />}
        </button>
      )}
    </div>
  );
}

function Glance({ entry }: { entry: Entry }) {
  const { moment } = entry;
  // A ruling's net effect includes what it played again.
  const hasNet = entry.parts.some((part) => part.kind === "changes" && part.net);
  const parts = entry.parts.filter((part) => !hasNet || part.kind !== "changes" || part.net);
  const rolls = parts.filter((part) => part.kind === "roll");
  const areMany = rolls.length > ROLLS_OF_ONE && !entry.command.args.character;
  const isOfGroup = areMany || (rolls.length > 1 && rolls[0].who !== rolls[1].who);
  const rest = isOfGroup ? parts.filter(({ kind }) => kind !== "roll") : parts.slice(parts.indexOf(rolls[0]) + 1);
  return (
    <>
      {rolls.length > 0 && !isOfGroup && <Roll roll={rolls[0]} />}
      <div class="effects">
        {moment && !(rolls[0]?.critical && "success" in moment) && <MomentMark moment={moment} />}
        {(isOfGroup && !rest.length ? rolls : rest).map((part) => (
          <Brief part={part} />
        ))}
        <Badges entry={entry} />
      </div>
    </>
  );
}

function Brief({ part }: { part: Part }) {
  switch (part.kind) {
    case "roll":
      return (
        <span class="gist">
          {part.who} · {asSentence(part.what)} <b>{part.verdict}</b>
        </span>
      );
    case "changes":
      return (
        <>
          {part.net && part.note && <span class="effect">{asSentence(part.note)}</span>}
          <Gists items={part.rows.map(changed)} />
        </>
      );
    case "ranking":
      return (
        <>
          <span class="effect">{part.title}</span>
          <Gists
            items={part.rows.map(({ rank, name, score }) => [rank ? `${rank}. ${name}` : name, `${score ?? ""}`])}
          />
        </>
      );
    case "quote":
      return <p class="effect">{`${part.who}${t(" : ", ": ")}${typeset(part.text)}`}</p>;
    case "line":
      return <p class="effect">{asSentence(part.text)}</p>;
    case "dice":
      return null;
  }
}

const changed = ({ subject, label, from, to }: Change) => [
  subject ? `${subject} · ${label}` : label,
  from ? `${from}\u00a0→\u00a0${to ?? "—"}` : (to ?? ""),
];

const Gists = ({ items }: { items: string[][] }) => (
  <>
    {items.slice(0, MOST_ITEMS).map(([name, value]) => (
      <span class="gist">
        {typeset(name)} <b>{value}</b>
      </span>
    ))}
    {items.length > MOST_ITEMS && <span class="gist">+{items.length - MOST_ITEMS}</span>}
  </>
);
