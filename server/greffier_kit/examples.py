"""A rulebook's worked examples, as data. `docs/writing-rules.md` describes the file."""

import tomllib
from collections.abc import Collection
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from greffier_domain.support.script import Cast
from greffier_domain.system import System
from greffier_domain.table import ID
from greffier_domain.values import Json
from greffier_kit.failures import ABSENT, differences, failing_at, require_equal
from greffier_kit.tabletop import Tabletop

_CHECKS = {"result", "events", "sheets", "state", "fr", "en", "refused"}
_COMMAND = {"type", "args", "dice"}


@dataclass(frozen=True)
class Example:
    name: str
    _written: Json

    def __str__(self) -> str:
        return self.name

    def check(self, system: System) -> None:
        """Play it on a new table. Raises `AssertionError` at the first step that does not come out as written."""
        with failing_at(f"“{self.name}”"):
            _require_known(self._written, {"name", "options", "characters", "steps"})
            steps = self._written.get("steps", [])
            if not any(_CHECKS & set(step) for step in steps):
                raise AssertionError(f"no step checks anything: add one of {', '.join(sorted(_CHECKS))}")
            table, cast = Tabletop(system, options={system.key: self._written.get("options", {})}), Cast()
            for name, sheet in self._written.get("characters", {}).items():
                cast.learn({"name": name}, {"character": table.create(name, sheet, offered=True)})
        for number, step in enumerate(steps, 1):
            with failing_at(f"“{self.name}”, step {number} ({step.get('type')})"):
                _check_step(table, cast, step)


def read_examples(path: str | PathLike[str]) -> list[Example]:
    written = tomllib.loads(Path(path).read_text(encoding="utf-8"))["example"]
    return [Example(example["name"], example) for example in written]


def _require_known(written: Json, known: Collection[str]) -> None:
    """A misspelt check would otherwise pass in silence."""
    if unknown := sorted(set(written) - set(known)):
        raise AssertionError(f"“{unknown[0]}” is not one of {', '.join(sorted(known))}")


def _check_step(table: Tabletop, cast: Cast, step: Json) -> None:
    _require_known(step, _COMMAND | ({"refused"} if "refused" in step else _CHECKS))
    args = cast.resolve(step.get("args", {}))
    if "refused" in step:
        code = table.refused(step["type"], args, dice=step.get("dice")).code
        require_equal(code, step["refused"], "the refusal differs")
        return
    entry = table.play(step["type"], args, dice=step.get("dice"))
    cast.learn(args, entry["result"])
    if "events" in step:
        events = [{"type": record.type, "data": record.data} for record in table.stored(entry["seq"]).events]
        _name_new_ids(table, cast, events, step["events"])
        require_equal(events, cast.resolve(step["events"]), "the events differ")
    if "result" in step:
        require_equal(entry["result"], cast.resolve(step["result"]), "the result differs")
    for name, fields in step.get("sheets", {}).items():
        sheet = table.sheet(cast.resolve(f"@{name}"))
        require_equal({field: sheet.get(field) for field in fields}, cast.resolve(fields), f"{name}’s sheet differs")
    for path, value in step.get("state", {}).items():
        found: Any = table.state()
        for key in cast.resolve(path.split(".")):
            found = found.get(key, ABSENT) if isinstance(found, dict) else ABSENT
        require_equal(found, cast.resolve(value), f"the state differs at {path}")
    for language in ("fr", "en"):
        if language in step:
            require_equal(table.entry(entry["seq"], language=language)["text"], step[language], "the text differs")


def _name_new_ids(table: Tabletop, cast: Cast, events: list[Json], written: list[Json]) -> None:
    """An event may hold an id that no result gives, such as a roll's. A new "@name" in its place names it."""
    for _, found, name in differences(events, written):
        is_id = isinstance(found, str) and ID.fullmatch(found) and not table.world.character(found)
        if is_id and isinstance(name, str) and name.startswith("@") and cast.resolve(name) == name:
            cast.learn({}, {name[1:]: found})
