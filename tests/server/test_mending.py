"""A derived row that was changed or lost is never served: it is rebuilt from the journal."""

import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from contextvars import Context
from pathlib import Path

import pytest

from greffier_domain.aggregates.character import Character
from greffier_domain.support.keys import Key
from greffier_domain.support.pacing import PACE, Overrun
from greffier_server.application.allowance import Allowance
from greffier_server.bootstrap import open_database
from greffier_server.storage.campaign.aggregates import InMemory
from greffier_server.storage.campaign.indexes import command_stream
from greffier_server.storage.campaign.journal import Journal
from greffier_server.storage.campaign.opening import open_for_play
from greffier_server.storage.engine.database import ENTRY_TOPIC, EVENTS, GRANT_TOPIC, SECRET_TOPIC, SNAPSHOTS
from tests.administering import admin, stage
from tests.serving import Server, eventually
from tests.spoiling import check, entry, spoil
from tests.stores import all_rows, verified

DERIVED = f"topic NOT IN ('{ENTRY_TOPIC}', '{SECRET_TOPIC}', '{GRANT_TOPIC}')"


def renamed(state):
    return state.replace(b'"name":"', b'"name":"Not ')


def last_digit_changed(state):
    return re.sub(rb"\d(?=\D*$)", lambda digit: b"%d" % (int(digit[0]) % 9 + 1), state)


@pytest.fixture(scope="module")
def played(new_store):
    """Wounds, a snapshot of each kind, an undo, sessions, and a character that leaves, comes back and leaves."""
    with Server(store := new_store("sqlite"), backups="off") as server:
        gm = server.campaign("aventures")
        gm.play("session.start", {"title": "Un"})
        hero, extra = gm.create("aventures", "Alix"), gm.create("aventures", "Figurant")
        gm.play("extra.set", {"character": hero, "name": "Or", "value": 0})
        gm.play("undo", {"entry": gm.play("character.retire", {"character": extra})["seq"], "reason": "Revu"})
        for character in (extra, extra, *[hero] * 66):
            gm.play("character.edit", {"character": character, "patch": {"notes": f"Note {gm.get('me')['seq']}"}})
        gm.play("character.retire", {"character": extra})
        gm.play("session.end")
    return store, gm.campaign, (hero, extra)


def everything_read(store, campaign, characters):
    """As a server reads it: the campaign is opened first."""
    with open_database(store) as database:
        aggregates, _ = open_for_play(database, campaign)
        journal, head = Journal(database, campaign, in_memory=InMemory(aggregates)), aggregates.world.seq
        journal = journal.until(head)
        moments, keys = (4, 6, 8, 9, 10, head - 3, head), [Key.character(character) for character in characters]
        return (
            aggregates.world,
            [[journal.until(seq).part(Character, key).state for seq in moments] for key in keys],
            [[event.record for event in journal.stream(key) if event.previous] for key in keys],
            [journal.world(seq) for seq in moments],
            journal.marks_to_read(range(1, head + 1)),
            journal.session_entries(),
        )


@pytest.mark.parametrize("change", [last_digit_changed, None], ids=["changed", "lost"])
def test_whichever_derived_row_is_damaged_all_that_is_read_stays_the_same(played, tmp_path, change):
    store, campaign, characters = played
    right = everything_read(store, campaign, characters)
    with open_database(store) as database:
        rows = [
            (table, stream, version)
            for table in (EVENTS, SNAPSHOTS)
            for stream, version, topic, _ in database.query(f"SELECT * FROM {table} WHERE {DERIVED}")
            if topic != "CommandAccepted" and not 13_000 < version < 68_000  # Those are all alike.
        ]
    assert len(rows) > 25
    for number, (table, stream, version) in enumerate(rows):
        shutil.copy(store, copy := str(tmp_path / f"{number}.sqlite3"))
        spoil(copy, table, f"originator_id = '{stream}' AND originator_version = {version}", change)
        assert everything_read(copy, campaign, characters) == right, (table, version)


def test_a_row_that_is_moved_to_another_place_or_topic_fails_too(played, tmp_path):
    store, campaign, characters = played
    right = everything_read(store, campaign, characters)
    for table, change in (
        (SNAPSHOTS, "originator_version = originator_version + 2"),
        (EVENTS, "topic = 'CharacterRetired' WHERE topic = 'SheetEdited'"),
    ):
        shutil.copy(store, copy := str(tmp_path / table))
        with open_database(copy) as database:
            database.query(f"UPDATE {table} SET {change}", write=True)
        assert everything_read(copy, campaign, characters) == right


