"""Imports, erasures, deletions and scrubbing on SQLite: short transactions, and whole campaigns between any two."""

import asyncio
import gzip
import sqlite3
from contextlib import closing, contextmanager
from functools import cache
from itertools import count
from pathlib import Path
from threading import Event
from types import SimpleNamespace
from uuid import UUID

import pytest
from eventsourcing.persistence import IntegrityError, OperationalError, StoredEvent

from greffier_domain import limits
from greffier_domain.journal.entry import SentCommand
from greffier_server.application import access, scrubber
from greffier_server.application.campaigns import Campaigns
from greffier_server.bootstrap import open_database
from greffier_server.storage.campaign.journal import Journal
from greffier_server.storage.engine import sqlite_rewrites, sqlite_scrubbing
from greffier_server.storage.engine.database import ENTRY_TOPIC, EVENTS, READ_MODELS
from greffier_server.storage.engine.sqlite_file import transaction
from greffier_server.storage.maintenance.erasing import delete_campaign, scrub
from greffier_server.storage.maintenance.soundness import check_journals
from greffier_server.storage.queries.projecting import catch_up
from tests.server.test_models_behind import OLD_FORUM, erase
from tests.stores import audit, held_by, store_table
from tests.tabletop import Tabletop

ROWS, INCREMENTAL = 20, 2
WORDS = ["Anatolienne", "xylophone"]


class Crash(BaseException):
    pass


@cache
def played():
    table = Tabletop("ardri", seed=1)
    table.play("member.join", {"name": "Anatolienne", "seat": "player"}, by="ana")
    for _ in range(70):
        table.play("roll", {"notation": "d6", "label": "xylophone"}, by="ana")
    return table


@pytest.fixture
def location(new_store, monkeypatch):
    """A store in which another table plays, and for which a short campaign is a long one."""
    for module in (sqlite_rewrites, sqlite_scrubbing):
        monkeypatch.setattr(module, "SLICE_ROWS", ROWS)
        monkeypatch.setattr(module, "rest_after", lambda _: None)
    monkeypatch.setattr(sqlite_scrubbing, "SLICE_CELLS", ROWS)
    monkeypatch.setattr(sqlite_scrubbing, "VACUUMED_WHOLE_BYTES", 0)
    monkeypatch.setattr(sqlite_rewrites, "ABANDONED_SECONDS", 0)
    with open_database(store := new_store("sqlite")) as database:
        store_table(database, Tabletop("aube", seed=2))
    return store


@pytest.fixture
def database(location):
    with open_database(location) as opened:
        yield opened


@pytest.fixture
def rival(location):
    with open_database(location) as opened:
        yield opened


@contextmanager
def between_slices(monkeypatch, look):
    """`look` is given the number of rows that the last transaction changed."""

    @contextmanager
    def watched(connection):
        before = connection.total_changes
        with transaction(connection):
            yield
        look(connection.total_changes - before)

    with monkeypatch.context() as patching:
        for module in (sqlite_rewrites, sqlite_scrubbing):
            patching.setattr(module, "transaction", watched)
        yield


def importing(database):
    return lambda: store_table(database, played())


def erasing(database):
    catch_up(journal := store_table(database, played()))
    return lambda: (erase(journal, "ana"), scrub(database))


def deleting(database):
    catch_up(store_table(database, played()))
    return lambda: (delete_campaign(database, played().id), scrub(database))


def seen(database):
    """What readers and backups find of the campaign: its entries, how many name her, and the other rows."""
    rows = [row for _, row in database.dump() if row.topic != "Played"]
    lines = list(Journal(database, played().id).lines(1, 999))
    named = (sum(b"Anatolienne" in state for state in some) for some in (lines, [row.state for row in rows]))
    return len(lines), Journal(database, played().id).head(), *named, len(rows), len(database.search_campaigns())


