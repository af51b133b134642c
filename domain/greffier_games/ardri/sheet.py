"""La Trinité: three characteristics, nine domains, and the talents that refine them."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field

from greffier_domain import state
from greffier_domain.house_rules import departures, require_between
from greffier_domain.table import Table
from greffier_domain.values import Between, Count, Folded, Items, Label, Name, NamedItems, Value
from greffier_games.ardri.options import MAX_DOMAIN, MAX_PIETE, MAX_TALENT, Options

Characteristic = Annotated[Literal["force", "esprit", "intention"], Folded]
Domain = Annotated[Literal["epee", "geste", "corps", "nature", "savoir", "foi", "verve", "indigne", "passion"], Folded]
Tested = Annotated[
    Literal[
        "force",
        "epee",
        "geste",
        "corps",
        "esprit",
        "nature",
        "savoir",
        "foi",
        "intention",
        "verve",
        "indigne",
        "passion",
    ],
    Folded,
]

CHARACTERISTIC_OF: dict[Domain, Characteristic] = {
    "epee": "force",
    "geste": "force",
    "corps": "force",
    "nature": "esprit",
    "savoir": "esprit",
    "foi": "esprit",
    "verve": "intention",
    "indigne": "intention",
    "passion": "intention",
}


def _either_sign(highest: int) -> tuple[Any, Any]:
    """The book writes an ND as the penalty that it gives, so −2 is the level 2."""

    def level(given: object) -> object:
        return -given if type(given) is int and -highest <= given < 0 else given

    return BeforeValidator(level), Field(json_schema_extra={"minimum": -highest})


Score = Annotated[int, Between(1, 12)]
Challenge = Annotated[int, Between(1, 4), *_either_sign(4)]
OpponentLevel = Annotated[int, Between(0, 4), *_either_sign(4)]
SituationLevel = Annotated[int, Between(0, 3), *_either_sign(3)]
Bonus = Annotated[int, Between(-MAX_DOMAIN, MAX_DOMAIN)]
_with_every_domain = AfterValidator(lambda given: {domain: given.get(domain, 0) for domain in CHARACTERISTIC_OF})


class Talent(Value):
    name: Name
    domain: Domain
    level: Annotated[int, Between(1, MAX_TALENT)] = 1


class Gauge(Value):
    """Fatigue, armour, wounds or whatever else the MD tracks."""

    name: Name
    value: Count = 0
    max: Count


class Sheet(state.Sheet):
    start_full = {"ame": "ame_max"}
    also_written = {"xp": ("Expérience", "Experience", "Points d’expérience", "PX")}

    force: Score
    esprit: Score
    intention: Score
    domains: Annotated[dict[Domain, Bonus], _with_every_domain] = dict.fromkeys(CHARACTERISTIC_OF, 0)
    talents: NamedItems[Talent] = ()
    classe: Label = ""
    abilities: Items[Name] = ()
    xp: Count = 0
    piete: Annotated[int, Between(0, MAX_PIETE)] = 0
    ame_max: Count = 0
    ame: Count = 0
    murphy: Items[Score] = ()
    gauges: NamedItems[Gauge] = ()
    challenge: Challenge | None = None
    """An adversary's niveau de défi."""

    challenge_in: dict[Tested, Challenge] | None = None
    """Where it is another."""

    def challenge_against(self, tested: str) -> int:
        special = {str(name): level for name, level in (self.challenge_in or {}).items()}
        above = next((above for domain, above in CHARACTERISTIC_OF.items() if domain == tested), tested)
        return special.get(tested) or special.get(above) or self.challenge or 0

    def cautions(self, options: Options) -> Iterator[state.Caution]:
        for name in ("force", "esprit", "intention"):
            if not options.lowest_characteristic <= (value := getattr(self, name)) <= options.highest_characteristic:
                rules = departures(options, "lowest_characteristic", "highest_characteristic")
                yield state.Caution(code="odd_characteristic", values={"name": name, "value": value, **rules})
        for name, bonus in self.domains.items():
            if not options.lowest_domain <= bonus <= options.highest_domain:
                rules = departures(options, "lowest_domain", "highest_domain")
                yield state.Caution(code="odd_domain", values={"name": name, "value": bonus, **rules})

    def fitted_to_table(self, table: Table, before: Self | None) -> Self:
        """What was gained under a higher cap may be kept."""
        options = table.options(Options)
        held = {talent.name: talent.level for talent in before.talents} if before else {}
        for rank, talent in enumerate(self.talents):
            highest = max(options.highest_talent, held.get(talent.name, 0))
            require_between(f"talents.{rank}.level", talent.level, 1, highest)
        require_between("piete", self.piete, 0, max(options.most_piete, before.piete if before else 0))
        return self


class Proposal(Value):
    id: str
    domain: Domain | None = None
    talent: str | None = None
    cost: int | None = None


class Memory(state.Memory):
    roll: str | None = None
    spare_hits: tuple[int, ...] = ()
    """The hits of that roll, if it had more than it needed."""
    secret: state.Sight | None = None
    session: str | None = None
    murphy_spent: int = 0
    proposal: Proposal | None = None
