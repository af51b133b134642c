// A long section of a sheet, such as its skills. It has a search, and its end is drawn once the sheet is on screen.

import type { ComponentChild } from "preact";
import { useEffect, useState } from "preact/hooks";
import { fold, t } from "../kit/language";
import type { Part } from "../protocol/layouts";

const AT_FIRST = 6;

type Props = { title?: string; parts: Part[]; draw: (some: Part[]) => ComponentChild };

const wordsOf = (part: Part) => (part.kind === "group" ? part.title : part.kind === "line" ? part.text : part.label);

export function LongList({ title, parts, draw }: Props) {
  const [typed, setTyped] = useState("");
  const [isOnScreen, setOnScreen] = useState(false);
  useEffect(() => setOnScreen(true), []);
  const sought = fold(typed.trim());
  const found = sought ? parts.filter((part) => fold(wordsOf(part) ?? "").includes(sought)) : parts;
  const label = title ? t(`Chercher dans « ${title} »`, `Search ${title}`) : t("Chercher", "Search");
  return (
    <>
      <input
        type="search"
        class="in-list"
        value={typed}
        placeholder={label}
        aria-label={label}
        onInput={(event) => setTyped(event.currentTarget.value)}
      />
      {draw(isOnScreen ? found : found.slice(0, AT_FIRST))}
      {!found.length && <p class="muted">{t("Aucun nom ne correspond.", "No name matches.")}</p>}
    </>
  );
}
