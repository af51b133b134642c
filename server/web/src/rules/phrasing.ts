// A definition's formulas and numbers as a player would say them. Each sign is put into words, and nothing is worked out.

import { capitalised, t } from "../kit/language";
import type { DefinedEffect, DefinedGauge, DefinedStat, Definition, Formula } from "../protocol/definitions";
import { keyOf, type Mention, replaceMentions } from "./mentions";

const [DICE, STAT, MODIFIER, DIFFICULTY] = [
  t("le jet naturel", "the natural roll"),
  t("la caractéristique", "the stat"),
  t("le modificateur", "the modifier"),
  t("la difficulté", "the difficulty"),
];
const TERMS = new Map(
  Object.entries({
    total: t("le résultat", "the result"),
    ...{ dice: DICE, stat: STAT, modifier: MODIFIER, difficulty: DIFFICULTY },
    ...{ des: DICE, carac: STAT, modificateur: MODIFIER, difficulte: DIFFICULTY },
  }),
);

const SIGNS: Record<string, string> = {
  "<=": t("vaut au plus", "is at most"),
  ">=": t("vaut au moins", "is at least"),
  "<": t("vaut moins que", "is less than"),
  ">": t("dépasse", "is more than"),
  "=": t("vaut", "is"),
  "==": t("vaut", "is"),
  "!=": t("ne vaut pas", "is not"),
  "+": "+",
  "-": "−",
  "*": "×",
  "/": "÷",
  and: t("et", "and"),
  et: t("et", "and"),
  or: t("ou", "or"),
  ou: t("ou", "or"),
};

/** Words that are settled stand in a formula as one private character each, so that a name is never read as a sign. */
const FIRST_MARK = 0xe000;
const MARK = "[\\ue000-\\uf8ff]";
const RIDER = /(kh|kl|k|dh|dl|!!|!|ro|r|min|max|cs)(<=|>=|<|>|=)?(\d*)/gi;
const HANDFUL = new RegExp(
  `(?:(\\d+)|(${MARK})\\s*|\\(([^()]+)\\)\\s*)?d(\\d+|%|F|${MARK}|\\([^()]+\\))((?:(?!!=)${RIDER.source})*)`,
  "gi",
);
const EXTREME = /(min|max)\s*\(([^()]*),([^(),]*)\)/i;
const SIGN = /\s*(<=|>=|!=|==|[<>=+\-*/]|\b(?:and|or|et|ou)\b)\s*/gi;

function facesOf(sign: string | undefined, face: string) {
  if (sign === ">=") return t(`${face} ou plus`, `${face} or more`);
  if (sign === "<=") return t(`${face} ou moins`, `${face} or less`);
  if (sign === ">") return t(`plus de ${face}`, `more than ${face}`);
  return sign === "<" ? t(`moins de ${face}`, `less than ${face}`) : face;
}

/** What follows a handful of dice, as in "4d6kh3". */
function riderOf([, written, sign, number]: string[]) {
  const [kind, faces] = [written.toLowerCase(), number && facesOf(sign, number)];
  const [isOne, isLow] = [Number(number || 1) === 1, kind.endsWith("l")];
  const which = isLow
    ? t(isOne ? "le plus bas" : `les ${number} plus bas`, isOne ? "the lowest" : `the ${number} lowest`)
    : t(isOne ? "le meilleur" : `les ${number} meilleurs`, isOne ? "the highest" : `the ${number} highest`);
  if (kind.startsWith("k")) return t(`on garde ${which}`, `keep ${which}`);
  if (kind.startsWith("d")) return t(`on écarte ${which}`, `drop ${which}`);
  if (kind === "cs") return t(`on compte ceux qui font ${faces}`, `count those that show ${faces}`);
  if (kind === "min") return t(`chaque dé vaut au moins ${number}`, `each die is at least ${number}`);
  if (kind === "max") return t(`chaque dé vaut au plus ${number}`, `each die is at most ${number}`);
  if (kind.startsWith("r")) {
    const [once, face] = [kind === "ro" ? t(" une fois", " once") : "", faces || t("son minimum", "its lowest face")];
    return t(`on relance${once} tout dé qui fait ${face}`, `reroll${once} any die that shows ${face}`);
  }
  const face = faces || t("son maximum", "its highest face");
  return kind === "!"
    ? t(`tout dé qui fait ${face} en ajoute un`, `a die that shows ${face} adds another`)
    : t(`tout dé qui fait ${face} se relance et se cumule`, `a die that shows ${face} is rolled again and added to`);
}

function nameOf({ written, before, key, after }: Mention, { stats, gauges }: Definition) {
  const name = [...stats, ...gauges].find((each) => keyOf(each.name) === key)?.name;
  if (!name) return TERMS.get(key) ?? written;
  const own = after ? t(`${name} max.`, `maximum ${name}`) : name;
  return before ? t(`${own} de l’adversaire`, `the opponent’s ${own}`) : own;
}

