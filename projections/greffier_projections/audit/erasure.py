"""Erasure: the journal as it would be if some entries had been written with placeholders for their free text.

Words travel. A name is in every entry that mentions its bearer, and a note in the state that an undo restores. So each
later entry that holds the words is decided again, and loses them wherever the rules no longer put them. Everything else
in it keeps its bytes, and an audit judges it like any other entry.

Words that were sent again go too if they are in a copy of their character, or if their mask hid them there.
"""

import re
from collections.abc import Container
from typing import Any

import orjson

from greffier_domain.commands.characters import CharacterCreated
from greffier_domain.commands.free_text import CommonWords, FreeText, texts_in, told_in
from greffier_domain.commands.masked_words import is_one_of, refuse_unmasking, unnumbered
from greffier_domain.commands.privacy import Erasing, Reach
from greffier_domain.journal.amending import amendment_of
from greffier_domain.journal.chain import erased_digest
from greffier_domain.journal.entry import Entry, Erased, SentCommand, with_hash
from greffier_domain.journal.history import History, sight_now
from greffier_domain.journal.previewing import look_ahead
from greffier_domain.journal.world import World
from greffier_domain.refusals import Refusal, Refused
from greffier_domain.support import proof
from greffier_domain.support.merge import Json
from greffier_domain.text import Text
from greffier_domain.values import fold, tidied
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
_DERIVED = ("events", "result", "names", "aliases")
_MENTIONS = ("names", "hidden", "aliases")


class Erasure:
    """An erasing command that its author may send."""

    def __init__(self, world: World, history: History, author: str, sent: SentCommand, kind: type[Erasing]) -> None:
        allowed = look_ahead(world, history, author, sent).entry
        assert allowed, "an erasure draws no die"
        refuse_unmasking(world, history, allowed)
        self._masked = {word for mask in world.register.masks.values() for word in mask.everywhere}
        self._history = history
        self._salts_in_use = {salt for _, salt in world.after(allowed).seeds.values()}
        self._reach = kind.parse(sent.args).reach(history)
        self.first = self._reach.first

    def write_remains(self, into: ScratchJournal) -> tuple[Erased, ...]:
        """Continue a journal that ends just before `first` with the later entries, less the words."""
        history, erased = self._history, []
        eraser = _Eraser(self._reach, into, history.seq + 1, self._salts_in_use, self._masked)
        for entry in history.entries(self.first, history.seq):
            remains = eraser.remains_of(entry)
            if remains is not entry:
                sight = sight_now(entry.sight, history.marks(entry.seq) if entry.visibility != "public" else ())
                erased.append(Erased(seq=entry.seq, digest=erased_digest(into.head.hash, remains.line), sight=sight))
            into.append(remains)
        if not erased:
            raise self._reach.if_nothing_is_left
        return tuple(erased)


def holds_a_placeholder(entry: Entry) -> bool:
    return any(map(_PLACEHOLDER.search, texts_in(orjson.loads(entry.line))))


