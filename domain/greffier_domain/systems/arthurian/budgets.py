"""Créer un personnage: the budgets of a new hero. Breaking one only earns a warning."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from greffier_domain.state import Caution

COMMUN, REMARQUABLE, HEROIQUE = 2, 3, 4
SPREAD = (4, 4, 3, 3, 3, 2, 2)
SPECIALTIES = 3
COMMON_ASSETS = 3
YOUNGEST, OLDEST = 20, 50


def _best_first(levels: Iterable[int]) -> list[int]:
    return sorted(levels, reverse=True)


_SPREADS_WITH_BONUS = [
    _best_first(level + (index == raised) for index, level in enumerate(SPREAD)) for raised in range(len(SPREAD))
]


def _fits(levels: Sequence[int], budget: Sequence[int]) -> bool:
    return len(levels) <= len(budget) and all(level <= most for level, most in zip(levels, budget, strict=False))


def has_hero_bonus(levels: Iterable[int]) -> bool:
    return _best_first(levels) in _SPREADS_WITH_BONUS


def decades(age: int) -> int:
    return max(min(age, OLDEST) - YOUNGEST, 0) // 10


def broken_budgets(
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
        levels = _best_first(full.values())
        if has_hero_bonus(levels):
            hero_bonuses.append(field)
        elif levels != list(SPREAD):
            yield Caution(code="odd_spread", values={"field": field, "levels": levels, "budget": list(SPREAD)})

    if specialties == SPECIALTIES + 1:
        hero_bonuses.append("specialties")
    elif specialties > SPECIALTIES:
        yield Caution(code="too_many_specialties", values={"count": specialties})

    assets = _best_first(assets)
    budget = [REMARQUABLE] * specialties + [COMMUN] * COMMON_ASSETS
    has_magic_asset = assets[:1] == [HEROIQUE]
    if not _fits(assets[1:] if has_magic_asset else assets, budget):
        yield Caution(code="over_budget", values={"field": "assets", "levels": assets, "budget": budget})
    elif has_magic_asset:
        hero_bonuses.append("assets")

    past = _best_first(past)
    budget = [HEROIQUE] + [REMARQUABLE] * (1 + decades(age or OLDEST))
    if not _fits(past, budget):
        yield Caution(code="over_budget", values={"field": "past", "levels": past, "budget": budget})

    if oaths > 1:
        yield Caution(code="too_many_oaths", values={"count": oaths})
    if len(hero_bonuses) > 1:
        yield Caution(code="too_many_hero_bonuses", values={"fields": hero_bonuses})
