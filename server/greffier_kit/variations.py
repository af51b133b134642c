"""Another sheet for the same character, as near to the first as it can be while differing in every value."""

from collections.abc import Container, Iterable, Iterator, Mapping
from contextlib import suppress
from copy import deepcopy
from random import Random
from typing import Any

from greffier_domain.commands.sheets import read_sheet
from greffier_domain.refusals import Refused
from greffier_domain.system import System
from greffier_domain.values import Json

Path = tuple[str | int, ...]

_RENAMED = " bis"


def vary(sheet: Json, system: System, rng: Random) -> Json:
    """Numbers move by one, so that most rolls keep their verdict. Items have other names, and each list one more."""
    varied = deepcopy(sheet)
    known = [leaf for pregen in system.pregens for leaf in _leaves(pregen.sheet)]

    def put_one_of(path: Path, values: Iterable[object]) -> None:
        for value in values:
            _put(varied, path, value)
            with suppress(Refused):
                read_sheet(system.sheet, varied, "sheet")
                break

    for path, value in _leaves(sheet):
        if path[0] not in system.sheet.derived:
            alike = [found for at, found in known if _field(at) == _field(path)]
            others = [f"{value}{_RENAMED}"] if path[-1] == "name" else _alternatives(value, alike)
            put_one_of(path, (*rng.sample(others, len(others)), value))
    for field, items in list(varied.items()):
        if isinstance(items, list) and field not in system.sheet.derived:
            on_other_sheets = (item for pregen in system.pregens for item in pregen.sheet.get(field, ()))
            models = [*items[-1:], *on_other_sheets]
            put_one_of((field,), (*([*items, _another(model)] for model in models), items))
    return varied


def with_its_own_names(args: Any, sheets: Mapping[str, tuple[Json, Json]], names: Container[object] = ()) -> Any:
    """A command's arguments, for the table that has the second of each pair of sheets."""
    if isinstance(args, dict):
        if isinstance(character := args.get("character"), str):
            first, second = map(_item_names, sheets.get(character, ({}, {})))
            names = {name for name in first - second if f"{name}{_RENAMED}" in second}
        return {key: with_its_own_names(value, sheets, names) for key, value in args.items()}
    if isinstance(args, list):
        return [with_its_own_names(item, sheets, names) for item in args]
    return f"{args}{_RENAMED}" if isinstance(args, str) and args in names else args


def _item_names(sheet: Json) -> set[object]:
    return {value for path, value in _leaves(sheet) if path[-1] == "name"}


def _another(item: object) -> object:
    return {**item, "name": "De plus"} if isinstance(item, dict) and "name" in item else deepcopy(item)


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
