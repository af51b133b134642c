// An entry, as another screen quotes it.

import { capitalised, say, t } from "../kit/language";
import { Story } from "../log/Story";
import { findCommand } from "../model/catalogue";
import type { Quoted } from "../protocol/quotes";

export const numbered = (seq: number) => t(`n°\u00a0${seq}`, `#${seq}`);

const behindTheScreen = (seq: number) =>
  t(`Entrée n°\u00a0${seq}, derrière l’écran du MJ`, `Entry ${seq}, behind the GM’s screen`);

/** `brief` leaves out its rows, for a screen that gives the sum of them elsewhere. */
export function Quote({ entry, brief }: { entry: Quoted; brief?: boolean }) {
  const { seq, parts, remarks, text = behindTheScreen(seq) } = entry;
  // Rows alone would not say what was done.
  const caption = parts && !ownHeadline(entry) && captionOf(entry);
  const told = caption
    ? [{ kind: "line" as const, text: caption }, ...parts]
    : brief && !remarks
      ? parts?.filter(({ kind }) => kind !== "changes")
      : parts;
  return (
    <>
      <Story entry={{ parts: told, text }} compact />
      {remarks && (
        <p>
          {remarks.map((remark) => (
            <span class="badge">{remark}</span>
          ))}
        </p>
      )}
    </>
  );
}

/** What was done, without the values that it changed. */
export const headline = (entry: Quoted) => ownHeadline(entry) ?? captionOf(entry);

function captionOf({ type = "" }: Quoted) {
  const command = findCommand(type);
  return command ? say(command.caption) : "";
}

function ownHeadline({ parts = [] }: Quoted) {
  for (const part of parts) {
    if (part.kind === "roll") return `${part.who} · ${capitalised(part.what)}`;
    if (part.kind === "line" || part.kind === "quote") return capitalised(part.text);
    if (part.kind === "ranking") return part.title;
  }
}
