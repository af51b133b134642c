// A character's private notes, on its sheet.

import { Button, classes } from "../kit/controls";
import { later } from "../kit/later";
import { isStaff, keeps, mayAct } from "../model/table";
import { t } from "../kit/language";
import type { Readers } from "../protocol/state";
import { audienceOf, notesOf, TITLES } from "./readers";

const openNote = later(() => import("./writing"), "openNote");

export function Notes({ character }: { character: string }) {
  const notes = notesOf(character) ?? {};
  const readable: Readers[] = isStaff() ? ["owner", "gm"] : keeps(character) ? ["owner"] : [];
  const listed = readable.filter((readers) => notes[readers] || mayAct());
  if (!listed.length) return null;
  return (
    <div class="private-notes">
      {listed.map((readers) => (
        <section
          key={readers}
          class={classes(
            "private-note",
            !notes[readers] && "blank",
            (readers === "gm" || !notes[readers]) && "unprinted",
          )}
          data-readers={readers}
        >
          <div>
            <h3>{TITLES[readers]}</h3>
            <small>{audienceOf(character, readers, notes.written_for)}</small>
          </div>
          {mayAct() && (
            <Button
              look="quiet"
              icon="quill"
              aria-label={`${notes[readers] ? t("Modifier :", "Edit:") : t("Écrire :", "Write:")} ${TITLES[readers]}`}
              onClick={() => openNote(character, readers)}
            >
              {notes[readers] ? t("Modifier", "Edit") : t("Écrire", "Write")}
            </Button>
          )}
          {notes[readers] && <p class="prose">{notes[readers]}</p>}
        </section>
      ))}
    </div>
  );
}
