"""A client as a device: its key, its memory between runs, and its part as a witness."""

import asyncio
import json
import shutil
import signal
import stat
from pathlib import Path

import pytest

from greffier_domain import limits
from greffier_server.client import Alarm, Client, ClientError, HistoryChanged, Refused, Unreachable
from tests.lying import FORGED_ROLLS, asking, swapping
from tests.serving import GREFFIER, Server, greffier, running
from tests.signing import D100, Device


@pytest.fixture
def ana(gm):
    return gm.invite("Ana")


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("GREFFIER_DEVICES", str(tmp_path / "devices"))
    return tmp_path / "devices"


async def soon(check):
    async with asyncio.timeout(20):
        while not (found := check()):  # noqa: ASYNC110
            await asyncio.sleep(0.01)
    return found


def answers(host):
    return [message for message in host.heard if message["type"] == "signed"]


async def test_a_link_has_one_key_from_run_to_run_in_a_private_file(ana, folder):
    async with Client(ana.link, live=False):
        assert (folder.exists(), ana.get("me")["devices"]) == (False, [])
    rolls = []
    for live in (False, True, False):
        async with Client(ana.link, live=live) as table:
            rolls.append(await table.send("roll", D100))
    [device], [file] = ana.get("me")["devices"], folder.iterdir()
    assert {roll.signature["fingerprint"] for roll in rolls} == {device["fingerprint"]} == {table.fingerprint}
    assert [roll.signature.get("follows") for roll in rolls[1:]] == [f"{r.seq}:{r.signed_with[:32]}" for r in rolls[:2]]
    assert (stat.S_IMODE(file.stat().st_mode), ana.token in file.read_text() + file.name) == (0o600, False)


@pytest.mark.parametrize("trouble", ["no folder", "a garbled file", "pushed out"])
async def test_it_goes_on_signing_whatever_has_become_of_its_key(ana, folder, trouble, caplog):
    async with Client(ana.link, live=False) as table:
        await table.send("roll", D100)
        for _ in range(limits.DEVICES_PER_MEMBER if trouble == "pushed out" else 0):
            Device(ana)
        assert (await table.send("roll", D100)).assurance == "signed"
    if trouble == "no folder":
        shutil.rmtree(folder)
        folder.touch()
    elif trouble == "a garbled file":
        next(folder.iterdir()).write_bytes(b"\xff{")
    async with Client(ana.link, live=False) as table:
        assert (await table.send("roll", D100)).assurance == "signed"
    assert caplog.text.count("for this run only") == (trouble == "no folder")


async def test_a_client_that_does_not_sign_and_a_spectator_enrol_nothing(gm, ana):
    head = (spectator := gm.invite("Sam", "spectator")).get("me")["seq"]
    async with Client(ana.link, sign=False) as table, Client(spectator.link) as onlooker:
        entries = [await table.send("roll", D100), await onlooker.send("member.rename", {"name": "Samuel"})]
    assert [(entry.seq, entry.signature) for entry in entries] == [(head + 1, None), (head + 2, None)]
    with pytest.raises(ClientError, match="a witness signs, is live"):
        Client(ana.link, witness=True, live=False)


@pytest.mark.parametrize("args", [{"notation": 2**70}, {"notation": "1d6", "label": 1.5}])
async def test_what_cannot_be_signed_gets_the_servers_own_refusal(ana, args):
    async with Client(ana.link, live=False) as table:
        with pytest.raises(Refused) as raised:
            await table.send("roll", args)
    assert raised.value.code == "wrong_type"


async def test_a_command_that_got_no_answer_is_sent_again_with_the_same_signature(host, ana):
    async with Client(host.link(ana), live=False, patience=1) as table:
        host.answer = lambda command, play: {"status": 503}
        with pytest.raises(Unreachable) as raised:
            await table.send("roll", D100)
        del host.answer
        assert table.verified(await table.send("roll", D100, id=raised.value.command_id))
    assert len({command["signature"]["value"] for command in host.commands}) == 1


