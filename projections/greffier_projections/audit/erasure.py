"""Erasure: the journal as it would be if some entries had been written with placeholders for their free text.

Words travel. A name is in every entry that mentions its bearer, and a note in the state that an undo restores. So each
later entry that holds the words is decided again, and loses them wherever the rules no longer put them. Everything else
in it keeps its bytes, and an audit judges it like any other entry.
"""

import re
from collections.abc import Container
from typing import Any

import orjson

from greffier_domain.commands.free_text import FreeText, texts_in
from greffier_domain.commands.privacy import NO_FREE_TEXT, Erasing
from greffier_domain.journal import clerk
from greffier_domain.journal.amending import amendment_of
from greffier_domain.journal.chain import erased_digest
from greffier_domain.journal.entry import Entry, Erased, SentCommand, with_hash
from greffier_domain.journal.history import History, sight_now
from greffier_domain.journal.world import World
from greffier_domain.refusals import Refusal
from greffier_domain.support import proof
from greffier_domain.support.merge import Json
from greffier_domain.text import Text
from greffier_domain.values import tidied
from greffier_projections.audit.judging import decide_today, judge
from greffier_projections.audit.scratch_journal import ScratchJournal

WORDS_NEEDED = Refusal(
    "words_needed",
    Text(
        "Sans ces mots, l’entrée n° {entry} ne se vérifierait plus : rien n’a été effacé. Vous pouvez les masquer.",
        "Without these words entry {entry} would no longer verify, so nothing was erased. You can mask them.",
    ),
)
_PLACEHOLDER = re.compile(r"\[…[0-9]+(\.[0-9]+)?\]")
_DERIVED = ("events", "result", "names")


class Erasure:
    """An erasing command that its author may send."""

    def __init__(self, world: World, history: History, author: str, sent: SentCommand, kind: type[Erasing]) -> None:
        allowed = clerk.preview(world, history, author, sent).entry
        assert allowed, "an erasure draws no die"
        self._history = history
        self._salts_in_use = {salt for _, salt in world.after(allowed).seeds.values()}
        self._command = kind.parse(sent.args)
        self.first = self._command.first(history)

    def write_remains(self, into: ScratchJournal) -> tuple[Erased, ...]:
        """Continue a journal that ends just before `first` with the later entries, less the words."""
        history, erased = self._history, []
        eraser = _Eraser(self._command, into, history.seq + 1, self._salts_in_use)
        for entry in history.entries(self.first, history.seq):
            remains = eraser.remains_of(entry)
            if remains is not entry:
                sight = sight_now(entry.sight, history.marks(entry.seq) if entry.visibility != "public" else ())
                erased.append(Erased(seq=entry.seq, digest=erased_digest(into.head.hash, remains.line), sight=sight))
            into.append(remains)
        if not erased:
            raise NO_FREE_TEXT(entry=self.first)
        return tuple(erased)


def holds_a_placeholder(entry: Entry) -> bool:
    return any(map(_PLACEHOLDER.fullmatch, texts_in(orjson.loads(entry.line))))


class _Eraser:
    def __init__(self, command: Erasing, journal: ScratchJournal, seq: int, salts_in_use: Container[str]) -> None:
        self._command = command
        self._journal = journal
        self._seq = seq
        self._salts_in_use = salts_in_use
        self._placeholders: dict[str, str] = {}

    def remains_of(self, entry: Entry) -> Entry:
        """The entry itself if it loses nothing."""
        stored: Json = orjson.loads(entry.line)
        is_target = self._command.reaches(entry)
        # An amendment compares states, so it is checked even if it holds none of the words.
        if not (is_target or amendment_of(entry) or any(map(self._placeholder_for, texts_in(stored)))):
            return entry
        text, args = FreeText(entry, self._journal), entry.command.args
        if is_target:
            args = text.reworded(self._erased)
        elif text.may_quote:
            args = text.reworded(lambda words: self._placeholders.get(words, words))
        # With its salt, a short name could be guessed from the hash. One that a seed still derives from has to stay.
        salt = entry.salt if entry.salt in self._salts_in_use else ""
        today = decide_today(entry.but(command=entry.command.but(args=args), salt=salt), self._journal)
        again = today.dump() if isinstance(today, Entry) else {}

        data = stored | {name: self._without_words(stored[name], again.get(name)) for name in _DERIVED}
        data["command"] = {**stored["command"], "args": args}
        if data != stored:
            digest = data.pop("hash")
            line = with_hash(digest, proof.canonical({**data, "salt": salt, "erased_by": self._seq}))
            entry = Entry.from_line(line, entry.games)
        if judge(entry, today.but(salt=entry.salt) if isinstance(today, Entry) else today, self._journal).fault:
            raise WORDS_NEEDED(entry=entry.seq)
        return entry

    def _erased(self, words: str) -> str:
        """Each text gets its own placeholder, so that whatever differed before still does. It names the erasure."""
        if _PLACEHOLDER.fullmatch(words):
            return words
        rank = len(self._placeholders) + 1
        return self._placeholders.setdefault(words, f"[…{self._seq}{f'.{rank}' if rank > 1 else ''}]")

    def _placeholder_for(self, text: str) -> str | None:
        return self._placeholders.get(tidied(text))

    def _without_words(self, stored: Any, today: Any) -> Any:
        """The same words stay where today's decision has them too: they are then someone else's."""
        if isinstance(stored, dict):
            known = today if isinstance(today, dict) else {}
            return {name: self._without_words(value, known.get(name)) for name, value in stored.items()}
        if isinstance(stored, list):
            listed = dict(enumerate(today)) if isinstance(today, list) else {}
            return [self._without_words(value, listed.get(index)) for index, value in enumerate(stored)]
        return (self._placeholder_for(stored) or stored) if isinstance(stored, str) and stored != today else stored
