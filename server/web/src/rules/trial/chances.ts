// The odds of a trial, in few words.

import { percent, t } from "../../kit/language";

const MOST_ROWS = 12;
const TAIL = 0.02;

/** What may happen never reads as impossible, nor what may fail as certain. */
export function chanceText(chance: number) {
  if (chance > 0 && percent(chance) === percent(0)) return `<${percent(0.01)}`;
  return chance < 1 && percent(chance) === percent(1) ? `>${percent(0.99)}` : percent(chance);
}

const minus = (total: number) => String(total).replace("-", "−");

/** The chances of totals, by ranges if there are many. The unlikely ones at each end join the nearest range. */
export function byRanges(chances: Record<string, number>): [label: string, chance: number][] {
  const totals = Object.keys(chances)
    .map(Number)
    .sort((one, other) => one - other);
  if (totals.length <= MOST_ROWS) return totals.map((total) => [minus(total), chances[total]]);

  function pastTheTail(inOrder: number[]) {
    let sum = 0;
    return inOrder.find((total) => (sum += chances[total]) >= TAIL)!;
  }
  const [low, high] = [pastTheTail(totals), pastTheTail([...totals].reverse())];
  const width = Math.ceil((high - low + 1) / MOST_ROWS);
  const ranges = Array.from({ length: Math.floor((high - low) / width) + 1 }, (): number[] => []);
  for (const total of totals) ranges[Math.floor((Math.min(Math.max(total, low), high) - low) / width)].push(total);

  function labelOf(range: number[]) {
    const [first, last] = [minus(range[0]), minus(range.at(-1)!)];
    if (first === last) return first;
    if (range.at(-1)! - range[0] >= 2 * width && range.includes(high)) return t(`${first} ou plus`, `${first} or more`);
    return t(`${first} à ${last}`, `${first} to ${last}`);
  }
  return ranges
    .filter((range) => range.length)
    .map((range) => [labelOf(range), range.reduce((sum, total) => sum + chances[total], 0)]);
}
