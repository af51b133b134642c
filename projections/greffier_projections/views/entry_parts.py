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
    _deltas: tuple[tuple[str, Json, int], ...] = ()
    """For each `Delta` that gave a row: its field, that row, and by how much it moved."""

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
        if (totals := result.get(left.field, result.get(left.otherwise or ""))) is None:
            return False
        rows = [(row, by) for field, row, by in self._deltas if field == left.of]
        if isinstance(totals, int):
            totals, rows = [totals], rows[-1:]
        if len(rows) != len(totals):
            return False
        for (row, by), total in zip(rows, totals, strict=True):
            row |= {"from": _number(total - by), "to": _number(total)}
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
                self._deltas += ((delta.field, row, by),)

    def _ranking(self, title: str, places: Iterable[Place], fields: Fields, dice: list[Json] | None) -> None:
        rows = []
        for who, rank, score, reason in places:
            told = {"rank": rank, "score": score, "reason": reason and reason[fields.language], "dice": dice}
            rows.append({"name": fields.names.get(who, who)} | {key: it for key, it in told.items() if it is not None})
        if self and self[-1]["kind"] == "ranking" and self[-1]["title"] == title:
            self[-1]["rows"] += rows
        elif rows:
            self.append({"kind": "ranking", "title": title, "rows": rows})


_AUTHOR, _CHARACTER = same("{author}"), same("[{character}]")


def is_silent(layout: Sequence[Part], seen: Json) -> bool:
    return any(isinstance(part, Delta) and part.silent_at_zero and _amount(part, seen) == 0 for part in layout)


def _amount(delta: Delta, seen: Json) -> int | None:
    amount: int | None = seen.get(delta.field, seen.get(delta.otherwise or ""))
    return -amount if amount and delta.lost else amount


def _number(number: int, sign: str = "") -> str:
    return f"{number:{sign}}".replace("-", "−")
