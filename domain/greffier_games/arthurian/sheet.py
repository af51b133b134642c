"""Dons, Vertus, Avoirs and Parcours: what a hero is made of."""

from collections.abc import Collection, Iterator
from typing import Annotated, Literal, Self, TypeVar, get_args

from pydantic import AfterValidator, BeforeValidator, Field, ValidationInfo

from greffier_domain import state
from greffier_domain.refusals import LIMIT_REACHED, Refusal
from greffier_domain.text import Text
from greffier_domain.values import (
    LIST_ITEMS,
    Between,
    Json,
    Label,
    Name,
    NamedItems,
    Positive,
    Title,
    Value,
    find,
    find_key,
    fold,
    on_input,
    require_distinct,
)
from greffier_games.arthurian import budgets
from greffier_games.arthurian.options import USUAL_SCORE, Options
from greffier_games.arthurian.words import WORDS

LEGENDAIRE, PARFAIT = 5, 6
LOWEST_VERTU = 1
VITAL_GIFTS = ("prouesse", "esprit")

Magic = Literal["sorcellerie", "enchantements", "miracles", "pouvoirs"]
_LEVEL_NAMED = {fold(WORDS[f"level_{level}"].fr): level for level in range(1, PARFAIT + 1)}
_IN_WORDS = BeforeValidator(lambda given: _LEVEL_NAMED.get(fold(given), given) if isinstance(given, str) else given)
_LABELLED = Field(json_schema_extra={"x-words": "level_"})

Score = Annotated[int, Between(1, PARFAIT), _IN_WORDS, _LABELLED]
GiftLevel = Annotated[int, Between(0, PARFAIT), _IN_WORDS, _LABELLED]
VertuLevel = Annotated[int, Between(LOWEST_VERTU, LEGENDAIRE), _IN_WORDS, _LABELLED]
_USUAL = Field(json_schema_extra={"x-words": "level_", "x-usual": USUAL_SCORE, "x-usual-option": "usual_score"})
ExtraDie = Annotated[int, Between(1, PARFAIT), _IN_WORDS, _USUAL]
LevelT = TypeVar("LevelT")
Levels = Annotated[dict[Name, LevelT], Between(0, LIST_ITEMS), on_input(require_distinct)]

UNABLE_TO_ACT = Refusal(
    "unable_to_act",
    Text(
        "Avec {gift:word} à 0, le personnage ne peut plus agir : il doit d’abord récupérer.",
        "With {gift:word} at 0 the character cannot act, and must recover first.",
    ),
    passing=True,
)
GIFT_TOO_LOW = Refusal(
    "gift_too_low",
    Text(
        "Le Don {gift:word} est à {level} : il faudrait au moins {needed} {needed:niveau|niveaux}.",
        "The Gift {gift:word} is at {level}, and this takes at least {needed} {needed:level|levels}.",
    ),
)
MAGIC_NEEDS_SPECIALTY = Refusal(
    "magic_needs_specialty",
    Text(
        "Cette magie est réservée à qui possède la Spécialité {magic:word}.",
        "This magic is only for those who have the specialty {magic:word}.",
    ),
)
ALREADY_ON_SHEET = Refusal(
    "already_on_sheet", Text("« {name} » figure déjà sur la fiche.", "“{name}” is already on the sheet.")
)


class Specialty(Value):
    name: Name
    gift: Annotated[Name, Field(json_schema_extra={"x-key-of": "gifts"})]


class Oath(Value):
    name: Title
    vertu: Annotated[Name, Field(json_schema_extra={"x-key-of": "vertus"})]


class Rated(Value):
    """An Avoir."""

    name: Name
    level: Score


class Chapter(Rated):
    """An event of the Parcours."""

    name: Title


def _full_levels_of(field: str) -> AfterValidator:
    """One full level for each current one, under the same spelling and never below it."""

    def complete(given: dict[str, int], info: ValidationInfo) -> dict[str, int]:
        full = {fold(name): level for name, level in given.items()}
        return {name: max(level, full.get(fold(name), 0)) for name, level in info.data.get(field, {}).items()}

    return AfterValidator(complete)


