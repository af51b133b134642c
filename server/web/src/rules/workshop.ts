// What the editor shows, and how a control changes it.

import { signal } from "@preact/signals";
import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Json } from "../kit/json";
import { t, typeset } from "../kit/language";
import type { Problem } from "../link/http";
import { withoutPath } from "../model/refusals";
import type { Definition } from "../protocol/definitions";
import { copyOf, type Draft, itemsIn, type Kind, placeOf } from "./draft";

/** A field that is merely blank so far is not yet a mistake. */
export type Fault = ReturnType<typeof placeOf> & { message: string; isBlank: boolean };

export type TakeBack = { text: string; draft: Draft };

/** What the server made of the latest draft that it accepted, by the ids that outlast a change of name. */
export type Trial = {
  rules: Definition;
  sample: Json;
  test?: string;
  asks: Record<string, string[] | undefined>;
  /** Of each outcome, unless the test has too many cases. */
  chances?: Record<string, number | undefined>;
};

const TRIED = "trial";

export function createWorkshop(first: Draft, firstTakeBack?: TakeBack) {
  const [draft, takeBack] = [signal(first), signal(firstTakeBack)];
  const tried = signal<Json>({ id: TRIED });
  const sought = signal<{ id: string } | undefined>(undefined);

  /** With `told`, it can be taken back, until the next change: that would be taken back with it. */
  function replace(other: Draft, told?: string) {
    takeBack.value = told ? { text: told, draft: draft.value } : undefined;
    draft.value = other;
  }

  /** `change` is given a copy of the item, or of the draft, to alter. */
  function edit<Owner extends Json>(owner: Owner, change: (copy: Owner) => unknown, told?: string) {
    const copy = copyOf(draft.value);
    const found = owner.id ? itemsIn(copy).find(({ id }) => id === owner.id) : copy;
    if (found) change(found as Owner);
    replace(copy, told);
  }

  function set(owner: Json, field: string, value: unknown) {
    if (owner.id === TRIED) tried.value = { ...tried.value, [field]: value };
    else edit(owner, (copy) => (copy[field] = value));
  }

  return {
    draft,
    takeBack,
    /** What the GM has set in the trial: its terms, and each stat by its id. */
    tried,
    tab: signal<Kind>("stats"),
    /** The item that is unfolded. */
    open: signal<string | undefined>(undefined),
    /** The input that last had the focus. */
    typing: signal<string | undefined>(undefined),
    fault: signal<Fault | undefined>(undefined),
    trial: signal<Trial | undefined>(undefined),
    /** The control that takes the focus once it is drawn. */
    sought,
    focus: (id: string) => void (sought.value = { id }),
    replace,
    edit,
    set,
  };
}

export type Workshop = ReturnType<typeof createWorkshop>;

export const OpenWorkshop = createContext<Workshop | undefined>(undefined);
export const useWorkshop = () => useContext(OpenWorkshop)!;

export const idOf = (owner: Json, field: string) => `rule-${owner.id ?? "game"}-${field}`;
export const TAKE_BACK = "rule-take-back";

export function faultOf(draft: Draft, problem: Problem): Fault {
  const place = placeOf(draft, problem.field.replace(/^game\.?/, ""));
  const isBlank = place.field !== "" && place.kind !== "trial" && !String(place.owner[place.field] ?? "").trim();
  const message = isBlank ? t("Ce champ est à remplir.", "This needs filling in.") : typeset(withoutPath(problem));
  return { ...place, message, isBlank };
}