async def test_a_witness_signs_the_rolls_of_staff_and_is_told_of_a_new_device(gm, ana, caplog):
    async with Client(ana.link, witness=True) as player, Client(gm.link) as staff:
        rolls = [await staff.send("roll", D100, visibility=each) for each in ("public", "blind")]
        rolls.append(await staff.send("reroll", {"entry": (await player.send("roll", D100)).seq, "reason": "Cocked"}))
        assert [(roll.assurance, roll.witness["number"], staff.verified(roll)) for roll in rolls] == [
            ("witnessed", number, True) for number in (1, 2, 3)
        ]
        assert caplog.text == ""
        laptop = Device(ana)
        await soon(lambda: f"Another device signs in your name ({laptop.fingerprint})" in caplog.text)


async def test_a_key_that_was_enrolled_before_this_one_or_in_its_absence_is_told_of_once(ana, caplog):
    others = []
    for _ in range(2):
        others.append(Device(ana))
        async with Client(ana.link), Client(ana.link, sign=False):
            pass
    assert [caplog.text.count(other.fingerprint) for other in others] == [1, 1]


@pytest.mark.parametrize("live", [True, False], ids=["live", "no socket"])
async def test_a_signature_does_not_show_whose_a_hidden_entry_is(gm, ana, live):
    async with Client(ana.link, live=live) as table:
        public = await table.send("roll", D100)
        await table.send("note", {"text": "Psst"}, visibility="private")
        await table.send("roll", D100, visibility="blind")
        later = gm.play("note", {"text": "Well?"})
        if live:
            await anext(table.entries(later["seq"] - 1))
        signature = (await table.send("roll", D100)).signature
    pinned = [int(signature[name].partition(":")[0]) for name in ("follows", "head")]
    assert pinned == [public.seq, later["seq"] if live else public.seq]


async def test_a_refused_roll_that_goes_again_under_another_seed_says_so(host, ana):
    host.answer = lambda command, play: {"status": 409, "code": "not_now", "detail": "Try again."}
    async with Client(host.link(ana)) as table:
        with pytest.raises(Refused):
            await table.send("roll", D100)
        del host.answer
        await anext(table.entries(ana.play("roll", D100, visibility="blind")["seq"] - 1))
        roll = await table.send("roll", D100)
        assert (roll.signature["resent"], table.verified(roll)) == (1, False)


async def test_a_new_entry_with_no_signature_raises_an_alarm_under_a_given_id_too(host, ana):
    ana.play("roll", D100, id="before")
    host.answer = swapping()
    async with Client(host.link(ana), live=False) as table:
        assert (await table.send("roll", D100, id="before")).assurance == "server"
        with pytest.raises(Alarm, match="left out or replaced this device's signature"):
            await table.send("roll", D100, id="now")


async def test_a_command_that_was_stored_and_yet_refused_counts_once_and_raises_no_alarm(host, ana):
    host.answer = lambda command, play: play(command) and {"status": 500, "code": "bug", "detail": "Sorry."}
    async with Client(host.link(ana)) as table:
        with pytest.raises(Refused):
            await table.send("note", {"text": "Hello"})
        del host.answer
        stored = await anext(table.entries())
        assert (await table.send("note", {"text": "Hello"})).seq == stored.seq


async def test_a_host_gets_one_signature_for_each_entry_and_the_unused_ones_are_counted(
    host, gm, ana, monkeypatch, caplog
):
    monkeypatch.setattr(limits, "UNUSED_AFTER_SECONDS", 0.5)
    async with Client(gm.link) as staff, Client(host.link(ana), witness=True) as player:
        host.told = asking("a" * 64, "b" * 64, "a" * 64, "not a digest")
        gm.play("note", {"text": "Hmm"})
        await soon(lambda: len(answers(host)) == 4)
        first, *others = answers(host)
        assert others == [{"type": "signed", "request": "b" * 64}, first, {"type": "signed", "request": "not a digest"}]
        del host.told
        await player.send("note", {"text": "Well?"})
        assert (await staff.send("roll", D100, visibility="blind")).witness["number"] == 2
        await asyncio.sleep(0.7)
        assert (player.unused_signatures, caplog.text.count("not in the log as witnessed")) == (1, 1)


