"""Créer un personnage: the book's nine steps, and what each has to spend."""

from collections.abc import Callable, Iterable, Iterator

from greffier_domain.creation import Budget, Creation, Step
from greffier_domain.state import Caution
from greffier_domain.systems.arthurian.budgets import (
    COMMON_ASSETS,
    COMMUN,
    HEROIQUE,
    OLDEST,
    REMARQUABLE,
    SPECIALTIES,
    SPREAD,
    YOUNGEST,
    decades,
    has_hero_bonus,
)
from greffier_domain.systems.arthurian.sheet import Sheet
from greffier_domain.systems.arthurian.words import WORDS
from greffier_domain.text import Text

GIFTS = ("arts", "combat", "esprit", "nature", "prouesse", "savoir", "statut")
# The seventh Vertu is the table's to name. Largesse is our suggestion.
VERTUS = ("bravoure", "courtoisie", "devoir", "droiture", "Largesse", "loyaute", "temperance")


def _at(level: int, allowed: int | Callable[[Sheet], int], levels: Callable[[Sheet], Iterable[int]]) -> Budget[Sheet]:
    return Budget(WORDS[f"level_{level}"], allowed, lambda sheet: list(levels(sheet)).count(level))


def _spread(levels: Callable[[Sheet], Iterable[int]]) -> list[Budget[Sheet]]:
    def less_the_bonus(sheet: Sheet) -> Iterable[int]:
        return SPREAD if has_hero_bonus(levels(sheet)) else levels(sheet)

    return [_at(level, SPREAD.count(level), less_the_bonus) for level in (HEROIQUE, REMARQUABLE)]


def _past(sheet: Sheet) -> list[int]:
    return [event.level for event in sheet.past]


def _assets(sheet: Sheet) -> list[int]:
    return [asset.level for asset in sheet.assets]


def _hero_bonuses(sheet: Sheet) -> int:
    raised = has_hero_bonus(sheet.full_gifts.values()) + has_hero_bonus(sheet.full_vertus.values())
    return raised + max(len(sheet.specialties) - SPECIALTIES, 0) + sum(level >= HEROIQUE for level in _assets(sheet))


def _without_a_role(sheet: Sheet) -> Iterator[Caution]:
    if not sheet.role:
        yield Caution(code="no_role")


def _odd_age(sheet: Sheet) -> Iterator[Caution]:
    if sheet.age is None:
        yield Caution(code="no_age", values={"youngest": YOUNGEST})
    elif sheet.age > OLDEST:
        yield Caution(code="too_old", values={"age": sheet.age, "oldest": OLDEST})


_HERO_BONUS = Budget(Text("Bonus de Héros", "Hero bonus"), 1, _hero_bonuses)
_SPREAD_ADVICE = Text(
    "Tous partent du niveau Commun. Portez-en deux au niveau Héroïque, et trois au niveau Remarquable.",
    "All start at Commun. Raise two to Héroïque, and three to Remarquable.",
)

CREATION = Creation(
    steps=[
        Step(
            Text("Le nom et le Rôle", "Name and role"),
            Text(
                "Le Rôle est sa place dans le monde : chevalier, fée, ménestrel, mercenaire…",
                "A role is a place in the world: knight, fairy, minstrel, mercenary…",
            ),
            ["role"],
            cautions=_without_a_role,
        ),
        Step(
            Text("L’âge et le Parcours", "Age and past"),
            Text(
                "Nommez ce qui a marqué son enfance, puis son adolescence. Après 20 ans, si le MJ le permet, chaque "
                "décennie ajoute un événement.",
                "Name what marked their childhood, then their youth. Past 20, if the GM allows it, each decade adds "
                "an event.",
            ),
            ["age", "past"],
            [_at(HEROIQUE, 1, _past), _at(REMARQUABLE, lambda sheet: 1 + decades(sheet.age or YOUNGEST), _past)],
            _odd_age,
        ),
        Step(Text("Les Dons", "Gifts"), _SPREAD_ADVICE, ["gifts"], _spread(lambda sheet: sheet.full_gifts.values())),
        Step(
            Text("Les Spécialités", "Specialties"),
            Text(
                "Chacune ajoute un niveau à son Don quand elle s’applique : l’épée, l’héraldique, la chasse…",
                "Each adds a level to its Gift where it applies: the sword, heraldry, hunting…",
            ),
            ["specialties"],
            [Budget[Sheet](WORDS["specialties"], SPECIALTIES, lambda sheet: min(len(sheet.specialties), SPECIALTIES))],
        ),
        Step(
            Text("Les Vertus", "Vertus"),
            Text(
                "Portez deux Vertus au niveau Héroïque, et trois au niveau Remarquable. Votre table peut renommer "
                "la Largesse.",
                "Raise two to Héroïque, and three to Remarquable. Your table may rename Largesse.",
            ),
            ["vertus"],
            _spread(lambda sheet: sheet.full_vertus.values()),
        ),
        Step(
            Text("Un Serment", "An oath"),
            Text(
                "Il est facultatif. Il renforce une Vertu, et coûte cher à qui le rompt.",
                "It is optional. It strengthens a Vertu, and is costly to break.",
            ),
            ["oaths"],
            [Budget[Sheet](WORDS["oath"], 1, lambda sheet: len(sheet.oaths))],
        ),
        Step(
            Text("Les Avoirs", "Assets"),
            Text(
                "Chaque Spécialité peut avoir son outil, de niveau Remarquable. Ajoutez trois biens Communs.",
                "Each specialty may have its tool, at Remarquable. Add three belongings at Commun.",
            ),
            ["assets"],
            [_at(REMARQUABLE, lambda sheet: len(sheet.specialties), _assets), _at(COMMUN, COMMON_ASSETS, _assets)],
        ),
        Step(
            Text("Le bonus de Héros", "The hero bonus"),
            Text(
                "Au choix : un niveau de plus à un Don ou à une Vertu, une quatrième Spécialité, ou un Avoir "
                "magique de niveau Héroïque.",
                "Choose one: a level more in a Gift or a Vertu, a fourth specialty, or a magic asset at Héroïque.",
            ),
            ["gifts", "vertus", "specialties", "assets"],
            [_HERO_BONUS],
        ),
        Step(
            Text("Le portrait", "The portrait"),
            Text("Son allure, sa mise, son tempérament.", "Their looks, their dress, their temper."),
            ["notes"],
        ),
    ],
    start={
        "age": YOUNGEST,
        "past": [{"level": HEROIQUE}, {"level": REMARQUABLE}],
        "gifts": dict.fromkeys(GIFTS, COMMUN),
        "specialties": [{}] * SPECIALTIES,
        "vertus": dict.fromkeys(VERTUS, COMMUN),
        "assets": [{"level": REMARQUABLE}] * SPECIALTIES + [{"level": COMMUN}] * COMMON_ASSETS,
    },
)
