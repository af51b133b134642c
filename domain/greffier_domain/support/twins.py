"""Twin keys: two spellings of one name in one object, as in the patch {"piete": null, "Piété": 2}."""

from collections.abc import Iterator

from greffier_domain.support.merge import Json
from greffier_domain.support.names import fold, require_distinct


def has_twins(data: object) -> bool:
    return any(len({fold(name) for name in found}) < len(found) for found in _objects(data))


def require_one_value_each(data: Json) -> None:
    for found in _objects(data):
        require_distinct(name for name, value in found.items() if value is not None)


def settled(patch: Json, *, removal_wins: bool = False) -> Json:
    """Where a patch both removes and sets a name, only one of the two is kept."""
    winners = {fold(name) for name, value in patch.items() if (value is None) == removal_wins}
    return {
        name: settled(value, removal_wins=removal_wins) if isinstance(value, dict) else value
        for name, value in patch.items()
        if (value is None) == removal_wins or fold(name) not in winners
    }


def _objects(data: object) -> Iterator[Json]:
    if isinstance(data, dict):
        yield data
    for item in data.values() if isinstance(data, dict) else data if isinstance(data, list) else ():
        yield from _objects(item)
