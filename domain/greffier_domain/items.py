"""An item on its way from one sheet to another. `Sheet` has the hooks that `item.give` calls."""

from collections.abc import Iterable
from itertools import count

from greffier_domain import limits
from greffier_domain.refusals import Refusal
from greffier_domain.support.names import NAMESAKE_NUMBER, fold
from greffier_domain.text import Text
from greffier_domain.values import Json, Value

NO_ROOM = Refusal(
    "no_room",
    Text("Il n’y a plus de place pour « {name} » sur cette fiche.", "There is no room for “{name}” on that sheet."),
)


class Item(Value):
    list: str
    """Where the sheet keeps it."""
    name: str
    data: Json = {}
    """All else that goes with it."""
    quantity: int | None = None
    """For one that stacks: how many a sheet has, or how many are given."""


def free_name(name: str, taken: Iterable[str]) -> str:
    """That name or, if it is taken, the first of "Rope (2)", "Rope (3)" and so on that is not."""
    known = set(map(fold, taken))
    if fold(name) not in known:
        return name
    stem, numbers = NAMESAKE_NUMBER.sub("", name), (f" ({number})" for number in count(2))
    names = (stem[: limits.NAME_CHARS - len(number)].rstrip() + number for number in numbers)
    return next(each for each in names if fold(each) not in known)
