// A list that may be as long as the campaign is large: it is searched by name, and only its beginning is drawn.

import type { ComponentChild } from "preact";
import { useState } from "preact/hooks";
import { Button } from "./controls";
import { fold, t } from "./language";

const STEP = 12;
const WHOLE = 48;
const MOST = 96;

type Props = {
  /** The name of its search box. */
  label: string;
  ids: readonly string[];
  textOf: (id: string) => string;
  children: (some: readonly string[]) => ComponentChild;
};

export function Shortlist({ label, ids, textOf, children: draw }: Props) {
  const [{ typed, count }, setSearch] = useState({ typed: "", count: STEP });
  const sought = fold(typed.trim());
  const found = sought ? ids.filter((id) => fold(textOf(id)).includes(sought)) : ids;
  const some = ids.length > WHOLE ? found.slice(0, count) : found;
  const untold = found.length - some.length;
  return (
    <>
      {(ids.length > STEP || typed) && (
        <input
          type="search"
          value={typed}
          placeholder={label}
          aria-label={label}
          onInput={(event) => setSearch({ typed: event.currentTarget.value, count: STEP })}
        />
      )}
      {draw(some)}
      {sought && !found.length && <p class="muted">{t("Aucun nom ne correspond.", "No name matches.")}</p>}
      {untold > 0 && (
        <div class="inline">
          <p class="muted">
            {t(`… et ${untold} de plus : cherchez par nom.`, `… and ${untold} more: search by name.`)}
          </p>
          {count < MOST && (
            <Button look="quiet" onClick={() => setSearch({ typed, count: count + STEP })}>
              {t("Voir plus", "Show more")}
            </Button>
          )}
        </div>
      )}
    </>
  );
}
