"""Commands as earlier versions of the core decided them, where no campaign in `tests/stored` shows it."""

import pytest

from greffier_domain.journal import recording
from greffier_domain.refusals import Refused
from greffier_domain.table import CORE_VERSION
from tests.installed import GAMES
from tests.tabletop import GM, Tabletop


def attack(table, attacker, opponent, face, **envelope):
    args = {"character": attacker, "opponent": opponent, "weapon": "Épée"}
    return table.play("aventures.attack", args, dice=[face], **envelope)["seq"]


def decided(table, version, type, args, by=GM, **envelope):
    """The entry that an audit expects under that version of the core. It is not stored."""
    inputs = table.inputs(by)._replace(versions={"greffier": version})
    return recording.record(table.world, table.journal, by, table.command(type, args, **envelope), inputs)


@pytest.mark.parametrize("version", range(1, CORE_VERSION))
def test_an_earlier_command_takes_the_same_arguments_as_todays(version):
    def fields(kind):
        return {name: (field.rebuild_annotation(), field.default) for name, field in kind.model_fields.items()}

    today = {name: fields(kind) for name, kind in GAMES.commands.items()}
    assert {name: fields(GAMES.command_as_of(kind, version)) for name, kind in GAMES.commands.items()} == today


@pytest.mark.parametrize(("version", "unowned"), [(1, None), (2, True)])
def test_a_null_owner_clears_it_from_version_2(table, a, version, unowned):
    entry = decided(table, version, "character.update", {"character": a, "owner": None})
    assert entry.events[0].data.get("unowned") is unowned


@pytest.mark.parametrize(("version", "members"), [(1, None), (2, ["ana", "bob"])])
def test_a_request_waits_for_every_player_from_version_2(table, version, members):
    entry = decided(table, version, "request", {"command": {"type": "roll", "args": {"notation": "1d6"}}})
    assert entry.events[0].data.get("members") == members


@pytest.mark.parametrize(("version", "is_warned"), [(1, False), (2, True)])
def test_a_step_of_creation_that_is_left_undone_is_a_warning_from_version_2(version, is_warned):
    sheet = {**GAMES.system("arthurian").pregens[0].sheet, "role": None}
    args = {"system": "arthurian", "name": "Alix", "sheet": sheet}
    warnings = decided(Tabletop("arthurian"), version, "character.create", args).result["warnings"]
    assert ("no_role" in [each["code"] for each in warnings]) is is_warned


def test_a_pass_checked_the_turn_as_it_decided_before_version_4_even_as_an_answer(table, a, b):
    table.play("turns.roll", {"characters": [a, b]}, dice=[2, 1])
    table.play("turns.next")
    asking = {"command": {"type": "turns.pass", "args": {"character": a}}}
    request = table.play("request", asking)["result"]["request"]
    table.record(GM, table.command("turns.next", {}))  # With no follow-up, so that the request stays open.
    assert decided(table, 4, "answer", {"request": request}, by="ana").result == {"participant": a, "round": 2}
    with pytest.raises(Refused) as raised:
        decided(table, 3, "answer", {"request": request}, by="ana")
    assert raised.value.code == "not_your_turn"


@pytest.mark.parametrize(("version", "visibility"), [(3, "public"), (4, "blind")])
def test_correcting_a_roll_away_from_an_offstage_character_is_blind_from_version_4(
    table, a, b, ogre, version, visibility
):
    hit = attack(table, a, b, 30)
    table.play("character.update", {"character": b, "offstage": True})
    entry = decided(table, version, "correct", {"entry": hit, "args": {"opponent": ogre}, "reason": "x", "drop": []})
    assert entry.events[0].data["steps"][0]["sight"]["visibility"] == visibility


def test_a_defence_meets_the_attack_that_its_player_saw_from_version_4(table, a, b, ogre):
    attack(table, a, b, 30, visibility="private", to=["bob"])
    attack(table, ogre, b, 30, visibility="blind")
    assert decided(table, 4, "aventures.take_hit", {"character": b}, by="bob").events[1].data["character"] == a
    with pytest.raises(Refused) as raised:
        decided(table, 3, "aventures.take_hit", {"character": b}, by="bob")
    assert raised.value.code == "secret_attack"