@pytest.mark.parametrize("forgery", FORGED_ROLLS)
async def test_a_witness_catches_a_forged_roll_of_someone_elses(host, gm, ana, forgery):
    bob, host.log = Device(gm.invite("Bob")), FORGED_ROLLS[forgery]
    async with Client(host.link(ana), witness=True) as table:
        seq = bob.play()["seq"]
        with pytest.raises(Alarm) as raised:
            await anext(table.entries())
    assert (raised.value.kind, raised.value.evidence["entry"]["seq"]) == ("log", seq)


async def test_a_witness_that_is_shown_another_log_learns_it_from_the_next_signature(host, gm, ana):
    bob = Device(gm.invite("Bob"))
    host.log = lambda entry: entry | {"hash": "0" * 64} if entry["command"]["type"] == "note" else entry
    async with Client(host.link(ana), witness=True) as table:
        stream, note = table.entries(), gm.play("note", {"text": "Hmm"})
        await anext(stream)
        bob.play()
        with pytest.raises(Alarm, match=f"the device that signed it was shown another entry {note['seq']}"):
            await anext(stream)


def go_back(server, copy):
    """Not a backup, which would renew its seeds: a plain copy of the files."""
    server.stop()
    shutil.rmtree(folder := Path(server.database).parent)
    shutil.copytree(copy, folder)
    server.start()


@pytest.fixture
def with_a_copy(new_store, tmp_path):
    with Server(new_store("sqlite")) as server:
        ana = (gm := server.campaign("aube")).invite("Ana")
        server.stop()
        shutil.copytree(Path(server.database).parent, tmp_path / "copy")
        server.start()
        yield gm, ana, lambda: go_back(server, tmp_path / "copy")


async def test_an_earlier_copy_of_the_store_is_noticed_even_once_it_has_grown_past_the_lost_roll(with_a_copy, caplog):
    gm, ana, rewind = with_a_copy
    async with Client(ana.link, live=False) as table, Client(gm.link, live=False) as staff:
        await table.send("roll", D100)
        await staff.send("roll", D100)
        rewind()
        for _ in range(9):
            gm.play("note", {"text": "Nothing happened"})
        with pytest.raises(HistoryChanged) as raised:
            await table.send("roll", D100)
        assert (raised.value.kind, gm.get("me")["seq"]) == ("history", 2 + 9)
        assert table.verified(await table.send("roll", D100))
    for told in (1, 1):
        async with Client(gm.link, live=False) as staff:
            assert (await staff.send("roll", D100)).assurance == "signed"
        assert caplog.text.count("was a backup restored?") == told


def test_the_witness_command_witnesses_and_exits_1_when_history_is_lost(with_a_copy):
    gm, ana, rewind = with_a_copy
    with running(*GREFFIER, "witness", link=ana.link) as witness:
        greeting, [device] = witness.stdout.readline(), ana.get("me")["devices"]
        assert greeting == f"Witnessing “Test” as Ana, from the device {device['fingerprint']}. Ctrl+C stops.\n"
        assert "(witnessed)" in greffier("roll", "1d100", "--visibility", "blind", link=gm.link).stdout
        assert witness.stdout.readline().startswith("#4 MJ signe depuis son appareil")
        assert witness.stdout.readline() == "#5 witnessed: a hidden roll\n"
        rewind()
        complaint = witness.communicate(timeout=30)[1]
    told, _, path = complaint.partition("\nThe evidence is in ")
    assert (witness.returncode, told) == (
        1,
        "greffier: entry 5 is no longer in the server's history: was a backup restored?",
    )
    assert json.loads(Path(path.strip()).read_text("utf-8"))["alarm"] == "history"

    with running(*GREFFIER, "witness", link=ana.link) as witness:
        assert witness.stdout.readline().startswith("Witnessing")
        witness.send_signal(signal.SIGINT)
        assert witness.communicate(timeout=30) == ("", "")
    rewind()
    assert [(run := greffier("witness", link=ana.link)).returncode, run.stderr.count("a backup restored")] == [1, 1]
