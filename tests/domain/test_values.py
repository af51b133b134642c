from types import NoneType
from typing import get_args

import pytest

from greffier_domain import limits
from greffier_domain.refusals import Refused
from greffier_domain.values import Count, Name, Value


class Gauge(Value):
    name: Name
    level: Count


def descendants(kind):
    for child in kind.__subclasses__():
        yield child
        yield from descendants(child)


def test_bounds_hold_for_input_but_not_for_what_was_stored():
    data = {"name": "Fatigue", "level": limits.NUMBER + 1}
    assert Gauge.load(data).dump() == data
    with pytest.raises(Refused, match=f"level: must be 0 to {limits.NUMBER}"):
        Gauge.parse(data)


def test_a_name_is_stored_composed_and_trimmed():
    assert Gauge.parse({"name": " E\u0301lan ", "level": 0}).name == "Élan"


def test_a_field_that_may_be_none_defaults_to_it_since_a_dump_leaves_it_out():
    lost = {
        f"{kind.__module__}.{kind.__name__}.{name}"
        for kind in descendants(Value)
        for name, field in kind.model_fields.items()
        if NoneType in get_args(field.annotation) and field.default is not None
    }
    assert lost == set()
