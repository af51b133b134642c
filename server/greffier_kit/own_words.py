"""A history in which every free text and every notation's label is a unique word, so that each can be traced."""

import re
from collections.abc import Iterator
from itertools import count
from random import Random
from typing import Any

import orjson

from greffier_domain.commands.free_text import FreeText
from greffier_domain.journal import recording
from greffier_domain.notation import read
from greffier_domain.refusals import Refused
from greffier_domain.values import Json
from greffier_kit.failures import failing_at
from greffier_kit.histories import OTHER_PLAYER, PLAYER, Playtest, SeatedTable
from greffier_kit.moves import Attempt
from greffier_kit.table_aids import GAUGE
from greffier_kit.tabletop import GM

_WORD = re.compile(r"Zut[0-9]+z")
_TRIES_BETWEEN_CONTESTS = 20


def words_in(data: object) -> set[str]:
    return set(_WORD.findall(orjson.dumps(data).decode()))


class OwnWords:
    def __init__(self, playtest: Playtest, seed: int) -> None:
        self.table = SeatedTable(playtest.system, seed)
        self._playtest, self._seed, self._numbers = playtest, seed, count()
        self._play = playtest.random_play(self.table, Random(seed))

    def play(self) -> Iterator[tuple[int, set[str]]]:
        """After each command that is accepted: its entry, and the words that it brought."""
        for attempt in self._attempts():
            with failing_at(f"seed {self._seed}, after entry {self.table.world.seq}, {attempt}"):
                try:
                    args = self._worded(attempt)
                    seq = self.table.play(attempt.type, args, by=attempt.by, **attempt.envelope)["seq"]
                except Refused:
                    continue
            yield seq, words_in(args) - words_in(attempt.args)

    def _attempts(self) -> Iterator[Attempt]:
        table, system = self.table, self._playtest.system
        for character, found in sorted(table.world.characters()):
            edit = {"character": character, "patch": found.sheet.dump() | {"notes": "?"}}
            yield Attempt(found.owner or GM, "character.edit", edit, "public")
            extra = {"character": character, "name": GAUGE}
            yield Attempt(found.owner or GM, "extra.set", extra | {"maximum": 6}, "public")
            yield Attempt(found.owner or GM, "extra.change", extra | {"amount": "-1d4"}, "public")
        listed = {"name": "?", "sheet": system.pregens[-1].sheet, "saved_rolls": [{"name": "?", "notation": "d6"}]}
        roster = {"system": system.key, "characters": [listed | {"owner": PLAYER}, listed | {"alias": "?"}]}
        yield Attempt(GM, "character.import", roster, "public")
        for number in range(self._playtest.tries // 2):
            attempt = self._play.next_move(table.state(), table.world.seq, table.entry)
            if not (attempt.type == "reveal" and str(attempt.args["entry"]) in table.world.register.masks):
                yield attempt
            if number % _TRIES_BETWEEN_CONTESTS == 0:
                yield Attempt(OTHER_PLAYER, "contest", {"entry": self._latest_play(), "reason": "?"}, "public")

    def _latest_play(self) -> int:
        table = self.table
        entries = map(table.stored, range(table.world.seq, 0, -1))
        return next(entry.seq for entry in entries if table.journal.games.command(entry.command.type).undoable)

    def _worded(self, attempt: Attempt) -> Json:
        """Notations are recognised by their text and not by their type, so that a field of the wrong type is caught."""
        table, args = self.table, self._labelled(attempt.args)
        if "drop" in table.journal.games.command(attempt.type).model_fields:
            args["drop"] = table.preview(attempt.type, args, by=attempt.by, **attempt.envelope)["drop"]
        sent = table.command(attempt.type, args, **attempt.envelope)
        entry = recording.record(table.world, table.journal, attempt.by, sent, table.inputs(attempt.by))
        return FreeText(entry, table.journal).reworded(lambda text: text if _WORD.search(text) else self._word())

    def _labelled(self, data: Any) -> Any:
        if isinstance(data, dict):
            return {name: self._labelled(value) for name, value in data.items()}
        if isinstance(data, list | tuple):
            return [self._labelled(item) for item in data]
        return f"{data} # {self._word()}" if isinstance(data, str) and _is_bare_dice(data) else data

    def _word(self) -> str:
        return f"Zut{next(self._numbers)}z"


def _is_bare_dice(text: str) -> bool:
    try:
        notation = read(text)
    except Refused:
        return False
    return notation.has_dice and not notation.label
