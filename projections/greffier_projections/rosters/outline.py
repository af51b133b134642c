"""A sheet whose fields are defined at the table, as one value for each column."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from greffier_domain import limits
from greffier_domain.state import Shared
from greffier_domain.support.merge import Json
from greffier_domain.system import FieldType, Library, SheetField
from greffier_domain.text import same
from greffier_projections.rosters.forms import Form, Kind, plain

Path = tuple[str, ...]

KIND = "kind"
_KINDS: Mapping[FieldType, Kind] = {"number": "number", "flag": "flag", "choice": "word", "dice": "amount"}
_ROOM_FOR_THE_CORE = 10


class Outline:
    """A starting item whose main detail is a number, such as a skill, has its own column for it."""

    def __init__(self, library: Library, shared: Shared, fields: Sequence[SheetField]) -> None:
        self._library, self._shared = library, shared
        self.skills: dict[Path, dict[str, SheetField]] = {each.path: {} for each in fields if each.type == "items"}
        names = [plain(each.name.en) for each in fields] + [plain(name) for each in fields for name in each.stock]
        room = limits.ROSTER_COLUMNS - _ROOM_FOR_THE_CORE - len(fields)
        self.fields: dict[str, SheetField] = {}
        self.also_written: dict[str, tuple[str, ...]] = {}
        for field in fields:
            skills = skills_of(field)
            for name, skill in skills.items() if len(skills) <= room else ():
                room, in_full = room - 1, f"{field.name.en}: {name}"
                title = same(name if names.count(plain(name)) == 1 else in_full)
                self.skills[field.path][name] = self.fields[key(skill.path)] = replace(skill, name=title)
                self.also_written[key(skill.path)] = (in_full,)
            if (other := self.fields.get(key(field.path))) is None or other.is_optional:
                self.fields[key(field.path)] = field
        self.forms = {name: _form(field) for name, field in self.fields.items()}
        self.maxima = {name: key(field.maximum) for name, field in self.fields.items() if field.maximum}
        details = {key(each.path): each.name for field in fields for each in field.details}
        self.words = details | {name: field.name for name, field in self.fields.items()}

    def fields_of(self, sheet: Json) -> dict[str, SheetField]:
        """Those that a sheet of that kind has."""
        return {key(each.path): each for each in self._library.sheet_fields(self._shared, sheet) or ()}

    def example(self) -> Json:
        """What the sheet works out for itself stays blank."""
        own, sheet = self.fields_of({}).values(), Json()
        skills = (skill for field in own for skill in skills_of(field).values() if key(skill.path) in self.fields)
        for field in (each for each in (*own, *skills) if each.default is not None):
            put(sheet, field.path, field.default)
        return sheet

    def needs(self, name: str, sheets: Sequence[Json]) -> bool:
        """Whether a file of those sheets has that column."""
        field = self.fields[name]
        is_lost = not field.is_worked_out and any(field.held_in(each) not in (None, field.default) for each in sheets)
        return is_lost or not field.is_optional

    def cell(self, name: str, sheet: Json) -> Any:
        field = self.fields[name]
        if field.type != "items":
            return field.held_in(sheet)
        records = (self._record(field, *each) for each in (field.held_in(sheet) or {}).items())
        return [each for each in records if len(each) > 1 or each["name"] not in self.skills[field.path]]

    def _record(self, field: SheetField, name: str, item: Json) -> Json:
        """It leaves out what has its own column, and what goes without saying."""
        record = {"name": name}
        for rank, detail in enumerate(field.stock.get(name, field.details)):
            is_main = rank == 0 and detail.type in ("number", "dice") and not detail.is_optional
            if (value := detail.held_in(item)) is None or (is_main and name in self.skills[field.path]):
                continue
            # A sheet of another kind starts without that item, and then gives it the defaults of its list.
            if is_main or value != detail.default or value != field.details[rank].default:
                record[key(detail.path)] = value
        return record


def key(path: Path) -> str:
    """What its column goes by. A colon would end a column's name in the answer to a question."""
    return ".".join(path).replace(":", ".")


def put(sheet: Json, path: Path, value: Any) -> None:
    """What is in the way and is not a map is left for the sheet's model to refuse."""
    if len(path) == 1:
        sheet[path[0]] = value
    elif isinstance(inner := sheet.setdefault(path[0], {}), dict):
        put(inner, path[1:], value)


def skills_of(field: SheetField) -> dict[str, SheetField]:
    """For each starting item of a list whose main detail is a number: that number, as a field of the sheet."""
    mains = {name: details[0] for name, details in field.stock.items() if details}
    return {
        name: replace(main, name=same(name), path=(*field.path, name, *main.path))
        for name, main in mains.items()
        if main.type == "number" and not main.is_optional
    }


def _form(field: SheetField) -> Form:
    if field.type != "items":
        return Form(_KINDS.get(field.type, "text"))
    details = {key(each.path): _form(each) for each in field.details}
    record = Form("record", fields={**details, "name": Form("text")}, defaults=dict.fromkeys(details))
    return Form("list", inner=record)