async def test_rows_are_never_rebuilt_on_the_event_loop(played, tmp_path):
    store, campaign, _ = played
    shutil.copy(store, copy := str(tmp_path / "copy"))
    spoil(copy, EVENTS, "topic = 'Marked'", last_digit_changed)
    with open_database(copy) as database:
        with pytest.raises(Overrun):
            await Allowance().attempt(Journal(database, campaign).marks_to_read, range(1, 10))
        assert not database.mending


def test_nothing_gives_way_while_other_readers_may_be_waiting_for_it(played, tmp_path):
    store, campaign, _ = played
    shutil.copy(store, copy := str(tmp_path / "copy"))
    spoil(copy, SNAPSHOTS, "topic = 'CharacterSnapshot'", last_digit_changed)
    with open_database(copy) as database:
        held, context = [], Context()
        context.run(PACE.set, lambda: held.extend(lock.locked() for lock in database.mending.values()))
        context.run(Journal(database, campaign).aggregates)
    assert set(held) == {False}


def test_a_server_rolls_on_the_right_sheet_and_its_journal_still_verifies(store):
    with Server(store, backups="off") as server:
        gm = server.campaign("aventures")
        hero = gm.create("aventures", "Alix")
        state, test = gm.state(), {"character": hero, "stat": "mental"}
        first = gm.play("aventures.test", test, id="once")
        server.stop()
        server.start()  # After its check, so that a reader is the first to meet it.
        spoil(store, EVENTS, "topic = 'CharacterCreated'", lambda row: re.sub(rb'"mental":\d+', b'"mental":99', row))
        with ThreadPoolExecutor(4) as threads:
            assert [shown["characters"] for shown in threads.map(lambda _: gm.state(), range(4))] == [
                state["characters"]
            ] * 4
        assert gm.play("aventures.test", test)["result"]["target"] == first["result"]["target"]
        spoil(store, EVENTS, entry(command_stream(gm.campaign, gm.id, "once").hex, 1), last_digit_changed)
        assert gm.play("aventures.test", test, id="once")["hash"] == first["hash"]
        assert "Rebuilding from the journal, with nothing lost" in server.output()
    assert (len(verified(store, gm.campaign)), check(store)[0]) == (4, 0)


@pytest.mark.parametrize("change", [last_digit_changed, None], ids=["changed", "lost"])
def test_a_server_mends_a_row_that_nobody_reads(store, change):
    stage(store)
    sound = all_rows(store)
    spoil(store, EVENTS, "topic = 'CommandAccepted'", change)
    with Server(store):
        eventually(lambda: all_rows(store) == sound)


@pytest.mark.parametrize(
    ("table", "condition", "change"),
    [
        (EVENTS, "topic = 'CharacterCreated'", renamed),
        (EVENTS, "topic = 'CharacterCreated'", None),
        (EVENTS, "topic = 'CommandAccepted'", lambda _: b"999"),
        (EVENTS, "topic = 'Marked'", None),
        (EVENTS, "topic = 'SessionChanged'", None),
        (SNAPSHOTS, "topic = 'CampaignSnapshot'", renamed),
    ],
)
def test_check_finds_a_wrong_derived_row_and_rebuild_writes_that_one_alone(new_store, table, condition, change):
    campaign = stage(store := new_store("sqlite"), 64).campaign
    sound = all_rows(store)
    spoil(store, table, condition, change)
    status, report = check(store)
    assert (status, f"run: greffier rebuild {campaign} --database {store}\n" in report) == (1, True)
    assert admin(store, "rebuild").endswith("Rows written again: 1.\n")
    assert (all_rows(store), check(store)[0]) == (sound, 0)


def test_commands_that_only_read_give_the_right_answer_and_leave_the_store_as_it_is(new_store, tmp_path):
    stage(store := new_store("sqlite"), 64)
    sound, listing = all_rows(store), admin(store, "campaigns")
    spoil(store, SNAPSHOTS, "topic = 'CampaignSnapshot'", renamed)
    damaged = Path(store).read_bytes()
    admin(store, "backup", tmp_path / "saved")
    assert (admin(store, "campaigns"), all_rows(tmp_path / "saved")) == (listing, sound)
    assert Path(store).read_bytes() == damaged
