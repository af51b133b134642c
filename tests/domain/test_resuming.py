"""An amendment that is tried again after more play decides only what is new, and gives the same entry."""

import pytest

from greffier_domain.amendments.redeciding import Redecider
from greffier_domain.journal import recording
from greffier_domain.journal.entry import SentCommand
from greffier_domain.journal.history import Earlier
from greffier_domain.refusals import Refused
from greffier_kit import Playtest
from greffier_kit.histories import histories
from tests.histories import moves_of
from tests.installed import GAMES
from tests.tabletop import GM


def tried(table, head, kind, args, replay_cache=None):
    """Its line at an earlier head, agreeing to its dependants, or its refusal. Each head has other dice."""
    world, history = table.journal.world(head), Earlier(table.journal, head)
    inputs = recording.EntryInputs("2026-01-01T20:00:00.000Z", "salt", b"%d" % head, "next")
    try:
        sent = SentCommand(id="again", type=kind, args={"reason": "disputed", **args})
        return recording.record(world, history, GM, sent, inputs, replay_cache).line
    except Refused as refused:
        if refused.code == "dependants":
            return tried(table, head, kind, {**args, "drop": refused.values["drop"]}, replay_cache)
        return str(refused)


@pytest.fixture
def decided(monkeypatch):
    """The place of each step that is decided again."""
    places, decide = [], Redecider.decide
    monkeypatch.setattr(Redecider, "decide", lambda *args: places.append(args[1].place) or decide(*args))
    return places


@pytest.mark.parametrize("game", GAMES.systems)
def test_an_amendment_that_goes_on_from_earlier_tries_is_the_one_decided_from_scratch(game, tmp_path):
    [history] = histories(Playtest(GAMES.system(game), moves_of(game), stored=tmp_path, seeds=1, tries=90))
    table, recorded = history.table, 0
    tries = [(entry.command.type, entry.command.args) for entry in history.entries if "drop" in entry.command.args]
    tries += [("reroll" if entry.dice else "undo", {"entry": entry.seq}) for entry in history.entries[6::2]]
    for kind, args in tries:
        heads, replay_cache = range(args["entry"], min(args["entry"] + 12, table.world.seq) + 1), {}
        for head in heads[::3]:
            again = tried(table, head, kind, args, replay_cache)
        assert again == tried(table, head, kind, args), (kind, args, head)
        recorded += isinstance(again, bytes)
    assert recorded > 5


@pytest.mark.parametrize(("kind", "more", "passes"), [("undo", {}, 1), ("correct", {"args": {"stat": "mental"}}, 2)])
def test_only_the_new_entries_are_decided(table, a, decided, kind, more, passes):
    target, *_, last = (table.play("aventures.test", {"character": a, "stat": "social"})["seq"] for _ in range(20))
    args, replay_cache = {"entry": target, **more}, {}
    tried(table, last - 2, kind, args, replay_cache)
    decided.clear()
    assert isinstance(tried(table, last, kind, args, replay_cache), bytes)
    assert [place for place in decided if target < place <= last] == [last - 1, last] * passes


def test_a_correction_whose_new_dice_differ_at_each_try_carries_later_entries_over_as_from_scratch(table, a, b, sheet):
    giant = table.create("Géant", {**sheet, "pv_max": 100})
    table.play("aventures.attack", {"character": a, "opponent": giant, "automatic": True})
    table.play("aventures.attack", {"character": b, "opponent": giant, "automatic": True, "damage": "1d4"})
    target = table.play("aventures.damage", {"character": a}, dice=[2])["seq"]
    for _ in range(12):
        table.play("aventures.wound", {"character": giant, "pv": 1})
    args, replay_cache = {"entry": target, "args": {"character": b}}, {}
    for head in range(target, table.world.seq + 1):
        again = tried(table, head, "correct", args, replay_cache)
        assert isinstance(again, bytes)
        assert again == tried(table, head, "correct", args)


@pytest.mark.parametrize("meanwhile", ["undo", "reveal"])
def test_it_starts_again_if_a_new_entry_changes_one_that_it_had_passed(table, a, meanwhile):
    target, passed = (table.play("aventures.wound", {"character": a, "pv": 1}, visibility="blind") for _ in range(2))
    args, replay_cache = {"entry": target["seq"]}, {}
    tried(table, passed["seq"], "undo", args, replay_cache)
    head = table.play(meanwhile, {"entry": passed["seq"], **({"reason": "x"} if meanwhile == "undo" else {})})["seq"]
    assert tried(table, head, "undo", args, replay_cache) == tried(table, head, "undo", args)
