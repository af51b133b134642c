"""Créer un personnage: the budgets of a new hero. Breaking one only earns a warning."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from greffier_domain.state import Caution
from greffier_domain.values import fold

if TYPE_CHECKING:
    from greffier_domain.systems.arthurian.sheet import Sheet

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


def broken_budgets(sheet: "Sheet") -> Iterator[Caution]:
    hero_bonuses = []
    for field, full in (("gifts", sheet.full_gifts), ("vertus", sheet.full_vertus)):
        levels = _best_first(full.values())
        if levels in _SPREADS_WITH_BONUS:
            hero_bonuses.append(field)
        elif levels != list(SPREAD):
            yield Caution(code="odd_spread", values={"field": field, "levels": levels, "budget": list(SPREAD)})

    if len(sheet.specialties) == SPECIALTIES + 1:
        hero_bonuses.append("specialties")
    elif len(sheet.specialties) > SPECIALTIES:
        yield Caution(code="too_many_specialties", values={"count": len(sheet.specialties)})

    assets = _best_first(asset.level for asset in sheet.assets)
    budget = [REMARQUABLE] * len(sheet.specialties) + [COMMUN] * COMMON_ASSETS
    has_magic_asset = assets[:1] == [HEROIQUE]
    if not _fits(assets[1:] if has_magic_asset else assets, budget):
        yield Caution(code="over_budget", values={"field": "assets", "levels": assets, "budget": budget})
    elif has_magic_asset:
        hero_bonuses.append("assets")

    past = _best_first(event.level for event in sheet.past)
    decades = max(min(sheet.age or OLDEST, OLDEST) - YOUNGEST, 0) // 10
    budget = [HEROIQUE] + [REMARQUABLE] * (1 + decades)
    if not _fits(past, budget):
        yield Caution(code="over_budget", values={"field": "past", "levels": past, "budget": budget})

    if len(sheet.oaths) > 1:
        yield Caution(code="too_many_oaths", values={"count": len(sheet.oaths)})
    if len(hero_bonuses) > 1:
        yield Caution(code="too_many_hero_bonuses", values={"fields": hero_bonuses})


def loose_ends(sheet: "Sheet") -> Iterator[Caution]:
    """Specialties and oaths that no roll could use."""
    gifts, vertus = {fold(gift) for gift in sheet.gifts}, {fold(vertu) for vertu in sheet.vertus}
    loose = [(specialty.name, specialty.gift) for specialty in sheet.specialties if fold(specialty.gift) not in gifts]
    loose += [(oath.name, oath.vertu) for oath in sheet.oaths if fold(oath.vertu) not in vertus]
    for name, missing in loose:
        yield Caution(code="loose_end", values={"name": name, "missing": missing})
