// French and English. As in the Python, each phrase is written in both, where it is used.

import { device } from "./storage.js";

const wishes = [device.get("language"), ...navigator.languages].filter(Boolean);

/** @type {"fr" | "en"} */
export const language = wishes.find((wish) => /^(fr|en)/.test(wish))?.startsWith("fr") ? "fr" : "en";
const locale = navigator.languages.find((wish) => wish.startsWith(language)) ?? language;

/** French punctuation must not be cut from its word at the end of a line. @param {string} text */
export const typeset = (text) => text.replace(/ ([:;?!»])/g, "\u00a0$1").replace(/« /g, "«\u00a0");

/** @param {string} fr @param {string} en */
export const t = (fr, en) => (language === "fr" ? typeset(fr) : en);

/** @param {Bilingual} text */
export const say = (text) => text[language];

export function switchLanguage() {
  device.set("language", language === "fr" ? "en" : "fr");
  location.reload();
}

export const alphabetical = new Intl.Collator(locale, { numeric: true }).compare;

/** The form under which two spellings are the same name. @param {string} name */
export const fold = (name) => name.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

/** @param {string} text */
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @param {number} value */
export const signed = (value) => (value < 0 ? `−${-value}` : `+${value}`);

/** @param {number} value */
export const decimal = (value) => value.toLocaleString(locale, { maximumFractionDigits: 2 });

/** What is merely likely is never rounded to a certainty. @param {number} chance */
export function percent(chance) {
  const extreme = Math.min(chance, 1 - chance) < 0.01;
  return chance.toLocaleString(locale, { style: "percent", maximumFractionDigits: extreme ? 2 : 0 });
}

const hour = new Intl.DateTimeFormat(locale, { timeStyle: "short" });
const date = new Intl.DateTimeFormat(locale, { dateStyle: "long" });

/** @param {string} instant */
export const timeOf = (instant) => hour.format(new Date(instant));

/** @param {string} instant */
export const dayOf = (instant) => date.format(new Date(instant)).replace(/^1\b/, t("1er", "1"));
