"""Long campaigns of several shapes, each of which leans on one part of the read models."""

import random

from benchmarks.campaigns import Writing
from greffier_domain.support.keys import Key

_DUEL_TURNS, _DUELS_PER_CHARACTER, _AMEND_EVERY, _WORDS_PER_NOTE = 6, 0.3, 5, 8
_STORE_EVERY = 200


def many_characters(database, characters, entries):
    """Rolls, and an edit of some sheet at every fifth entry."""
    writing, rng = Writing(database, "ardri"), random.Random(0)
    cast = writing.cast("ardri", characters)
    while writing.seq < entries:
        writing.roll_until(writing.seq + 4, cast, rng)
        writing.play("character.edit", {"character": rng.choice(cast), "patch": {"notes": f"Note {writing.seq}"}})
        _store_if_due(writing)
    return _finished(writing, cast)


def many_duels(database, characters, entries):
    """Short duels, of which a third of the cast is fighting one at any time."""
    writing, rng = Writing(database, "aube"), random.Random(0)
    cast, turns = writing.cast("aube", characters), {}
    idle = list(cast)
    while writing.seq < entries:
        if len(turns) < characters * _DUELS_PER_CHARACTER / 2:
            pair = [idle.pop(rng.randrange(len(idle))) for _ in range(2)]
            turns[writing.play("aube.start_duel", {"characters": pair})["duel"]] = _DUEL_TURNS
        duel = rng.choice(list(turns))
        state = writing.world.states[Key.duel(duel)]
        writing.play("aube.pass" if turns[duel] else "aube.forfeit", {"duel": duel, "character": state.turn})
        turns[duel] -= 1
        if turns[duel] < 0:
            del turns[duel]
            idle += state.characters
        _store_if_due(writing)
    return _finished(writing, cast)


def many_amendments(database, characters, entries):
    """Every fifth entry undoes a roll."""
    writing, rng = Writing(database, "ardri"), random.Random(0)
    cast = writing.cast("ardri", characters)
    while writing.seq < entries:
        for _ in range(_AMEND_EVERY - 1):
            writing.play("ardri.act", {"character": rng.choice(cast), "domain": "corps"})
        writing.stored(cast[0])
        writing.play("undo", {"entry": writing.seq, "reason": "Wrong modifier"})
    return _finished(writing, cast)


def many_words(database, characters, entries):
    """Every other entry is a note, in words that are nearly all new."""
    writing, rng = Writing(database, "ardri"), random.Random(0)
    cast = writing.cast("ardri", characters)
    while writing.seq < entries:
        writing.play("ardri.act", {"character": rng.choice(cast), "domain": "corps"})
        said = ("".join(rng.choices("abcdeilmnorstu", k=rng.randint(3, 7))) for _ in range(_WORDS_PER_NOTE))
        writing.play("note", {"text": " ".join(said)})
        _store_if_due(writing)
    return _finished(writing, cast)


def _finished(writing, cast):
    writing.play("note", {"text": "Une bobinette"})
    return writing.stored(cast[0])


def _store_if_due(writing):
    if writing.seq % _STORE_EVERY < _AMEND_EVERY:
        writing.stored(None)


SHAPES = {
    "Many characters": many_characters,
    "Many duels": many_duels,
    "Many amendments": many_amendments,
    "Many words": many_words,
}
