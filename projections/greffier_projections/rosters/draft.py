"""What a roster says of a sheet whose fields are defined at the table, put in the sheet's own shape."""

from collections.abc import Iterator
from copy import deepcopy
from typing import Any

from greffier_domain.refusals import Refused
from greffier_domain.support.merge import Json
from greffier_domain.support.names import fold, require_distinct
from greffier_domain.system import SheetField
from greffier_domain.text import Text
from greffier_projections.rosters.forms import plain
from greffier_projections.rosters.outline import KIND, Outline, key, put, skills_of
from greffier_projections.rosters.problems import GIVEN_TWICE, NOT_A_LIST, NOT_OF_THIS_KIND, excerpt, filled

_WORKED_OUT = Text(
    "{name} : la valeur « {field} » se calcule. La fiche aura {stored}, et non {written}.",
    "{name}: “{field}” is worked out. The sheet will have {stored}, not {written}.",
)
_AVERAGED = Text(
    "{name} : un import ne lance pas de dés. Ce qui se tire à la création prend sa moyenne ({values}).",
    "{name}: an import rolls no dice. What is rolled at creation takes its average ({values}).",
)


class Draft:
    """Its `sheet` is a new one, or a patch for `before`. `given` is by column, or has the shape of a sheet, as JSON."""

    def __init__(self, outline: Outline, given: Json, before: Json | None = None) -> None:
        self._outline, self._before = outline, before or {}
        self.sheet = {name: deepcopy(given[name]) for name in given if name == KIND or name not in outline.fields}
        self._own = outline.fields_of(self._before | self.sheet)
        cells = {name: given[name] for name in outline.fields if name in given and self._applies(name, given[name])}
        for name, field in self._own.items():
            if field.type == "items":
                self._take_items(field, cells.pop(name, None))
        for name, value in cells.items():
            if (field := outline.fields[name]).held_in(self.sheet) not in (None, value):
                raise GIVEN_TWICE(value=value).at(name)
            put(self.sheet, field.path, value)
        self.overruled = list(self._take_worked_out())

    def _applies(self, name: str, value: Any) -> bool:
        """False for a field of another kind of sheet, where nothing is lost by leaving it out."""
        field = self._outline.fields[name]
        if key(field.path[:2]) in self._own:
            return True
        kind = self._own[KIND].default
        is_kind_known = plain(str(self.sheet.get(KIND, kind))) == plain(kind)
        if value and is_kind_known and value != self._outline.cell(name, self._before):
            raise NOT_OF_THIS_KIND(kind=kind).at(name)
        return False

    def _take_items(self, field: SheetField, records: Any) -> None:
        held: Json = field.held_in(self._before) or {}
        if isinstance(records, int):
            raise NOT_A_LIST(value=records).at(key(field.path))
        if records is not None:
            put(self.sheet, field.path, dict(_items(field, records, held)))
        if held and isinstance(items := field.held_in(self.sheet), dict):
            self._replace(field, items, held)

    def _replace(self, field: SheetField, items: Json, held: Json) -> None:
        """A list says all that there is in it, but for the values that have their own column."""
        written = {fold(name): name for name in items}
        for name, was in held.items():
            is_skill = name in self._outline.skills[field.path]
            item = items.setdefault(written.get(fold(name), name), {} if is_skill else None)
            if not isinstance(item, dict):
                continue
            for detail in field.stock.get(name, field.details)[is_skill:]:
                is_known = detail.default is not None or detail.type != "number"
                if is_known and detail.held_in(item) is None and detail.held_in(was) is not None:
                    put(item, detail.path, detail.default)

    def _take_worked_out(self) -> Iterator[tuple[SheetField, Any]]:
        """An export holds them too, so one that has not been touched says nothing."""
        for field in self._own.values():
            if field.is_worked_out and (value := field.held_in(self.sheet)) is not None:
                del self.sheet[field.path[0]][field.path[1]]
                if value != field.held_in(self._before):
                    yield field, value

    def warnings(self, name: str, stored: Json) -> Iterator[Text]:
        for field, written in self.overruled:
            if (value := field.held_in(stored)) != written:
                yield filled(_WORKED_OUT, name=name, field=field.name, stored=str(value), written=excerpt(written))
        fields = (each for field in self._own.values() for each in (field, *skills_of(field).values()))
        blank = (each for each in fields if each.held_in(self.sheet) is each.held_in(self._before) is None)
        rolled = [each for each in blank if each.is_rolled and each.held_in(stored) is not None]
        if rolled:
            yield filled(_AVERAGED, name=name, values=[f"{each.name.en} {each.held_in(stored)}" for each in rolled])


def _items(field: SheetField, records: list[Json], held: Json) -> Iterator[tuple[str, Json]]:
    try:
        require_distinct(record["name"] for record in records)
    except Refused as refused:
        raise refused.at(key(field.path)) from None
    spelt = {fold(name): name for name in (*field.stock, *held)}
    for record in records:
        item: Json = {}
        for detail in (each for each in field.details if key(each.path) in record):
            put(item, detail.path, record[key(detail.path)])
        yield spelt.get(fold(record["name"])) or record["name"], item