export function inWords(formula: Formula, rules: Definition) {
  const settled: string[] = [];
  const settle = (words: string) => String.fromCharCode(FIRST_MARK + settled.push(words) - 1);
  const signOf = (_: string, sign: string, at: number) => (at ? ` ${SIGNS[sign.toLowerCase()]} ` : SIGNS[sign]);
  const spelt = (part: string) =>
    part
      .trim()
      .replace(SIGN, signOf)
      .replace(/(\(|\s)\s([−+]) /g, "$1$2")
      .replace(new RegExp(MARK, "g"), (mark) => settled[mark.charCodeAt(0) - FIRST_MARK] ?? mark);

  function handful(_: string, count = "", name = "", sum = "", sides = "", riders = "") {
    const die = sides === "%" ? "d100" : /^\d/.test(sides) ? `d${sides}` : `d ${spelt(sides)}`;
    const [isFate, many] = [/^f$/i.test(sides), spelt(name || sum)];
    const kind = isFate ? t("dés Fate", "Fate dice") : die;
    const dice = many
      ? t(`autant de ${kind} que ${many}`, `as many ${kind} as ${many}`)
      : isFate && Number(count || 1) === 1
        ? t("1 dé Fate", "1 Fate die")
        : `${count || 1}${isFate ? " " : ""}${kind}`;
    const notes = [...riders.matchAll(RIDER)].map(riderOf).join(t(" ; ", "; "));
    const words = notes ? `${dice} (${notes})` : dice;
    return settle(many && _ !== text.trim() ? `(${words})` : words);
  }

  function extreme(whole: string, kind: string, others: string, last: string) {
    const [a, b] = [others.split(",").map(spelt).join(", "), spelt(last)];
    const words = /max/i.test(kind)
      ? t(`le plus grand entre ${a} et ${b}`, `the greater of ${a} and ${b}`)
      : t(`le plus petit entre ${a} et ${b}`, `the lesser of ${a} and ${b}`);
    return settle(whole === text.trim() ? words : `(${words})`);
  }

  let text = replaceMentions(String(formula), (found) => settle(nameOf(found, rules)));
  text = text.replace(HANDFUL, handful);
  while (EXTREME.test(text)) text = text.replace(EXTREME, extreme);
  return spelt(text);
}

const plain = (number: Formula) => String(number).replace(/^-/, "−");

/** `say` is for bounds that may be formulas. */
export function boundsOf({ min, max }: { min?: Formula; max?: Formula }, say = plain) {
  const [low, high] = [min, max].map((bound) => (bound === undefined ? "" : say(bound)));
  if (low && high) return t(`de ${low} à ${high}`, `from ${low} to ${high}`);
  if (low) return t(`au moins ${low}`, `at least ${low}`);
  return high && t(`au plus ${high}`, `at most ${high}`);
}

const listed = (...parts: (string | false)[]) => parts.filter(Boolean).join(" · ");

export function aboutStat(stat: DefinedStat, rules: Definition) {
  const [formula, usual] = [stat.formula, stat.default].map((each) => each !== undefined && inWords(each, rules));
  return listed(
    formula && t(`vaut ${formula}`, `equals ${formula}`),
    boundsOf(stat),
    usual && t(`${usual} par défaut`, `${usual} by default`),
  );
}

export function aboutGauge({ min = 0, max, start, vital }: DefinedGauge, rules: Definition) {
  const say = (formula: Formula) => inWords(formula, rules);
  return listed(
    boundsOf({ min, max }, say),
    start !== undefined && t(`commence à ${say(start)}`, `starts at ${say(start)}`),
    Boolean(vital) && t("hors de combat à 0", "down at 0"),
  );
}

/** In "-1d8+2" the sign is the first term's alone, so that it is not simply a loss. */
function hasOneTerm(formula: string): boolean {
  const outer = formula.replace(/\([^()]*\)|\{[^{}]*\}/g, "0");
  return outer === formula ? !/[-+]/.test(formula) : hasOneTerm(outer);
}

export function aboutEffect({ gauge, change, on }: DefinedEffect, rules: Definition) {
  const who = on === "opponent" ? t("l’adversaire", "the opponent") : t("le personnage", "the character");
  const [, sign, size] = String(change).match(/^\s*([-+]?)\s*(.*)$/s)!;
  if (sign === "-" && !hasOneTerm(size)) {
    const by = inWords(change, rules);
    return capitalised(t(`${who} ajoute ${by} à sa jauge de ${gauge}.`, `${who}’s ${gauge} changes by ${by}.`));
  }
  const amount = inWords(size.replace(/^\(([^()]*)\)$/, "$1"), rules);
  const what = /^[\dd]+$/.test(amount)
    ? t(`${amount} en ${gauge}`, `${amount} ${gauge}`)
    : t(`en ${gauge} : ${amount}`, `${gauge} equal to ${amount}`);
  return capitalised(
    sign === "-"
      ? t(`${who} perd ${what}.`, `${who} loses ${what}.`)
      : t(`${who} gagne ${what}.`, `${who} gains ${what}.`),
  );
}
