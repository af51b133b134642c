"""Créer un personnage: the book's nine steps, and what each has to spend."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

from greffier_domain.creation import Add, Budget, Creation, Raise, Step
from greffier_domain.state import Caution
from greffier_domain.text import Text
from greffier_games.arthurian.budgets import COMMUN, HEROIQUE, REMARQUABLE, decades, hero_bonuses_in, spread
from greffier_games.arthurian.options import Options
from greffier_games.arthurian.sheet import Sheet
from greffier_games.arthurian.words import WORDS

GIFTS = ("arts", "combat", "esprit", "nature", "prouesse", "savoir", "statut")
# The seventh Vertu is the table's to name. Largesse is our suggestion.
VERTUS = ("bravoure", "courtoisie", "devoir", "droiture", "Largesse", "loyaute", "temperance")
_SCALE = (COMMUN, REMARQUABLE, HEROIQUE)
_HERO_BONUSES = (
    Raise(Text("Un niveau de plus à un Don", "A level more in a Gift"), "gifts"),
    Raise(Text("Un niveau de plus à une Vertu", "A level more in a Vertu"), "vertus"),
    Add(Text("Une Spécialité de plus", "Another specialty"), "specialties", {}),
    Add(Text("Un Avoir magique, de niveau Héroïque", "A magic asset, at Héroïque"), "assets", {"level": HEROIQUE}),
)

Levels = Callable[[Sheet], Iterable[int]]


def _at(level: int, allowed: int | Callable[[Sheet], int], levels: Levels) -> Budget[Sheet]:
    return Budget(WORDS[f"level_{level}"], allowed, lambda sheet: list(levels(sheet)).count(level))


def _above_heroic(levels: Iterable[int]) -> int:
    return sum(max(level - HEROIQUE, 0) for level in levels)


def _ceiling(allowed: int, levels: Levels) -> Budget[Sheet]:
    label = Text("Niveaux au-delà d’Héroïque", "Levels above Héroïque")
    return Budget(label, allowed, lambda sheet: _above_heroic(levels(sheet)), only_if_over=True)


def _spread(field: str, options: Options) -> list[Budget[Sheet]]:
    budget = spread(field, options)

    def less_the_bonuses(sheet: Sheet) -> Iterable[int]:
        levels = _full(field, sheet)
        return budget if hero_bonuses_in(field, levels, options) else [min(level, HEROIQUE) for level in levels]

    counted = [_at(level, budget.count(level), less_the_bonuses) for level in (HEROIQUE, REMARQUABLE)]
    return [*counted, _ceiling(options.hero_bonuses, partial(_full, field))]


def _full(field: str, sheet: Sheet) -> list[int]:
    return list(getattr(sheet, f"full_{field}").values())


def _past(sheet: Sheet) -> list[int]:
    return [event.level for event in sheet.past]


def _past_places(sheet: Sheet) -> list[int]:
    """An event of any level takes the nearest of the two kinds of place."""
    return [HEROIQUE if level >= HEROIQUE else REMARQUABLE for level in _past(sheet)]


def _assets(sheet: Sheet) -> list[int]:
    """A Faible one takes a Commun place."""
    return [max(asset.level, COMMUN) for asset in sheet.assets]


def _hero_bonuses(options: Options, sheet: Sheet) -> int:
    spreads = {field: _full(field, sheet) for field in ("gifts", "vertus")}
    return (
        sum(hero_bonuses_in(field, levels, options) or _above_heroic(levels) for field, levels in spreads.items())
        + max(len(sheet.specialties) - options.most_specialties, 0)
        + sum(level >= HEROIQUE for level in _assets(sheet))
    )


def _without_a_role(sheet: Sheet) -> Iterator[Caution]:
    if not sheet.role:
        yield Caution(code="no_role")


def _odd_age(options: Options, sheet: Sheet) -> Iterator[Caution]:
    if sheet.age is None:
        yield Caution(code="no_age", values={"youngest": options.starting_age})
    elif sheet.age > options.oldest_age:
        yield Caution(code="too_old", values={"age": sheet.age, "oldest": options.oldest_age})


def _steps(options: Options) -> Iterator[Step]:
    numbers, specialties = options.dump(), options.most_specialties

    def advice(fr: str, en: str) -> Text:
        return Text(fr, en).given(numbers)

    yield Step(
        Text("Le nom et le Rôle", "Name and role"),
        Text(
            "Le Rôle est sa place dans le monde : chevalier, fée, ménestrel, mercenaire…",
            "A role is a place in the world: knight, fairy, minstrel, mercenary…",
        ),
        ["role"],
        cautions=_without_a_role,
    )
    yield Step(
        Text("L’âge et le Parcours", "Age and past"),
        advice(
            "Nommez ce qui a marqué son enfance, puis son adolescence. Après {starting_age} ans, si le MJ le permet, "
            "chaque décennie ajoute un événement.",
            "Name what marked their childhood, then their youth. Past {starting_age}, if the GM allows it, each "
            "decade adds an event.",
        ),
        ["age", "past"],
        [
            _at(HEROIQUE, 1, _past_places),
            _at(REMARQUABLE, lambda sheet: 1 + decades(sheet.age or 0, options), _past_places),
            _ceiling(0, _past),
        ],
        partial(_odd_age, options),
    )
    yield Step(
        Text("Les Dons", "Gifts"),
        advice(
            "Tous partent du niveau Commun. Portez-en {heroic_gifts} au niveau Héroïque, et {remarkable_gifts} au "
            "niveau Remarquable.",
            "All start at Commun. Raise {heroic_gifts} to Héroïque, and {remarkable_gifts} to Remarquable.",
        ),
        ["gifts"],
        _spread("gifts", options),
        scale=_SCALE,
    )
    yield Step(
        Text("Les Spécialités", "Specialties"),
        advice(
            "Chacune ajoute {specialty_bonus} {specialty_bonus:niveau|niveaux} à son Don quand elle s’applique : "
            "l’épée, l’héraldique, la chasse…",
            "Each adds {specialty_bonus} {specialty_bonus:level|levels} to its Gift where it applies: the sword, "
            "heraldry, hunting…",
        ),
        ["specialties"],
        [Budget[Sheet](WORDS["specialties"], specialties, lambda sheet: min(len(sheet.specialties), specialties))],
    )
    yield Step(
        Text("Les Vertus", "Vertus"),
        advice(
            "Portez-en {heroic_vertus} au niveau Héroïque, et {remarkable_vertus} au niveau Remarquable. Votre table "
            "peut renommer la Largesse.",
            "Raise {heroic_vertus} to Héroïque, and {remarkable_vertus} to Remarquable. Your table may rename "
            "Largesse.",
        ),
        ["vertus"],
        _spread("vertus", options),
        scale=_SCALE,
    )
    if options.most_oaths:
        yield Step(
            Text("Un Serment", "An oath"),
            Text(
                "Il est facultatif. Il renforce une Vertu, et coûte cher à qui le rompt.",
                "It is optional. It strengthens a Vertu, and is costly to break.",
            ),
            ["oaths"],
            [Budget[Sheet](WORDS["oath"], options.most_oaths, lambda sheet: len(sheet.oaths))],
        )
    yield Step(
        Text("Les Avoirs", "Assets"),
        advice(
            "Chaque Spécialité peut avoir son outil, de niveau Remarquable.[{common_assets:?} Ajoutez {common_assets} "
            "{common_assets:bien Commun|biens Communs}.]",
            "Each specialty may have its tool, at Remarquable.[{common_assets:?} Add {common_assets} "
            "{common_assets:belonging|belongings} at Commun.]",
        ),
        ["assets"],
        [
            _at(REMARQUABLE, lambda sheet: len(sheet.specialties), _assets),
            _at(COMMUN, options.common_assets, _assets),
            _ceiling(0, _assets),
        ],
    )
    if options.hero_bonuses:
        yield Step(
            Text("Le bonus de Héros", "The hero bonus"),
            advice(
                "Voici ce qui distingue un héros. Choisissez {hero_bonuses} bonus.",
                "This is what sets a hero apart. Choose {hero_bonuses} {hero_bonuses:bonus|bonuses}.",
            ),
            budgets=[
                Budget[Sheet](
                    Text("Bonus de Héros", "Hero bonus"), options.hero_bonuses, partial(_hero_bonuses, options)
                )
            ],
            offers=_HERO_BONUSES,
            picks=options.hero_bonuses,
        )
    yield Step(
        Text("Le portrait", "The portrait"),
        Text("Son allure, sa mise, son tempérament.", "Their looks, their dress, their temper."),
        ["notes"],
    )


def guided_form(options: Options) -> Creation:
    specialties = options.most_specialties
    start = {
        "age": options.starting_age,
        "past": [{"level": HEROIQUE}, {"level": REMARQUABLE}],
        "gifts": dict.fromkeys(GIFTS, COMMUN),
        "specialties": [{}] * specialties,
        "vertus": dict.fromkeys(VERTUS, COMMUN),
        "oaths": [{}] * min(options.most_oaths, 1),
        "assets": [{"level": REMARQUABLE}] * specialties + [{"level": COMMUN}] * options.common_assets,
    }
    return Creation(list(_steps(options)), start)
