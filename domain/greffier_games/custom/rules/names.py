"""Looking names up in a definition, and the words that the language keeps for itself."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Protocol, TypeVar

from greffier_domain.notation import key_of, read
from greffier_domain.refusals import Refused, malformed
from greffier_domain.text import Text
from greffier_domain.values import fold, nearest

SELF, OPPONENT, EVERYONE, GM = "self", "opponent", "everyone", "gm"
TOTAL, DICE = "total", "dice"
BEFORE_THE_ROLL = ("stat", "modifier", "difficulty")
RESERVED = (*BEFORE_THE_ROLL, TOTAL, DICE, OPPONENT)
"""No stat may have one of these names. The language's other words give way to a game's own."""

IN_FRENCH = {
    "stat": "carac",
    "modifier": "modificateur",
    "difficulty": "difficulte",
    "dice": "des",
    "opponent": "adversaire",
    "item": "objet",
    "quantity": "quantite",
    "outcome": "issue",
    "success": "reussite",
    "critical": "critique",
    "amount": "montant",
    "excess": "exces",
    "highest": "plushaut",
    "lowest": "plusbas",
    "count": "nombre",
    "exploding": "explosif",
}
_IN_ENGLISH = {french: english for english, french in IN_FRENCH.items()}

NOT_DEFINED = malformed(
    "unknown_name",
    "ce jeu ne définit pas « {name} »[ parmi ses {kind}].[ Vouliez-vous dire « {near} » ?]",
    "this game does not define “{name}”[ among its {kind}].[ Did you mean “{near}”?]",
)
_KINDS = {
    "stats": Text("caractéristiques", "stats"),
    "gauges": Text("jauges", "gauges"),
    "tests": Text("actions", "actions"),
    "lists": Text("listes", "lists"),
    "kinds": Text("types de fiche", "kinds of sheet"),
    "conditions": Text("états", "conditions"),
    "tables": Text("tables", "tables"),
    "inputs": Text("paramètres", "inputs"),
    "outcomes": Text("issues", "outcomes"),
    "options": Text("choix", "options"),
    "dice": Text("dés nommés", "named dice"),
}


class Named(Protocol):
    @property
    def name(self) -> str: ...


N = TypeVar("N", bound=Named)


def word(key: str) -> str:
    """One of the language's words, whichever of the two languages it is in."""
    return _IN_ENGLISH.get(key, key)


@contextmanager
def at(*path: str | int) -> Iterator[None]:
    try:
        yield
    except Refused as refused:
        raise refused.at(".".join(map(str, path))) from None


def spelling(names: Iterable[str], name: str) -> str | None:
    """The one of those names that is meant, whatever its case, accents and spaces."""
    if name in (names := list(names)):
        return name
    found = next((each for each in names if fold(each) == fold(name)), None)
    return found or next((each for each in names if key_of(each) == (key_of(name) or " ")), None)


def defined(names: Iterable[str], name: str, kind: str | None = None) -> str:
    """The game's own spelling, or a refusal."""
    if (found := spelling(names := list(names), name)) is None:
        raise NOT_DEFINED(name=name, kind=_KINDS.get(kind or ""), near=nearest(name, names))
    return found


def named(parts: Iterable[N] | None, name: str, kind: str | None = None) -> N:
    by_name = {part.name: part for part in parts or ()}
    return by_name[defined(by_name, name, kind)]


def by_key(parts: Iterable[N] | None) -> dict[str, N]:
    return {key_of(part.name): part for part in parts or ()}


def keys_in(formulas: Iterable[str | int | None]) -> set[str]:
    return {each.key for formula in formulas if isinstance(formula, str) for each in read(formula).references}


def names_opponent(keys: Iterable[str]) -> bool:
    return any(key.startswith((f"{OPPONENT}.", f"{IN_FRENCH[OPPONENT]}.")) for key in keys)
