"""Another sheet for the same character, as near to the first as it can be while differing in every value."""

from collections.abc import Iterator
from contextlib import suppress
from copy import deepcopy
from random import Random
from typing import Any

from greffier_domain.commands.sheets import read_sheet
from greffier_domain.refusals import Refused
from greffier_domain.system import System
from greffier_domain.values import Json

Path = tuple[str | int, ...]


def vary(sheet: Json, system: System, rng: Random) -> Json:
    """Numbers move by one, so that most rolls keep their verdict. Names stay, because commands refer to them."""
    varied = deepcopy(sheet)
    known = [leaf for pregen in system.pregens for leaf in _leaves(pregen.sheet)]
    for path, value in _leaves(sheet):
        if path[-1] == "name" or path[0] in system.sheet.derived:
            continue
        others = _alternatives(value, [found for at, found in known if _field(at) == _field(path)])
        for other in (*rng.sample(others, len(others)), value):
            _put(varied, path, other)
            with suppress(Refused):
                read_sheet(system.sheet, varied, "sheet")
                break
    return varied


def _alternatives(value: object, on_other_sheets: list[object]) -> list[object]:
    if isinstance(value, bool):
        return [not value]
    if isinstance(value, int):
        return [value - 1, value + 1]
    # A choice or a dice notation has to come from another sheet, while free text takes any change.
    return [*dict.fromkeys(other for other in on_other_sheets if other != value), f"{value}x"]


def _leaves(value: object, path: Path = ()) -> Iterator[tuple[Path, object]]:
    if isinstance(value, dict | list | tuple):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _leaves(item, (*path, key))
    else:
        yield path, value


def _field(path: Path) -> Path:
    return tuple(key for key in path if isinstance(key, str))


def _put(sheet: Any, path: Path, value: object) -> None:
    for key in path[:-1]:
        sheet = sheet[key]
    sheet[path[-1]] = value
