// The ready games, and which of their characters suit a set of rules.

import { useEffect, useState } from "preact/hooks";
import { type Json, leaves } from "../kit/json";
import { language } from "../kit/language";
import { api, type Problem } from "../link/http";
import type { Definition, ReadyCharacter, Starter } from "../protocol/definitions";
import type { Game } from "../protocol/games";
import { kindOf, newSheet } from "./sheet/values";

/** A character still suits rules that have dropped or renamed a few of its values. */
const LEAST_SHARE = 0.75;

const fetched = new Map<string, Promise<Starter[]>>();

function startersOf(game: Game, lang: string) {
  const key = `${game.key}.${lang}`;
  if (!fetched.has(key)) {
    const asked = api(`systems/${game.key}/starters`, { query: { lang } }).then(({ starters }) => starters);
    fetched.set(key, asked);
    asked.catch(() => fetched.delete(key));
  }
  return fetched.get(key)!;
}

/** Undefined while they are on their way, and with no `lang`. */
export function useStarters(game: Game, lang?: string, onFailure: (problem: Problem) => void = () => {}) {
  const [starters, setStarters] = useState<Starter[] | undefined>(undefined);
  useEffect(() => void (lang && startersOf(game, lang).then(setStarters, onFailure)), [lang]);
  return starters;
}

function suited(rules: Definition, characters: ReadyCharacter[] = []) {
  const count = ({ kind: _, notes: __, ...values }: Json) => leaves(JSON.parse(JSON.stringify(values))).length;
  return characters.flatMap(({ name, sheet }) => {
    const fitted = newSheet(rules, sheet, true);
    const isOfAKind = !sheet.kind || sheet.kind === kindOf(rules, sheet)?.name || !rules.kinds;
    const isSuited = isOfAKind && count(fitted) >= LEAST_SHARE * count({ ...sheet, gauges: {} });
    return isSuited ? [{ name, sheet: fitted }] : [];
  });
}

/** Those of the one ready game that the rules are most like. The rules may be in the other language. */
export function useReadyCharacters(game: Game, rules: Definition): ReadyCharacter[] {
  const best = (starters: Pick<Starter, "pregens">[] = []) =>
    starters.map(({ pregens }) => suited(rules, pregens)).sort((one, other) => other.length - one.length)[0] ?? [];
  const own = useStarters(game, language);
  const found = best(own && [...own, game]);
  const others = useStarters(game, own && !found.length ? (language === "fr" ? "en" : "fr") : undefined);
  return found.length ? found : best(others);
}
