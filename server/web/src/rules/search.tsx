// A search box for a list that has grown long.

import { useState } from "preact/hooks";
import { fold, t } from "../kit/language";

const LONG = 12;

export function useSearch(label: string | undefined, count: number) {
  const [typed, setTyped] = useState("");
  const name = label ? t(`Chercher : ${label}`, `Search: ${label}`) : t("Chercher par nom", "Search by name");
  return {
    matches: (text: string) => fold(text).includes(fold(typed.trim())),
    box: (count > LONG || typed !== "") && (
      <input
        type="search"
        autocomplete="off"
        value={typed}
        aria-label={name}
        placeholder={name}
        onInput={(event) => setTyped(event.currentTarget.value)}
        onKeyDown={(event) => event.key === "Enter" && event.preventDefault()}
      />
    ),
  };
}

export const NoMatch = () => <p class="muted">{t("Aucun nom ne correspond.", "No name matches.")}</p>;
