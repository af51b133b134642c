"""A preview's odds, in words."""

import re
from collections.abc import Iterator
from itertools import accumulate

from greffier_discord.text import Json, Language, Text, capitalised, inert

_CHANCE = Text("{what} : **{percent}**", "{what}: **{percent}**")
_THRESHOLD = Text("Seuil : **{threshold}**", "Threshold: **{threshold}**")
_SPREAD = Text(
    "En moyenne **{mean}**, et au moins quatre fois sur cinq entre **{low}** et **{high}**",
    "**{mean}** on average, and from **{low}** to **{high}** at least four times in five",
)
_NO_ODDS = Text("Il n’y a pas de chances à calculer pour cela.", "There are no odds to work out for this.")
_ESTIMATE = Text(
    "Ces chances sont une estimation, faite sur des jets d’essai.", "These odds are an estimate, from trial rolls."
)
_PERCENT = Text("{number}\u00a0%", "{number}%")


def odds_lines(preview: Json, language: Language) -> list[str]:
    lines = list(_lines(preview["odds"], language)) if "odds" in preview else []
    lines += [f"-# {_ESTIMATE(language)}"] if preview.get("odds", {}).get("estimate") else []
    return [*(lines or [_NO_ODDS(language)]), *(f"-# ⚠ {inert(notice)}" for notice in preview.get("notices", ()))]


def _lines(odds: Json, language: Language) -> Iterator[str]:
    if headline := odds.get("headline"):
        yield _CHANCE(language, what=inert(headline["label"]), percent=_percent(headline["chance"], language))
    terms = ", ".join(inert(f"{term['label']} {term['value']}") for term in odds["breakdown"])
    if "threshold" in odds:
        yield _THRESHOLD(language, threshold=odds["threshold"]) + (terms and f" ({terms})")
    elif terms:
        yield terms
    outcomes = odds["outcomes"]
    if totals := {int(key): chance for key, chance in outcomes.items() if re.fullmatch(r"-?[0-9]+", key)}:
        yield _spread(dict(sorted(totals.items())), language)
    elif outcomes:
        named = {capitalised(odds["labels"].get(key, key)): chance for key, chance in outcomes.items()}
        yield " · ".join(f"{inert(name)} **{_percent(chance, language)}**" for name, chance in named.items())


def _spread(totals: dict[int, float], language: Language) -> str:
    reached = dict(zip(totals, accumulate(totals.values()), strict=True))
    low, high = (next((total for total in totals if reached[total] >= share), max(totals)) for share in (0.1, 0.9))
    mean = sum(total * chance for total, chance in totals.items())
    return _SPREAD(language, mean=_number(mean, language), low=low, high=high)


def _percent(chance: float, language: Language) -> str:
    """Nothing that can happen reads as 0, and nothing that can fail as 100."""
    if 1e-12 < chance < 0.001:
        return f"< {_percent(0.001, language)}"
    if 0.999 < chance < 1 - 1e-12:
        return f"> {_percent(0.999, language)}"
    return _PERCENT(language, number=_number(chance * 100, language))


def _number(value: float, language: Language) -> str:
    return f"{value:z.1f}".removesuffix(".0").replace(".", "," if language == "fr" else ".")
