"""The rows of before and after between two versions of a value, in a player's words."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from greffier_domain.support.merge import Json
from greffier_domain.support.pacing import give_way
from greffier_domain.system import Wording
from greffier_domain.table import ID
from greffier_domain.text import Text
from greffier_projections.views.formatting import Path, ValueFormatter, by_item

_LONGEST_VALUE = 160
_PLAIN = Wording()
_BLANK: tuple[object, ...] = ("", [], {})
_DOT = " · "


class Change(NamedTuple):
    """The one shape of a changed value. With neither `was` nor `becomes`, its label says what happens."""

    subject: str
    label: str
    was: str = ""
    becomes: str = ""

    def dump(self) -> Json:
        parts = {"subject": self.subject, "label": self.label, "from": self.was, "to": self.becomes}
        return {name: part for name, part in parts.items() if part}


class Difference(NamedTuple):
    path: Path
    before: Any
    after: Any
    change: Change


class _Place(NamedTuple):
    path: Path
    subject: str
    labels: tuple[str, ...] = ()
    """What leads here from the subject, or from the innermost named item."""
    item: str = ""
    """The name of what the last `*` of a wording's path stands for."""
    is_item: bool = False


@dataclass(frozen=True, slots=True)
class Differ:
    """Compares one part of a state, such as a sheet. `root` is how the paths of `wordings` begin for that part."""

    formatter: ValueFormatter
    wordings: Mapping[str, Wording | None]
    root: str
    keeps_subject: bool = False
    """Otherwise, what is filed under a character has that character for its subject."""

    def between(self, subject: str, old: Json, new: Json) -> Iterator[Difference]:
        prefix = f"{self.root}."
        declared = {
            tuple(path.removeprefix(prefix).split(".")): wording
            for path, wording in self.wordings.items()
            if path.startswith(prefix)
        }
        return self._inside(_Place((), subject), declared, old, new)

    def _inside(
        self, place: _Place, declared: Mapping[Path, Wording | None], old: Any, new: Any, *, all_fields: bool = True
    ) -> Iterator[Difference]:
        """`declared` is by what is left of each path."""
        is_list = isinstance(old or new, list)
        old, new = (by_item(side) or {} if isinstance(side, list) else side or {} for side in (old, new))
        for step in sorted({*old, *new}):
            give_way()
            was, becomes = old.get(step), new.get(step)
            if was == becomes:
                continue
            below = {path[1:]: each for key in ("*", step) for path, each in declared.items() if path[:1] == (key,)}
            wording = below.get((), _PLAIN)
            if wording and (all_fields or below):
                is_any = any(path[:1] == ("*",) for path in declared)
                inner = self._step(place, step, becomes or was, wording, is_in_list=is_list, is_any=is_any)
                yield from self._at(inner, wording, below, was, becomes)

    def _at(
        self, place: _Place, wording: Wording, declared: Mapping[Path, Wording | None], old: Any, new: Any
    ) -> Iterator[Difference]:
        has_parts = all(side is None or isinstance(side, dict) or by_item(side) is not None for side in (old, new))
        comes_or_goes = None in (old, new)
        if has_parts and not wording.value and not (place.is_item and comes_or_goes):
            yield from self._inside(self._within(place), declared, old, new)
            return
        found = list(self._whole(place, wording, old, new))
        if isinstance(old, dict) and isinstance(new, dict):
            found += self._inside(self._within(place), declared, old, new, all_fields=False)
        if not found and wording.otherwise:
            label = _DOT.join(self._within(place).labels)
            change = Change(place.subject, _capitalised(label), "", wording.otherwise[self.formatter.language])
            found = [Difference(place.path, old, new, change)]
        yield from found

    def _step(
        self, place: _Place, step: str, value: Any, wording: Wording, *, is_in_list: bool, is_any: bool
    ) -> _Place:
        """An item goes by the label of its list, until `_within` opens it."""
        formatter, path = self.formatter, (*place.path, step)
        subject, labels, name = place.subject, place.labels, formatter.format(step)
        is_item = is_in_list or step in formatter.names or bool(ID.fullmatch(step))
        if step in formatter.names:
            subject, labels = (subject, (name, *labels)) if self.keeps_subject else (name, labels)
        elif is_item:
            name = step if is_in_list else str(value.get("name", "")) if isinstance(value, dict) else ""
        elif not wording.is_left_out:
            labels = (*labels, name)
        item = name if is_any or is_item else place.item
        if wording.label:
            named = (name,) if self.keeps_subject and step in formatter.names else ()
            labels = (*(named or self._owner(place)), wording.label.fill(formatter.language, {"item": item}))
        return _Place(path, subject, labels, item, is_item)

    def _owner(self, place: _Place) -> tuple[str, ...]:
        """The character whose value it is, if that cannot be the subject."""
        names = self.formatter.names
        return tuple(names[step] for step in place.path if step in names) if self.keeps_subject else ()

    def _within(self, place: _Place) -> _Place:
        """The fields of an item go under its name, or its character's, and no longer under that of its list."""
        if not place.is_item:
            return place
        if place.path[-1] in self.formatter.names:
            return place._replace(labels=(*self._owner(place), *place.labels[len(self._owner(place)) : -1]))
        return place._replace(labels=(*self._owner(place), place.item)) if place.item else place

    def _whole(self, place: _Place, wording: Wording, old: Any, new: Any) -> Iterator[Difference]:
        if isinstance(old, list) and isinstance(new, list) and any(isinstance(item, dict) for item in old + new):
            old, new = _less(old, new), _less(new, old)
        was, becomes = (self._spelt(place, wording.value, side) for side in self._less_who_stays(old, new))
        if was != becomes and not (None in (old, new) and (old is False or new is False)):
            change = Change(place.subject, _capitalised(_DOT.join(place.labels)), _short(was), _short(becomes))
            yield Difference(place.path, old, new, change)

    def _less_who_stays(self, old: Any, new: Any) -> tuple[Any, Any]:
        """Of a list of names, only those that come or go, unless the others change places."""
        if not (isinstance(old, list) and isinstance(new, list)):
            return old, new
        going, coming = _less(old, new), _less(new, old)
        are_names = all(isinstance(item, str) and item in self.formatter.names for item in old + new)
        return (going, coming) if are_names and _less(old, going) == _less(new, coming) else (old, new)

    def _spelt(self, place: _Place, template: Text | None, value: Any) -> str:
        formatter = self.formatter
        if value is None or (value in _BLANK and not place.is_item):
            return ""
        if isinstance(value, list):
            return ", ".join(self._spelt(place._replace(is_item=False), template, item) for item in value)
        if template and isinstance(value, dict):
            return template.fill(formatter.language, value, formatter.words, formatter.names)
        if isinstance(value, dict):
            value = {name: part for name, part in value.items() if (part and part != place.path[-1]) or name == "name"}
        return formatter.format(value) or formatter.format(True)


def _less(items: list[Any], others: list[Any]) -> list[Any]:
    left = list(items)
    for other in others:
        if other in left:
            left.remove(other)
    return left


def _capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def _short(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= _LONGEST_VALUE else f"{text[: _LONGEST_VALUE - 1]}…"
