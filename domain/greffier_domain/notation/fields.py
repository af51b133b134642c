"""The types of fields that hold a notation."""

from typing import Annotated, Any

from pydantic import PlainValidator, WithJsonSchema

from greffier_domain import limits
from greffier_domain.notation.expression import read
from greffier_domain.support.validation import OUT_OF_RANGE, WRONG_TYPE
from greffier_domain.text import Text
from greffier_domain.values import on_input

LABELLED = "labelled"
"""Annotates a notation, whose label is free text."""
LABEL_SHOWN = "label shown"
"""Annotates a notation whose label the log tells."""


def _number_or_text(value: Any) -> int | str:
    if type(value) not in (int, str):
        raise WRONG_TYPE(expected=Text("un nombre entier ou des dés", "a whole number or dice notation"))
    return value  # type: ignore[no-any-return]


def _amount_from(low: int) -> Any:
    def check(amount: int | str) -> None:
        if isinstance(amount, int) and not low <= amount <= limits.NUMBER:
            raise OUT_OF_RANGE(low=low, high=limits.NUMBER, value=amount)
        read(amount).require_an_amount()

    return on_input(check)


def _amount_schema(low: int) -> WithJsonSchema:
    return WithJsonSchema({"anyOf": [{"type": "integer", "minimum": low, "maximum": limits.NUMBER}, _TEXT_SCHEMA]})


_TEXT_SCHEMA = {"type": "string", "maxLength": limits.NOTATION_CHARS, "examples": ["2d6+1"]}
_Text = Annotated[str, WithJsonSchema(_TEXT_SCHEMA), LABELLED]
_NumberOrText = Annotated[int | str, PlainValidator(_number_or_text), LABELLED]

DiceNotation = Annotated[_Text, on_input(lambda text: read(text).require_an_amount())]
Condition = Annotated[_Text, on_input(lambda text: read(text).require_a_condition())]
FreeRoll = Annotated[_Text, on_input(read), LABEL_SHOWN]
"""It may end in a comparison, and the rules show its label."""
Amount = Annotated[_NumberOrText, _amount_from(0), _amount_schema(0)]
"""Damage and the like: a whole number, or dice notation."""
Change = Annotated[_NumberOrText, _amount_from(-limits.NUMBER), _amount_schema(-limits.NUMBER)]
"""An amount that may be negative."""
