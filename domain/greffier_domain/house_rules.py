"""The numbers of a rulebook that a table may change: options whose default is the book's value."""

from functools import cache

from pydantic import Field

from greffier_domain.refusals import Refusal
from greffier_domain.support.validation import OUT_OF_RANGE
from greffier_domain.text import Text, Words
from greffier_domain.values import Value

_ANNOTATION = {"x-house-rule": True}
HOUSE_RULE = Field(json_schema_extra={**_ANNOTATION})
"""Annotates a whole number among a game's options, as in `Annotated[int, Between(0, 100), HOUSE_RULE]`."""

CONTRADICTION = Refusal(
    "contradictory_options",
    Text(
        "« {lower} » ({low}) {strictly:doit rester en dessous de|ne peut pas dépasser} « {higher} » ({high}).",
        "“{lower}” ({low}) {strictly:must stay below|cannot be more than} “{higher}” ({high}).",
    ),
)


@cache
def book_values(kind: type[Value]) -> dict[str, int]:
    """Each house rule of a game's options, with the book's value."""
    return {name: field.default for name, field in kind.model_fields.items() if field.json_schema_extra == _ANNOTATION}


def departures(options: Value, *names: str) -> dict[str, int]:
    """Those of the named house rules that are not as in the book, for the `values` of a caution that states them."""
    book = book_values(options.__class__)
    return {name: getattr(options, name) for name in names if getattr(options, name) != book[name]}


def require_order(options: Value, labels: Words, lower: str, higher: str, *, strictly: bool = False) -> None:
    low, high = getattr(options, lower), getattr(options, higher)
    if low > high or (strictly and low == high):
        refused = CONTRADICTION(lower=labels[lower], low=low, higher=labels[higher], high=high, strictly=strictly)
        raise refused.at(higher if low == options.__class__.model_fields[lower].default else lower)


def require_between(field: str, value: int, low: int, high: int) -> None:
    """For a bound that a house rule sets, and that a field's type therefore cannot."""
    if not low <= value <= high:
        raise OUT_OF_RANGE(low=low, high=high, value=value).at(field)