class Sheet(state.Sheet):
    item_lists = ("assets",)
    mistakes = frozenset({"loose_end"})

    gifts: Levels[GiftLevel]
    vertus: Levels[VertuLevel]
    full_gifts: Annotated[Levels[GiftLevel], _full_levels_of("gifts")] = Field({}, validate_default=True)
    full_vertus: Annotated[Levels[VertuLevel], _full_levels_of("vertus")] = Field({}, validate_default=True)
    role: Label = ""
    age: Positive | None = None
    specialties: NamedItems[Specialty] = ()
    assets: NamedItems[Rated] = ()
    oaths: NamedItems[Oath] = ()
    past: NamedItems[Chapter] = ()

    def cautions(self, options: Options) -> Iterator[state.Caution]:
        yield from budgets.broken_budgets(
            options,
            gifts=self.full_gifts,
            vertus=self.full_vertus,
            specialties=len(self.specialties),
            assets=[asset.level for asset in self.assets],
            past=[event.level for event in self.past],
            oaths=len(self.oaths),
            age=self.age,
        )
        yield from self._loose_ends()

    def completed(self, patch: Json, options: Options) -> Json:
        """A level that is edited while it is full is a correction, so the full level follows it."""
        for field in ("gifts", "vertus") if options.edits_hold else ():
            levels, full = getattr(self, field), getattr(self, f"full_{field}")
            intact = {fold(name) for name in levels if levels[name] == full[name]}
            edited, stated = patch.get(field), patch.get(f"full_{field}", {})
            if isinstance(edited, dict) and isinstance(stated, dict):
                left_out = intact.difference(map(fold, stated))
                following = {name: level for name, level in edited.items() if fold(name) in left_out}
                patch = {**patch, f"full_{field}": following | stated} if following else patch
        return patch

    def _loose_ends(self) -> Iterator[state.Caution]:
        """Specialties and oaths that no roll could use."""
        gifts, vertus = {fold(gift) for gift in self.gifts}, {fold(vertu) for vertu in self.vertus}
        loose = [
            (specialty.name, specialty.gift) for specialty in self.specialties if fold(specialty.gift) not in gifts
        ]
        loose += [(oath.name, oath.vertu) for oath in self.oaths if fold(oath.vertu) not in vertus]
        for name, missing in loose:
            yield state.Caution(code="loose_end", values={"name": name, "missing": missing})

    def gift(self, name: str, *, at_least: int = 0) -> str:
        """The sheet's spelling of a Gift, which must have that many levels left."""
        gift = find_key(self.gifts, name, WORDS["gift"])
        if self.gifts[gift] < at_least:
            raise GIFT_TOO_LOW(gift=gift, level=self.gifts[gift], needed=at_least)
        return gift

    def vertu(self, name: str) -> str:
        return find_key(self.vertus, name, WORDS["vertu"])

    def specialty(self, name: str) -> Specialty:
        if fold(name) in get_args(Magic) and all(fold(own.name) != fold(name) for own in self.specialties):
            raise MAGIC_NEEDS_SPECIALTY(magic=fold(name))
        return find(self.specialties, name, WORDS["specialty"])

    def exhausted(self, among: Collection[str]) -> list[str]:
        """Those of these Gifts that are at 0, as the sheet spells them."""
        return sorted(gift for gift, level in self.gifts.items() if level == 0 and fold(gift) in among)

    def require_able(self) -> None:
        if exhausted := self.exhausted(VITAL_GIFTS):
            raise UNABLE_TO_ACT(gift=exhausted[0])

    def require_room(self, field: Literal["specialties", "oaths", "past"], name: str) -> None:
        items = getattr(self, field)
        if any(fold(item.name) == fold(name) for item in items):
            raise ALREADY_ON_SHEET(name=name)
        if len(items) >= LIST_ITEMS:
            raise LIMIT_REACHED(limit=LIST_ITEMS, what=Text("lignes par liste", "items per list"))

    def shift_gift(self, gift: str, by: int) -> Self:
        return self.but(gifts={**self.gifts, gift: self.gifts[gift] + by})

    def shift_vertu(self, vertu: str, by: int) -> Self:
        return self.but(vertus={**self.vertus, vertu: self.vertus[vertu] + by})
