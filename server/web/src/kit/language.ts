// French and English. As in the Python, each phrase is written in both, where it is used.

import { device } from "./storage";

export type Bilingual = { fr: string; en: string };

const wishes = [device.get("language"), ...navigator.languages].filter(Boolean);

export const language: "fr" | "en" = wishes.find((wish) => /^(fr|en)/.test(wish))?.startsWith("fr") ? "fr" : "en";
const locale = navigator.languages.find((wish) => wish.startsWith(language)) ?? language;

/** French punctuation must not be cut from its word at the end of a line. */
export const typeset = (text: string) => text.replace(/ ([:;?!»])/g, "\u00a0$1").replace(/« /g, "«\u00a0");

export const t = (fr: string, en: string) => (language === "fr" ? typeset(fr) : en);

export const say = (text: Bilingual) => text[language];

export function switchLanguage() {
  device.set("language", language === "fr" ? "en" : "fr");
  location.reload();
}

export const alphabetical = new Intl.Collator(locale, { numeric: true }).compare;

/** The form under which two spellings are the same name. */
export const fold = (name: string) => name.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

export const capitalised = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);

export const decimal = (value: number) => value.toLocaleString(locale, { maximumFractionDigits: 2 });

/** What is merely likely is never rounded to a certainty. */
export function percent(chance: number) {
  const extreme = Math.min(chance, 1 - chance) < 0.01;
  return chance.toLocaleString(locale, { style: "percent", maximumFractionDigits: extreme ? 2 : 0 });
}

const hour = new Intl.DateTimeFormat(locale, { timeStyle: "short" });
const date = new Intl.DateTimeFormat(locale, { dateStyle: "long" });

export const timeOf = (instant: string) => hour.format(new Date(instant));

export const dayOf = (instant: string) => date.format(new Date(instant)).replace(/^1\b/, t("1er", "1"));
