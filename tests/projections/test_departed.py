"""Whoever has left the table is told in words, and never by an id."""

import re
from contextlib import suppress
from random import Random

import pytest

from greffier_domain.refusals import Refused
from greffier_projections.views.moves import moves_view
from tests.histories import next_move
from tests.installed import GAMES
from tests.tabletop import GM, Tabletop

ID = re.compile(r"[0-9a-f]{16}")
ANA, BOB = "a" * 16, "b" * 16
SENTENCES = ("text", "text_then", "effects", "prompt", "label", "notices", "name", "test", "verdict", "warnings")


def sentences(data, is_read=False):
    if isinstance(data, dict):
        for key, value in data.items():
            yield from () if key in ("events", "command", "patch") else sentences(value, key in SENTENCES)
    elif isinstance(data, list):
        for item in data:
            yield from sentences(item, is_read)
    elif is_read and isinstance(data, str):
        yield data


def seated(game, seed=0):
    table = Tabletop(game, seed=seed)
    for member, name in ((ANA, "Ana"), (BOB, "Bob")):
        table.play("member.join", {"name": name, "seat": "player"}, by=member)
    return table


def test_a_removed_members_contest_waits_in_words():
    table = seated("aube")
    roll = table.play("roll", {"notation": "d6"})["seq"]
    table.play("contest", {"entry": roll, "reason": "Dé cassé"}, by=ANA)
    table.play("member.remove", {"member": ANA})
    assert [table.moves(GM, language)[0]["prompt"] for language in ("en", "fr")] == [
        f"A former member contests entry {roll}: Dé cassé",
        f"Un ancien membre conteste l’entrée n° {roll} : Dé cassé",
    ]


@pytest.mark.parametrize("game", GAMES.systems)
@pytest.mark.parametrize("seed", range(2))
def test_no_sentence_holds_an_id_while_members_leave_and_characters_retire(game, seed):
    rng, table, read = Random(seed), seated(game, seed), []
    table.pregens(owner=ANA)
    table.pregens(owner=BOB)
    for step in range(120):
        state = table.state()
        move = next_move(rng, state, table.world.seq, table.entry, game)
        with suppress(Refused):
            if step == 60:
                table.play("request", {"command": {"type": "roll", "args": {"notation": "d6"}}})
                table.play("member.remove", {"member": ANA})
            elif step % 15 == 14 and len(state["characters"]) > 3:
                table.play("character.retire", {"character": rng.choice(sorted(state["characters"]))})
            elif move.type in ("undo", "correct", "reroll"):
                read.append(preview := table.preview(move.type, move.args))
                table.play(move.type, {**move.args, "drop": preview["drop"]})
            else:
                table.play(move.type, move.args, by=move.by, **move.envelope)
        read += [moves_view(table.tracker(), table.viewer(member), "en") for member in (GM, BOB)]
    read += [table.entry(seq, member) for seq in range(1, table.world.seq + 1) for member in (GM, BOB)]
    assert ANA not in table.state()["members"]
    assert sorted({text for text in sentences(read) if ID.search(text)}) == []
