"""What every store promises."""

from contextlib import closing
from uuid import UUID

import pytest
from eventsourcing.persistence import IntegrityError, StoredEvent

from greffier_server.application.writer import Writer
from greffier_server.bootstrap import open_database
from greffier_server.storage.campaign.aggregates import Rows
from greffier_server.storage.campaign.keyring import Keyring
from greffier_server.storage.engine.database import (
    APPENDED,
    ENTRY_TOPIC,
    EVENTS,
    EXPECTED,
    META,
    SNAPSHOTS,
    STORE_VERSION,
    UnusableStore,
)
from greffier_server.storage.engine.hints import Hints

A, B, C = (UUID(int=n) for n in (1, 2, 3))


def row(stream, version, state=b"{}"):
    return StoredEvent(stream, version, "Topic", state)


@pytest.fixture
def database(store):
    with open_database(store) as opened:
        yield opened


@pytest.fixture
def rival(store, database):
    """The same store, as another process opens it."""
    with open_database(store) as opened:
        yield opened


def test_rows_come_back_byte_for_byte_through_another_connection(database, rival):
    events, snapshot = [row(A, 1, bytes(range(256))), row(A, 2**40, "é".encode() * 100_000)], row(A, 1, b"taken")
    database.append(events, [snapshot])
    assert (rival.events.select_events(A), rival.snapshots.select_events(A)) == (events, [snapshot])


@pytest.mark.parametrize(
    ("bounds", "versions"),
    [({"gt": 1, "lte": 3}, [2, 3]), ({"desc": True, "limit": 2}, [4, 3]), ({"lte": 0}, [0]), ({"gt": 4}, [])],
)
def test_a_stream_is_read_in_order_between_bounds(database, bounds, versions):
    database.append([row(B, 2), *(row(A, version) for version in (3, 0, 4, 1, 2))])
    assert database.events.select_events(A, **bounds) == [row(A, version) for version in versions]


@pytest.mark.parametrize(("size", "snapshots"), [(1, []), (1, [row(B, 1)]), (1_000, [])])
def test_a_taken_position_refuses_the_whole_append(database, rival, size, snapshots):
    rival.append([row(A, 1, b"first")])
    with pytest.raises(IntegrityError):
        database.append([*(row(B, version) for version in range(size)), row(A, 1, b"second")], snapshots)
    database.append([row(C, 1)])
    assert set(rival.dump()) == {(EVENTS, row(A, 1, b"first")), (EVENTS, row(C, 1))}


async def test_a_conflict_in_a_group_commit_spares_its_neighbours(database):
    database.append([row(B, 1, b"first")])
    writer = Writer(database, Hints())
    outcomes = await writer.commit([(stream.hex, Rows([row(stream, 1)])) for stream in (A, B, C)])
    await writer.close()
    assert [isinstance(outcome, IntegrityError) for outcome in outcomes] == [False, True, False]
    assert database.select_streams([A, B, C]) == [row(A, 1), row(B, 1, b"first"), row(C, 1)]


def test_moved_names_the_streams_that_went_past_a_version_or_are_gone(database):
    database.append([row(A, 1), row(A, 2), row(B, 1)])
    assert database.moved({A: 1, B: 1, C: 0}) == [A]
    assert database.moved({A: 2, C: 1}) == [C]


def test_an_entry_cannot_follow_one_that_is_not_stored(database):
    first, second, third = (StoredEvent(A, seq, ENTRY_TOPIC, b"{}") for seq in (1, 2, 3))
    with pytest.raises(IntegrityError):
        database.append([second, row(B, 1)])
    database.append([first, second])
    database.append([third])
    assert database.select_streams([A, B]) == [first, second, third]


def test_a_deletion_takes_streams_with_their_snapshots_or_nothing(database):
    def refused():
        yield [A, B]
        raise IntegrityError

    database.append([row(A, 1), row(A, 2), row(B, 1), row(C, 1)], [row(B, 1), row(C, 1)])
    before = set(database.dump())
    with pytest.raises(IntegrityError):
        database.delete(A, refused().__next__)
    assert set(database.dump()) == before
    database.delete(A, iter([[A], [A, B]]).__next__)
    assert set(database.dump()) == {(EVENTS, row(C, 1)), (SNAPSHOTS, row(C, 1))}


@pytest.mark.parametrize("guard", [(EXPECTED, row(B, 1, b"other")), (EXPECTED, row(C, 1)), (APPENDED, row(B, 1))])
def test_a_replacing_load_stores_nothing_if_the_store_is_not_as_it_expects(database, guard):
    database.append([row(A, 1, b"old"), row(B, 1)])
    with pytest.raises(IntegrityError):
        database.load([(EVENTS, row(A, 1, b"new")), guard], replace=A.hex)
    assert database.select_streams([A, B, C]) == [row(A, 1, b"old"), row(B, 1)]


def test_a_load_that_is_cut_short_stores_nothing(database):
    def rows():
        yield EVENTS, row(A, 1)
        raise EOFError

    with pytest.raises(EOFError):
        database.load(rows())
    assert list(database.dump()) == []


def test_a_load_that_meets_a_taken_position_stores_nothing(database):
    database.append([], [row(A, 1)])
    with pytest.raises(IntegrityError):
        database.load([(EVENTS, row(B, 1)), (SNAPSHOTS, row(A, 1))])
    assert list(database.dump()) == [(SNAPSHOTS, row(A, 1))]


def test_others_write_while_a_load_is_produced(database, rival):
    def rows():
        yield EVENTS, row(A, 1)
        rival.append([row(B, 1)])
        yield EVENTS, row(A, 2)

    database.load(rows())
    assert rival.select_streams([B, A]) == [row(A, 1), row(A, 2), row(B, 1)]


def test_a_replacing_load_overwrites_its_rows_and_drops_only_their_snapshots(database):
    database.append([row(A, 1, b"old"), row(A, 2), row(B, 1)], [row(A, 2), row(B, 1)])
    database.load([(EVENTS, row(A, 1, b"new"))], replace=A.hex)
    kept = {(EVENTS, row(A, 2)), (EVENTS, row(B, 1)), (SNAPSHOTS, row(B, 1))}
    assert set(database.dump()) == {(EVENTS, row(A, 1, b"new")), *kept}


def test_a_dump_is_of_one_moment_and_holds_up_nobody(database, rival):
    database.append([row(A, 1), row(A, 2)], [row(A, 2)])
    with closing(database.dump()) as dump:
        first = next(dump)
        rival.append([row(A, 3)], [row(A, 3)])
        assert {first, *dump} == {(EVENTS, row(A, 1)), (EVENTS, row(A, 2)), (SNAPSHOTS, row(A, 2))}


def test_campaigns_are_listed_by_their_keyrings(database):
    database.append([Keyring.new(B.hex).secret_row(), Keyring.new(A.hex).secret_row(), row(C, 1)])
    assert database.campaigns() == [A.hex, B.hex]


def test_the_first_process_to_ask_decides_a_setting(database, rival):
    key = database.admin_key()
    assert (rival.admin_key(), rival.settings()) == (key, {"admin_key": key, "store_version": str(STORE_VERSION)})


def test_a_newer_store_is_refused(store, database):
    database.query(f"UPDATE {META} SET value = ? WHERE name = 'store_version'", (f"{STORE_VERSION + 1}",), write=True)
    with pytest.raises(UnusableStore, match=f"version {STORE_VERSION + 1}, which is newer .* upgrade Greffier"):
        open_database(store)
