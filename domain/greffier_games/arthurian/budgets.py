"""Créer un personnage: the budgets of a new hero. Breaking one only earns a warning."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import takewhile

from greffier_domain.house_rules import departures
from greffier_domain.state import Caution
from greffier_games.arthurian.options import SPREAD_SIZE, Options

COMMUN, REMARQUABLE, HEROIQUE = 2, 3, 4


def _best_first(levels: Iterable[int]) -> list[int]:
    return sorted(levels, reverse=True)


def _fits(levels: Sequence[int], budget: Sequence[int]) -> bool:
    return len(levels) <= len(budget) and all(level <= most for level, most in zip(levels, budget, strict=False))


def _most_in_one_place(options: Options) -> int:
    """Where a table allows no hero bonus, one is still recognised, so that the warning names it."""
    return max(options.hero_bonuses, 1)


def spread(field: str, options: Options) -> list[int]:
    heroic, remarkable = options.raised(field)
    return [HEROIQUE] * heroic + [REMARQUABLE] * remarkable + [COMMUN] * (SPREAD_SIZE - heroic - remarkable)


def hero_bonuses_in(field: str, levels: Iterable[int], options: Options) -> int:
    """The levels added to a whole spread, if hero bonuses can account for them."""
    levels, budget = _best_first(levels), spread(field, options)
    added = sum(levels) - sum(budget)
    is_whole = len(levels) == len(budget) and _fits(budget, levels)
    return added if is_whole and added <= _most_in_one_place(options) else 0


def decades(age: int, options: Options) -> int:
    return max(min(age, options.oldest_age) - options.starting_age, 0) // 10


def broken_budgets(
    options: Options,
    *,
    gifts: Mapping[str, int],
    vertus: Mapping[str, int],
    specialties: int,
    assets: Iterable[int],
    past: Iterable[int],
    oaths: int,
    age: int | None,
) -> Iterator[Caution]:
    hero_bonuses = []
    for field, full in (("gifts", gifts), ("vertus", vertus)):
        levels, budget = _best_first(full.values()), spread(field, options)
        if taken := hero_bonuses_in(field, levels, options):
            hero_bonuses += [field] * taken
        elif levels != budget:
            yield Caution(code="odd_spread", values={"field": field, "levels": levels, "budget": budget})

    if (extra := specialties - options.most_specialties) <= _most_in_one_place(options):
        hero_bonuses += ["specialties"] * extra
    else:
        rules = departures(options, "most_specialties", "hero_bonuses")
        yield Caution(code="too_many_specialties", values={"count": specialties, **rules})

    assets = _best_first(assets)
    budget = [REMARQUABLE] * specialties + [COMMUN] * options.common_assets
    magic = len(list(takewhile(lambda level: level == HEROIQUE, assets[: _most_in_one_place(options)])))
    if _fits(assets[magic:], budget):
        hero_bonuses += ["assets"] * magic
    else:
        yield Caution(code="over_budget", values={"field": "assets", "levels": assets, "budget": budget or [0]})

    past = _best_first(past)
    budget = [HEROIQUE] + [REMARQUABLE] * (1 + decades(age or options.oldest_age, options))
    if not _fits(past, budget):
        yield Caution(code="over_budget", values={"field": "past", "levels": past, "budget": budget})

    if oaths > options.most_oaths:
        yield Caution(code="too_many_oaths", values={"count": oaths, **departures(options, "most_oaths")})
    if len(hero_bonuses) > options.hero_bonuses:
        rules = departures(options, "hero_bonuses")
        yield Caution(code="too_many_hero_bonuses", values={"fields": hero_bonuses, **rules})