@pytest.mark.parametrize("prepare", [importing, erasing, deleting])
def test_another_table_plays_between_short_transactions_and_sees_all_or_nothing(
    prepare, location, database, rival, monkeypatch
):
    work, stream, sizes, states = prepare(database), UUID(int=2**128 - 1), [], [seen(rival)]

    def look(changes):
        sizes.append(changes)
        rival.append([StoredEvent(stream, len(sizes), "Played", b"{}")])
        states.extend({seen(rival)} - {states[-1]})

    with between_slices(monkeypatch, look):
        work()
    assert (len(states), len(sizes) > 5, max(sizes) <= 2 * ROWS + 1) == (2, True, True)
    assert [row.originator_version for row in rival.select_streams([stream])] == list(range(1, len(sizes) + 1))
    assert database.structural_damage() is None
    assert held_by(location, *WORDS) == (WORDS if prepare is importing else [])


@pytest.mark.parametrize("prepare", [importing, erasing, deleting])
def test_a_crash_after_any_transaction_leaves_it_done_or_not_done(prepare, location, monkeypatch, tmp_path):
    outcomes = []
    for last in count(0, 3):
        (copy := tmp_path / f"{last}.sqlite3").write_bytes(Path(location).read_bytes())
        with open_database(str(copy)) as database:
            work, turns, before = prepare(database), count(), seen(database)

            def look(_, turns=turns, last=last):
                if next(turns) == last:
                    raise Crash

            try:
                with between_slices(monkeypatch, look):
                    work()
                break
            except Crash:
                outcomes.append(at_the_crash := seen(database))
            scrub(database)
            assert seen(database)[:4] == at_the_crash[:4]
            assert database.query(f"SELECT count(*) FROM main.{EVENTS}") == database.query(
                f"SELECT count(*) FROM {EVENTS}"
            )
            assert check_journals(database).lasting_damage == []
            assert held_by(copy, *WORDS) == (WORDS if at_the_crash[2] else []) or prepare is importing
    assert (outcomes[0], len({outcome[:4] for outcome in outcomes})) == (before, 2)


def test_an_import_that_a_crash_cut_short_can_be_run_again(database, rival, monkeypatch):
    def crash(_):
        raise Crash

    with between_slices(monkeypatch, crash), pytest.raises(Crash):
        store_table(database, played())
    store_table(rival, played())
    assert len(audit(rival, played().id)) > played().world.seq


def test_one_that_was_taken_for_abandoned_starts_again(database, rival, monkeypatch):
    turns = count()
    with between_slices(monkeypatch, lambda _: next(turns) == 2 and rival.scrub()):
        store_table(database, played())
    assert len(audit(rival, played().id)) > played().world.seq


def test_no_entry_follows_a_deleted_one_that_has_yet_to_go(database, rival):
    head = store_table(database, played()).seq
    delete_campaign(database, played().id)
    end = database.query(f"SELECT max(originator_version) FROM main.{EVENTS} WHERE originator_id = ?", (played().id,))
    assert end[0][0] >= head
    with pytest.raises(IntegrityError, match="the journal is gone"):
        rival.append([StoredEvent(UUID(played().id), end[0][0] + 1, ENTRY_TOPIC, b"{}")])


def test_old_copies_in_free_pages_and_unused_space_go_too(database, location):
    """As an earlier release leaves them, where SQLite does not zero what it frees."""
    journal = store_table(database, played())
    with closing(sqlite3.connect(location, isolation_level=None)) as earlier:
        earlier.executescript("PRAGMA auto_vacuum = NONE; VACUUM; PRAGMA secure_delete = OFF")
        earlier.executemany(
            f"INSERT INTO {READ_MODELS} VALUES (1, 1, ?, x'')", [(f"{n} xylophone" * 9,) for n in range(3000)]
        )
        earlier.execute(
            f"INSERT INTO {EVENTS} SELECT 'copy', rowid, topic, state FROM {EVENTS} WHERE topic = '{ENTRY_TOPIC}'"
        )
        earlier.execute(f"DELETE FROM {READ_MODELS}")
        earlier.execute(f"DELETE FROM {EVENTS} WHERE originator_id = 'copy'")
    erase(journal, "ana")
    scrub(database)
    assert held_by(location, *WORDS) == []


