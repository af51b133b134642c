// Which tab and which sheet are in sight. On a wide screen the log stands beside the open tab; on a phone it is a tab.

import { computed, signal } from "@preact/signals";
import { media } from "../kit/signals";
import { characterOf, isStaff, mySheets, myself } from "./table";

export type Tab = "sheet" | "cast" | "log" | "forum" | "chart" | "settings";

export const isWide = media("(min-width: 60rem)");

const chosenTab = signal<Tab | undefined>(undefined);
const chosenCharacter = signal("");

export const currentTab = computed<Tab>(() => {
  const chosen = chosenTab.value === "log" && isWide.value ? undefined : chosenTab.value;
  return chosen ?? (myself()?.role === "player" ? "sheet" : "cast");
});

export const currentCharacter = computed<string | undefined>(() =>
  characterOf(chosenCharacter.value) ? chosenCharacter.value : mySheets()[0],
);

export const isLogInSight = computed(() => isWide.value || currentTab.value === "log");

export function go(tab: Tab, character?: string) {
  const last = chosenCharacter.value;
  chosenTab.value = tab;
  // A player who has looked at someone else's sheet comes back to their own.
  chosenCharacter.value = character ?? (isStaff() || mySheets().includes(last) ? last : "");
  document.querySelector(".pane")?.scrollTo(0, 0);
}

export const openSheet = (id: string) => go("sheet", id);