class _Eraser:
    def __init__(
        self, reach: Reach, journal: ScratchJournal, seq: int, salts_in_use: Container[str], masked: Container[str]
    ) -> None:
        self._reach = reach
        self._journal = journal
        self._seq = seq
        self._salts_in_use = salts_in_use
        self._masked = masked
        self._no_longer_masked: set[str] = set()
        """The erased words that a mask hid. Wherever else it hid them, players would now read them."""
        self._placeholders: dict[str, str] = {}
        self._by_any_spelling: dict[str, list[str]] = {}
        """Each spelling has its own placeholder. The latest erased comes first."""

    def remains_of(self, entry: Entry) -> Entry:
        """The entry itself if it loses nothing."""
        stored: Json = orjson.loads(entry.line)
        is_target = self._reach.includes(entry)
        # An amendment compares states, so it is checked even if it holds none of the words.
        is_a_copy = self._copies_a_character(entry)
        may_lose_words = is_target or is_a_copy or self._held_masked_words(entry) or self._is_named_in(stored)
        if not (may_lose_words or amendment_of(entry)):
            return entry
        text, args = FreeText(entry, self._journal), entry.command.args
        if is_target:
            repeated = self._repeated_by(entry)
            args = text.reworded(lambda words: words if words in repeated else self._erased(words))
        elif (may_quote := text.may_quote) or is_a_copy or self._no_longer_masked:
            copied = self._placeholders if is_a_copy or amendment_of(entry) else self._no_longer_masked
            repeated = self._repeated_by(entry)

            def quoted(words: str) -> str:
                if words in repeated:
                    return words
                if is_one_of(words, copied):
                    return self._placeholders.get(words) or self._erased(words)
                return self._placeholders.get(words, words) if may_quote else words

            args = text.reworded(quoted)
        for holder, remains in text.holders(args).items():
            self._by_any_spelling.setdefault(fold(holder), [self._placeholders.setdefault(holder, remains)])
        # With its salt, a short name could be guessed from the hash. One that a seed still derives from has to stay.
        salt = entry.salt if entry.salt in self._salts_in_use else ""
        args, today = self._decide(entry.but(salt=salt), args)
        again, common = today.dump() if isinstance(today, Entry) else {}, CommonWords(self._journal.head)

        data = stored | {
            name: self._cleaned(stored[name], again.get(name), common) for name in _DERIVED if name in stored
        }
        data["command"] = {**stored["command"], "args": args}
        if entry.signature and args != stored["command"]["args"]:
            data["signature"] = entry.signature.but(salt=None, asked=None).dump()
        if again and self._placeholders.keys() & stored["names"].keys() - again["names"].keys():
            # Words that happened to be someone's id no longer bring in that name.
            data = {name: value for name, value in data.items() if name not in _MENTIONS}
            data |= {name: again[name] for name in _MENTIONS if name in again}
        if data != stored:
            digest = data.pop("hash")
            line = with_hash(digest, proof.canonical({**data, "salt": salt, "erased_by": self._seq}))
            entry = Entry.from_line(line, entry.games)
        if isinstance(today, Entry):
            today = today.but(salt=entry.salt, signature=entry.signature)
        if judge(entry, today, self._journal).fault:
            raise WORDS_NEEDED(entry=entry.seq)
        return entry

    def _held_masked_words(self, entry: Entry) -> bool:
        texts = map(tidied, texts_in(entry.command.args)) if self._no_longer_masked else ()
        return any(word in text for text in texts for word in self._no_longer_masked)

    def _copies_a_character(self, entry: Entry) -> bool:
        """Whether staff, or its own player, make a namesake of a character that has lost words."""
        made = {unnumbered(event.name) for event in entry.loaded_events if isinstance(event, CharacterCreated)}
        if not (made and self._placeholders):
            return False
        head, was = self._journal.head, {new: old for old, new in self._placeholders.items()}
        return any(
            (head.register.is_staff(entry.member) or original.owner == entry.member)
            and unnumbered(was.get(original.name, original.name)) in made
            and not was.keys().isdisjoint(texts_in(original.dump()))
            for _, original in head.characters()
        )

    def _repeated_by(self, entry: Entry) -> set[str]:
        """A correction's form may send back words of the entry that it corrects. Those stay with their author."""
        corrected = told_in(entry, self._journal)[1:]
        words = {word for each in corrected for word in FreeText(each, self._journal).words()}
        return words - {tidied(entry.command.args.get("reason") or "")}

    def _decide(self, entry: Entry, args: Json) -> tuple[Json, Entry | Refused]:
        """A command that looks something up by an erased name, such as an oath, has to use its placeholder.

        Without it, the command is refused or does something else: a condition is added, where it was renewed.
        """
        today = decide_today(entry.but(command=entry.command.but(args=args)), self._journal)
        if isinstance(today, Refused) or _outline(today) != _outline(entry):
            names = dict.fromkeys(filter(self._is_named_in, texts_in(args)))
            tries = [(name, each) for name in names for each in self._by_any_spelling[fold(name)]]
            for name, placeholder in tries:
                args_again = _replaced(args, name, placeholder)
                again = decide_today(entry.but(command=entry.command.but(args=args_again)), self._journal)
                if isinstance(again, Refused) and str(again) != str(today):  # It got as far as another such name.
                    args_again, again = self._decide(entry, args_again)
                if isinstance(again, Entry) and (isinstance(today, Refused) or _outline(again) == _outline(entry)):
                    return args_again, again
        return args, today

    def _erased(self, words: str) -> str:
        """Each text gets its own placeholder, so that whatever differed before still does. It names the erasure."""
        if _PLACEHOLDER.fullmatch(words):
            return words
        rank = len(self._placeholders) + 1
        placeholder = self._placeholders.setdefault(words, f"[…{self._seq}{f'.{rank}' if rank > 1 else ''}]")
        others = (each for each in self._by_any_spelling.get(fold(words), ()) if each != placeholder)
        self._by_any_spelling[fold(words)] = [placeholder, *others]
        if words in self._masked:
            self._no_longer_masked.add(words)
        return placeholder

    def _is_named_in(self, data: object) -> bool:
        return any(fold(text) in self._by_any_spelling for text in texts_in(data))

    def _cleaned(self, stored: Any, today: Any, common: CommonWords) -> Any:
        """The words go where today's decision has their placeholder, and stay where it has them: they are then someone
        else's. Where it says nothing, as under older rules, they go unless they could mean something else."""
        if isinstance(stored, dict):
            known = today if isinstance(today, dict) else {}
            return {name: self._cleaned(value, known.get(name), common) for name, value in stored.items()}
        if isinstance(stored, list):
            listed = dict(enumerate(today)) if isinstance(today, list) else {}
            return [self._cleaned(value, listed.get(index), common) for index, value in enumerate(stored)]
        if not isinstance(stored, str) or stored == today:
            return stored
        if isinstance(today, str) and _PLACEHOLDER.search(today) and self._is_named_in(stored):
            return today
        placeholder = self._placeholders.get(tidied(stored))
        return placeholder if placeholder and stored not in common else stored


def _outline(entry: Entry) -> list[tuple[str, object]]:
    """What happens, and to which condition if any."""
    amendment = amendment_of(entry)
    records = amendment.outcome.events if amendment and amendment.outcome else entry.events
    return [(record.type, record.data.get("condition")) for record in records]


def _replaced(data: Any, old: str, new: str) -> Any:
    if isinstance(data, dict):
        return {name: _replaced(value, old, new) for name, value in data.items()}
    return [_replaced(item, old, new) for item in data] if isinstance(data, list) else new if data == old else data
