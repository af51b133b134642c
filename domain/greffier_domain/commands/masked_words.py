"""Keeping masked words out of later texts. A numbered copy stays masked, and staff may not add words to one."""

import re
from collections import defaultdict
from collections.abc import Container, Iterator
from string import digits

from greffier_domain.commands.free_text import CommonWords, FreeText
from greffier_domain.journal.entry import Entry
from greffier_domain.journal.history import History
from greffier_domain.journal.world import World
from greffier_domain.notation.syntax import LETTER
from greffier_domain.refusals import Refusal
from greffier_domain.state import Register
from greffier_domain.support.caching import cached_property
from greffier_domain.support.pacing import paced
from greffier_domain.text import Text

HOLDS_MASKED_WORDS = Refusal(
    "masked_words",
    Text(
        "Ce texte reprend des mots masqués de l’entrée n° {entry}, et les joueurs les liraient. "
        "Retirez-les, ou laissez le texte masqué tel quel.",
        "This text holds masked words of entry {entry}, and players would read them. "
        "Take them out, or leave the masked text as it is.",
    ),
)
_NUMBER_OF_A_COPY = re.compile(r" (?:[0-9]{1,4}|\([0-9]{1,4}\))$")
_WORD = re.compile(f"(?:[0-9A-ZÀ-ÖØ-Þ]|{LETTER})+|[\u2600-\u27bf\U0001f000-\U0001faff]")
_SHORT_CHARS = 3


def unnumbered(text: str) -> str:
    """Without the number that tells a copy from its original."""
    return _NUMBER_OF_A_COPY.sub("", text)


def is_one_of(text: str, words: Container[str]) -> bool:
    """Whether a text is one of those words, or a numbered copy of one. A copy may itself have been numbered again."""
    return text in words or (copied := unnumbered(text)) in words or unnumbered(copied) in words


def repeats(text: str, other: str) -> bool:
    """Whether a text holds all the words of another."""
    return _are_among(_WORD.findall(other), _WORD.findall(text))


def refuse_unmasking(world: World, history: History, entry: Entry) -> None:
    """Refuse a text by staff that extends masked words.

    Staff can read those words, so their forms start from them. A longer text would not match the mask, and everyone
    would read it. This checks new input only, and never a player's, since a refusal would tell them what is masked.
    """
    if not (world.seq and world.register.masks and world.register.is_staff(entry.member)):
        return
    masked, held, masks = _Masked(world.register), CommonWords(world), []

    def flagged(text: str) -> str:
        if (mask := masked.added_to_in(text)) is None or text in held:
            return text
        masks.append(mask)
        return "…"

    args = FreeText(entry, history).reworded(flagged)
    if masks:
        # The arguments of a correction or an answer are named as in the command that it stands for.
        field = ".".join(next(_differences(entry.command.args, args))).removeprefix("args.")
        raise HOLDS_MASKED_WORDS(entry=int(masks[0])).at(field)


class _Masked:
    def __init__(self, register: Register) -> None:
        self._masks = register.masks

    def added_to_in(self, text: str) -> str | None:
        """The entry of a masked text whose words are all in this one, which no mask covers."""
        if is_one_of(text, self._entries):
            return None
        words = _WORD.findall(text)
        candidates = (each for word in dict.fromkeys(words) for each in self._by_first_word.get(word, ()))
        return next((self._entries[each] for each in paced(candidates) if _are_among(_WORD.findall(each), words)), None)

    @cached_property
    def _entries(self) -> dict[str, str]:
        return {text: seq for seq, mask in self._masks.items() for text in mask.everywhere}

    @cached_property
    def _by_first_word(self) -> dict[str, list[str]]:
        texts = defaultdict(list)
        for text in self._entries:
            if first := _WORD.search(text):
                texts[first[0]].append(text)
        return texts


def _are_among(masked: list[str], words: list[str]) -> bool:
    """Whether `words` holds the masked ones, in order. A short text, such as "ok", counts only at either end."""
    if not (letters := "".join(masked)).strip(digits):
        return False
    if len(letters) <= _SHORT_CHARS:
        return masked in (words[: len(masked)], words[-len(masked) :])
    rest = iter(words)
    return all(word in rest for word in masked)


def _differences(old: object, new: object) -> Iterator[tuple[str, ...]]:
    if isinstance(old, list) and isinstance(new, list):
        old, new = dict(enumerate(old)), dict(enumerate(new))
    if isinstance(old, dict) and isinstance(new, dict):
        yield from ((str(key), *path) for key in old for path in _differences(old[key], new[key]))
    elif old != new:
        yield ()
