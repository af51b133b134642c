// What the editor shows, and how a control changes it.

import { signal } from "@preact/signals";
import { createContext } from "preact";
import { useContext } from "preact/hooks";
import { createFaults } from "../forms/faults";
import { dig, type Json } from "../kit/json";
import { t } from "../kit/language";
import { Problem } from "../link/http";
import type { Explanation, Fault, ReadyCharacter } from "../protocol/definitions";
import type { Game } from "../protocol/games";
import { changed, type Draft, follow, idOf, keep, type Part, patched } from "./draft";
import { chapterOf } from "./parts/chapters";

export type TakeBack = { text: string; draft: Draft };

/** A name that has been typed, and that the rest of the draft has yet to follow. */
export type NewName = { name: string; refusal?: string };

/** A sheet to try the rules on: where it came from, and what the GM has made of it. */
export type Sample = { source: string; sheet?: Json };

/** `terms` are by the id of their action. */
export type Tried = { action?: string; sheet?: Sample; opponent?: Sample; terms: Record<string, Json> };

export const TAKE_BACK = "rule-take-back";
const BLANK = t("Ce champ est à remplir.", "This needs filling in.");

export function createWorkshop(game: Game, first: Draft, firstTakeBack?: TakeBack) {
  const [draft, takeBack, faults] = [signal(first), signal(firstTakeBack), createFaults()];
  const [chapter, open, isTrying] = [signal(0), signal<string[]>([]), signal(false)];
  const fault = signal<Fault | undefined>(undefined);
  const sought = signal<{ selector: string } | undefined>(undefined);

  /** With `told`, it can be taken back, until the next change: that would be taken back with it. */
  function replace(other: Draft, told?: string) {
    takeBack.value = told ? { text: told, draft: draft.value } : undefined;
    keep((draft.value = other));
  }

  function edit(part: Part, change: (part: Part) => Part, told?: string) {
    replace({ ...draft.value, game: changed(draft.value.game, idOf(part), change) }, told);
  }

  /** A field that is merely blank so far is not yet a mistake. */
  function isBlank({ field }: Fault) {
    const { owner, steps } = follow(draft.value.game, field);
    return dig(owner, steps) === "";
  }

  function blame(found: Fault | undefined, takesFocus = false) {
    const last = faults.current.value;
    fault.value = found;
    if (!found || (isBlank(found) && !takesFocus && last?.path !== found.field)) faults.current.value = undefined;
    else {
      const problem = new Problem({ detail: isBlank(found) ? BLANK : found.detail });
      faults.current.value = { problem, path: found.field, takesFocus };
    }
  }

  /** Opens all that stands between the GM and a field. */
  function goTo(field: string) {
    const { trail } = follow(draft.value.game, field);
    chapter.value = chapterOf(field) ?? chapter.value;
    if (trail.length) open.value = trail.map(idOf);
    isTrying.value = false;
  }

  return {
    game,
    draft,
    takeBack,
    chapter,
    /** The ids of the parts that are unfolded, the outermost first. */
    open,
    /** On a phone, the trial takes the place of the rules. */
    isTrying,
    tried: signal<Tried>({ terms: {} }),
    /** Those that suit the draft. */
    ready: signal<ReadyCharacter[]>([]),
    /** What the server last said, and its latest sentence for each part, by id. */
    told: signal<Explanation>({}),
    sentences: signal<Record<string, string>>({}),
    newNames: signal<Record<string, NewName>>({}),
    /** Renamings go one after the other, and the rules are applied after them. */
    renaming: { queue: Promise.resolve() },
    fault,
    faults,
    /** The control that takes the focus once it is drawn. */
    sought,
    focus: (selector: string) => void (sought.value = { selector }),
    replace,
    edit,
    set: (part: Part, changes: Json) => edit(part, (now) => patched(now, changes)),
    isBlank,
    blame,
    goTo,
    reveal: (found: Fault) => (goTo(found.field), blame(found, true)),
  };
}

export type Workshop = ReturnType<typeof createWorkshop>;

export const OpenWorkshop = createContext<Workshop | undefined>(undefined);
export const useWorkshop = () => useContext(OpenWorkshop)!;
