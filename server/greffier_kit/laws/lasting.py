"""Stored campaigns survive a change of the game's rules, and a member can be erased from them."""

import gzip
from io import BytesIO

import orjson

from greffier_domain.commands.core import with_core
from greffier_domain.commands.free_text import FreeText, texts_in
from greffier_kit.failures import failing_at
from greffier_kit.histories import MEMBERS, History, Playtest, histories
from greffier_kit.laws.rebuilding import require_sound
from greffier_kit.own_words import OwnWords, words_in
from greffier_kit.pins import check_pins, pins_of
from greffier_kit.tabletop import Tabletop

_SHORTEST_WORDS_SOUGHT = 5
_ENTRIES_ERASED = 3
_ADVICE = "Copy free text into an event as it is, and let no rule read it."


def earlier_versions_lead_to_the_same_states(playtest: Playtest) -> None:
    """The first time that it meets a version, it stores a history of it."""
    system, folder = playtest.system, playtest.stored
    games, current = with_core(system), folder / f"v{system.version}.jsonl.gz"
    if not current.exists():
        table = next(histories(playtest)).table
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"v{system.version}.states.gz").write_bytes(gzip.compress(pins_of(table.export(), games), mtime=0))
        current.write_bytes(gzip.compress(table.export().read(), mtime=0))
    for path in sorted(folder.glob("v*.jsonl.gz")):
        pins = path.with_name(path.name.replace(".jsonl.", ".states."))
        with failing_at(str(path)):
            file, lines = BytesIO(gzip.decompress(path.read_bytes())), gzip.decompress(pins.read_bytes()).splitlines()
            check_pins(file, lines, games)


def erasing_members_leaves_no_word_and_a_sound_file(playtest: Playtest) -> None:
    history = next(histories(playtest))
    table = _without_its_members(history)
    words = _free_words(history)
    for entry in table.journal.entries(1, len(history.entries)):
        for text in texts_in(orjson.loads(entry.line)):
            if left := next((word for word in words if word in text), None):
                raise AssertionError(f"{history.where(entry.seq)}: “{left}” is still there once erased. {_ADVICE}")


def erasing_an_entry_or_a_member_takes_every_label(playtest: Playtest) -> None:
    for seed in playtest.seeds:
        played = OwnWords(playtest, seed)
        worded = [(seq, words) for seq, words in played.play() if words]
        history = History(seed, played.table)
        for seq, words in worded[:: max(len(worded) // _ENTRIES_ERASED, 1)]:
            with failing_at(f"{history.where(seq)}, erased. {_ADVICE}"):
                played.table.play("erase", {"entry": seq, "reason": "Hors charte"})
                _require_gone(words & words_in(played.table.stored(seq).dump()))
        with failing_at(f"seed {seed}, once every member is erased. {_ADVICE}"):
            _require_gone(words_in(_without_its_members(history).export().read().decode()))


def _require_gone(words: set[str]) -> None:
    if words:
        raise AssertionError(f"“{min(words)}” is still there")


def _without_its_members(history: History) -> Tabletop:
    table = history.table.fork()
    successor = table.join("successor", "gm")
    for member in MEMBERS:
        with failing_at(f"seed {history.seed}, erasing {member}. {_ADVICE}"):
            table.play("member.erase", {"member": member}, by=successor)
    require_sound(table, history, _ADVICE)
    return table


def _free_words(history: History) -> list[str]:
    """The free texts to look for. It skips short ones, and those that a command also uses as something else."""
    texts = [FreeText(entry, history.table.journal) for entry in history.entries]
    words = {word for text in texts for word in text.words() if len(word) >= _SHORTEST_WORDS_SOUGHT}
    others = {found for text in texts for found in texts_in(text.reworded(lambda _: "?"))}
    return sorted(word for word in words if not any(word in other for other in others))
