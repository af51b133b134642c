"""An entry laid out for a screen: its rolls, lines, changed values and rankings, in the order in which they came."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from greffier_domain.entry_parts import Delta, Left, Part, Place, Quote, Ranking, Settings
from greffier_domain.support.merge import Json
from greffier_domain.text import Language, Text, Words, same
from greffier_projections.views.formatting import ValueFormatter


class Fields(NamedTuple):
    """One event as its reader gets it, and what puts it in words."""

    seen: Json
    words: Words
    names: Mapping[str, str]
    language: Language

    def fill(self, text: Text) -> str:
        return text.fill(self.language, self.seen, self.words, self.names)


class Parts(list[Json]):
    _last_rows: Mapping[str, tuple[Json, int]] = {}
    """For each field of a `Delta`, its latest row and by how much that moved."""

    def line(self, text: str) -> None:
        if text:
            self.append({"kind": "line", "text": text})

    def changes(self, rows: list[Json], note: str = "") -> None:
        if not rows:
            return
        if self and self[-1]["kind"] == "changes" and self[-1].get("note", "") == note:
            self[-1]["rows"] += rows
        else:
            self.append({"kind": "changes", "rows": rows} | ({"note": note} if note else {}))

    def event(self, layout: Sequence[Part], fields: Fields, sentence: str, dice: list[Json] | None = None) -> None:
        deltas = [part for part in layout if isinstance(part, Delta)]
        if deltas and not any(_amount(delta, fields.seen) for delta in deltas):
            return self.line(sentence)
        for part in layout:
            match part:
                case Text():
                    self.line(fields.fill(part))
                case Delta():
                    self._delta(part, fields)
                case Settings(field):
                    formatter = ValueFormatter(fields.words, fields.language, fields.names)
                    settings = formatter.settings(fields.seen[field]) if fields.seen.get(field) else ()
                    self.changes([{"label": label, "to": value} for label, value in settings])
                case Quote(field):
                    self.append({"kind": "quote", "who": fields.fill(_AUTHOR), "text": fields.seen[field]})
                case Ranking(title, places):
                    self._ranking(fields.fill(title), places(fields.seen), fields, dice)
        return None

    def settle(self, left: Left, result: Json) -> bool:
        """Whether a row now tells that total."""
        if left.field not in result or left.of not in self._last_rows:
            return False
        row, by = self._last_rows[left.of]
        row |= {"from": _number(result[left.field] - by), "to": _number(result[left.field])}
        return True

    def sort_ranking(self, *, lowest_first: bool) -> None:
        """Those whose score is withheld come last."""
        sign = 1 if lowest_first else -1
        for part in self:
            if part["kind"] == "ranking":
                part["rows"].sort(key=lambda row: ("score" not in row, sign * row.get("score", 0)))

    def _delta(self, delta: Delta, fields: Fields) -> None:
        if by := _amount(delta, fields.seen):
            row = {"subject": fields.fill(_CHARACTER), "label": fields.fill(delta.label), "to": _number(by, "+")}
            self.changes([row], fields.fill(delta.note) if delta.note else "")
            if delta.field in fields.seen:
                self._last_rows = {**self._last_rows, delta.field: (row, by)}

    def _ranking(self, title: str, places: Iterable[Place], fields: Fields, dice: list[Json] | None) -> None:
        rows = []
        for who, rank, score, reason in places:
            told = {"rank": rank, "score": score, "reason": reason and reason[fields.language], "dice": dice}
            rows.append({"name": fields.names.get(who, who)} | {key: it for key, it in told.items() if it is not None})
        if self and self[-1]["kind"] == "ranking" and self[-1]["title"] == title:
            self[-1]["rows"] += rows
        elif rows:
            self.append({"kind": "ranking", "title": title, "rows": rows})


_AUTHOR, _CHARACTER = same("{author}"), same("{character}")


def is_silent(layout: Sequence[Part], seen: Json) -> bool:
    return any(isinstance(part, Delta) and part.silent_at_zero and _amount(part, seen) == 0 for part in layout)


def _amount(delta: Delta, seen: Json) -> int | None:
    amount: int | None = seen.get(delta.field, seen.get(delta.otherwise or ""))
    return -amount if amount and delta.lost else amount


def _number(number: int, sign: str = "") -> str:
    return f"{number:{sign}}".replace("-", "−")