def test_rows_that_change_while_their_table_is_copied_keep_their_changes(database, rival, monkeypatch):
    streams, turns = [UUID(int=n << 120) for n in range(256)], count()
    rival.append([StoredEvent(stream, 1, "Played", b"0") for stream in streams])
    expected = dict.fromkeys(streams, b"0")

    def look(_):
        turn = next(turns)
        for stream in streams[turn % 16 :: 16]:
            expected[stream] = b"%d" % turn
            rival.query(
                f"UPDATE {EVENTS} SET state = ? WHERE originator_id = ?", (expected[stream], stream.hex), write=True
            )
        gone = streams.pop(turn * 37 % len(streams))
        rival.query(f"DELETE FROM {EVENTS} WHERE originator_id = ?", (gone.hex,), write=True)
        del expected[gone]

    work = deleting(database)
    with between_slices(monkeypatch, look):
        work()
    assert {row.originator_id: row.state for _, row in rival.dump() if row.topic == "Played"} == expected


def test_the_file_shrinks_and_its_campaigns_are_still_listed_from_an_index(database, location):
    work = deleting(database)
    database.query("PRAGMA wal_checkpoint(TRUNCATE)", write=True)
    before = Path(location).stat().st_size
    work()
    plan = database.query(f"EXPLAIN QUERY PLAN SELECT * FROM {EVENTS} WHERE topic = 'Secret'")
    assert (Path(location).stat().st_size < before / 2, "greffier_campaigns" in str(plan)) == (True, True)


def test_a_store_of_an_earlier_release_gives_room_back_once_it_is_upgraded(tmp_path):
    (path := tmp_path / "forum.sqlite3").write_bytes(gzip.decompress(OLD_FORUM.read_bytes()))
    with open_database(str(path)) as database:
        assert database.query("SELECT * FROM pragma_auto_vacuum, pragma_freelist_count") == [(INCREMENTAL, 0)]


async def test_an_erasure_is_answered_and_its_table_plays_on_while_the_files_are_scrubbed(database, monkeypatch):
    go_on, done = Event(), Event()
    monkeypatch.setattr(limits, "SCRUB_WAIT_SECONDS", 0)
    monkeypatch.setattr(scrubber, "scrub", lambda database: (go_on.wait(20), scrub(database), done.set()))
    async with Campaigns.open(database) as campaigns:
        campaign, gm = await access.found_campaign(campaigns, {"name": "Test", "systems": ["ardri"], "gm_name": "MJ"})
        caller, seqs = await campaign.authenticate(gm.token), []
        for kind, args in (
            ("note", {"text": "Zut"}),
            ("erase", {"entry": 2, "reason": "Non"}),
            ("roll", {"notation": "d6"}),
        ):
            seqs.append((await campaign.submit(caller, SentCommand(id=kind, type=kind, args=args))).seq)
        assert (seqs, done.is_set()) == ([2, 3, 4], False)
        go_on.set()
        assert await asyncio.to_thread(done.wait, 20)


def test_a_deleted_campaign_gives_its_room_back_even_if_the_file_cannot_be_rewritten(database, monkeypatch):
    work = deleting(database)
    monkeypatch.setattr("shutil.disk_usage", lambda _: SimpleNamespace(free=0))
    with pytest.raises(OperationalError, match="MB free"):
        work()
    assert database.query("SELECT * FROM pragma_freelist_count") == [(0,)]


def test_no_copy_is_begun_that_would_fill_the_disk(database, location, monkeypatch):
    work = erasing(database)
    with monkeypatch.context() as patching:
        patching.setattr("shutil.disk_usage", lambda _: SimpleNamespace(free=2**20))
        with pytest.raises(OperationalError, match=r"needs \d+ MB free"):
            work()
    scrub(database)
    assert held_by(location, *WORDS) == []
