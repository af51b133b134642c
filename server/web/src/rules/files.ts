// A draft in a file, finished or not.

import { saveFile } from "../kit/clipboard";
import { isMap } from "../kit/json";
import { t } from "../kit/language";
import type { Problem } from "../link/http";
import type { Definition } from "../protocol/definitions";
import { changed, type Part, withoutFormerNames } from "./draft";
import { chapterOf } from "./parts/chapters";
import { followNames } from "./renaming";
import type { Workshop } from "./workshop";

export const UNTITLED = t("Mon jeu", "My game");

export async function saveDraft(workshop: Workshop) {
  await followNames(workshop);
  // A fault elsewhere may keep a new name waiting. The file has it as the editor shows it.
  const game = Object.entries(workshop.newNames.value).reduce(
    (whole, [id, { name, refusal }]) => (refusal ? whole : changed(whole, id, (part) => ({ ...part, name }))),
    workshop.draft.value.game,
  );
  const text = `${JSON.stringify(withoutFormerNames(game), null, 2)}\n`;
  saveFile(new Blob([text], { type: "application/json" }), `${game.title || UNTITLED}.json`);
}

const NAMED =
  "stats gauges tests kinds lists conditions triggers tables items options inputs dice outcomes offers".split(" ");
const UNNAMED = ["requires", "cost", "effects", "changes"];
const NAMES = ["only", "among", "reroll", "vital"];
const TEXTS = ["title", "name", "type", "section", "when", "keep", "text"];

const isScalar = (value: unknown) => typeof value !== "object";

/** Whether the editor can draw it, whatever its fields say. `within` is the list that holds it. */
function isDrawable(part: unknown, within = ""): part is Part {
  if (!isMap(part) || (NAMED.includes(within) && !part.name)) return false;
  return Object.entries(part).every(([key, value]) => {
    const isOfAnItem = within === "items" && ["stats", "flags", "choices", "dice"].includes(key);
    if (key === "given" || isOfAnItem) return isMap(value) && Object.values(value).every(isScalar);
    if (NAMED.includes(key) || UNNAMED.includes(key))
      return Array.isArray(value) && value.every((each) => isDrawable(each, key));
    if (NAMES.includes(key) && !(key === "vital" && within === "gauges"))
      return Array.isArray(value) && value.every((each) => typeof each === "string");
    return TEXTS.includes(key) ? typeof value === "string" : isScalar(value);
  });
}

/** The server reads no game that has a blank or misspelt formula. The editor can, and it is where that is mended. */
export async function unfinishedIn(file: Blob, { code, field }: Problem): Promise<Definition | undefined> {
  if (code === "unknown_field" || (field !== "title" && chapterOf(field ?? "") === undefined)) return undefined;
  const game: unknown = await file
    .text()
    .then(JSON.parse)
    .catch(() => undefined);
  return isDrawable(game) && "title" in game ? (withoutFormerNames(game) as Definition) : undefined;
}
