"""The stored read models: their law on generated histories, and what may happen while they catch up."""

import os
import zlib
from contextlib import contextmanager
from functools import cache
from itertools import count

import pytest

from greffier_domain.journal.entry import Entry
from greffier_domain.refusals import Refused
from greffier_projections.read_models import duels, postings
from greffier_projections.views.filters import Filters
from greffier_projections.views.sheet_history import Field
from greffier_projections.visibility import GM, STRANGER
from greffier_server.bootstrap import open_database
from greffier_server.storage.campaign.journal import Journal
from greffier_server.storage.engine.database import READ_MODELS, TRACKING
from greffier_server.storage.maintenance.erasing import delete_campaign
from greffier_server.storage.queries import builds, projecting
from greffier_server.storage.queries.finding import Finder
from greffier_server.storage.queries.projecting import catch_up, positions
from greffier_server.storage.queries.reading import Reader
from tests.installed import GAMES
from tests.server.scanning import disagreements, generated
from tests.serving import Server, eventually
from tests.stored.test_stored import FOLDERS, unpacked
from tests.stores import held_by, store_table
from tests.tabletop import Tabletop

SEED = int(os.environ.get("READ_MODELS_SEED", 0))


@cache
def history(game):
    return generated(game, SEED, 130)


@pytest.fixture
def small_parts(monkeypatch):
    """So that a short history has several of each."""
    monkeypatch.setattr(postings, "BLOCK_ENTRIES", 32)
    monkeypatch.setattr(duels, "BLOCK_ENTRIES", 32)
    monkeypatch.setattr(projecting, "BATCH_ENTRIES", 13)
    monkeypatch.setattr(projecting, "BATCHES_PER_WRITE", 2)
    monkeypatch.setattr(builds, "CELLS_PER_TRANSACTION", 400)


@pytest.fixture
def database(store):
    with open_database(store) as opened:
        yield opened


def cells(journal):
    statement = (
        f"SELECT model, part, name, value FROM {TRACKING} t JOIN {READ_MODELS} m ON m.build = t.build "
        "WHERE campaign = ?"
    )
    return {(*cell, zlib.decompress(value)) for *cell, value in journal.database.query(statement, (journal.campaign,))}


def rebuild(journal):
    journal.database.drop_read_models(journal.campaign)


def found(journal, viewer=GM, **filters):
    return [view["seq"] for view in Reader(journal, viewer, "en").views(filters=Filters(**filters))]


@pytest.mark.parametrize("game", GAMES.systems)
def test_what_they_answer_equals_a_fold_of_the_journal(game, new_store, small_parts):
    with open_database(new_store("postgres" if game == "aube" else "sqlite")) as database:
        journal = store_table(database, history(game))
        assert list(disagreements(journal, SEED)) == []
        built = cells(journal)
        rebuild(journal)
        assert cells(journal) == set()
        for seq in range(1, journal.seq + 1, 17):
            catch_up(journal.until(seq))
        catch_up(journal)
        assert cells(journal) == built


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_a_store_of_any_format_gets_them_on_first_use(folder, tmp_path):
    with open_database(str(unpacked(folder, tmp_path))) as database:
        journal = Journal(database, *database.campaigns()).with_missing_diffs()
        assert list(disagreements(journal.until(journal.head()))) == []


def test_a_search_by_type_goes_by_the_event_that_its_reader_is_shown(new_store):
    table = Tabletop("aube")
    villain = table.pregens()[0]
    table.play("character.update", {"character": villain, "hidden": True})
    new, known = (table.play("extra.set", {"character": villain, "name": "Rage", "value": n})["seq"] for n in (1, 2))
    with open_database(new_store("sqlite")) as database:
        journal = store_table(database, table)
        assert [found(journal, STRANGER, type=kind) for kind in ("ExtraAdded", "ExtraSet")] == [[], [new, known]]
        assert [found(journal, type=kind) for kind in ("ExtraAdded", "ExtraSet")] == [[new], [known]]


def test_a_duel_whose_fighters_are_corrected_goes_to_the_new_ones_records(new_store):
    table = Tabletop("aube")
    stays, leaves, comes = table.pregens()[:3]
    started = table.play("aube.start_duel", {"characters": [stays, leaves]})
    table.amend("correct", started["seq"], args={"characters": [stays, comes]})
    with open_database(new_store("sqlite")) as database:
        duel_queries = Finder(store_table(database, table)).duel_queries(table.world, GM)
        records = [
            duel_queries.duels(("open", "ended"), character=fighter, duel=None, before=None, limit=5)["duels"]
            for fighter in (stays, leaves, comes)
        ]
    duel = started["result"]["duel"]
    assert [[each["id"] for each in record] for record in records] == [[duel], [], [duel]]


def test_the_law_fails_for_an_index_that_forgets_what_later_entries_change(new_store, monkeypatch):
    monkeypatch.setattr("greffier_projections.read_models.words.changed_by", lambda *_: [])
    with open_database(new_store("sqlite")) as database:
        journal = store_table(database, history("aventures"))
        assert next(disagreements(journal), None)


def test_the_law_fails_for_standings_that_keep_an_undone_result(new_store, monkeypatch):
    table = Tabletop("aube")
    pair = table.pregens()[:2]
    duel = table.play("aube.start_duel", {"characters": pair})["result"]["duel"]
    table.amend("undo", table.play("aube.forfeit", {"duel": duel, "character": pair[0]})["seq"])
    monkeypatch.setattr(duels, "count", lambda scores, row, times, count=duels.count: count(scores, row, max(times, 0)))
    with open_database(new_store("sqlite")) as database:
        assert {question for _, question, *_ in disagreements(store_table(database, table))} == {"standings"}


class Crash(BaseException):
    pass


def test_a_crash_in_mid_catch_up_loses_nothing_and_counts_nothing_twice(database, small_parts, monkeypatch):
    journal, transaction, turns = store_table(database, history("aube")), database.projecting, count()
    catch_up(journal)
    built, crashes = cells(journal), 0
    rebuild(journal)

    @contextmanager
    def crashing(campaign):
        turn = next(turns) % 5
        with transaction(campaign) as execute:
            yield execute
            if turn == 2:
                raise Crash
        if turn == 4:
            raise Crash

    monkeypatch.setattr(database, "projecting", crashing)
    while positions(database, [journal.campaign])[journal.campaign] < journal.seq:
        try:
            catch_up(journal)
        except Crash:
            crashes += 1
    assert (cells(journal), crashes > 5) == (built, True)


@contextmanager
def once_a_batch_is_read(database, monkeypatch, interruption):
    """The first transaction begins the build, and the second stores its first batch."""
    transaction, turns = database.projecting, count()

    def interrupted(campaign):
        if next(turns) == 1:
            interruption()
        return transaction(campaign)

    with monkeypatch.context() as patching:
        patching.setattr(database, "projecting", interrupted)
        yield
    assert next(turns) > 1


def test_two_processes_that_catch_up_at_once_count_each_die_once(database, monkeypatch):
    table = Tabletop("ardri")
    table.play("roll", {"notation": "3d6"})
    journal = store_table(database, table)
    with once_a_batch_is_read(database, monkeypatch, lambda: catch_up(journal)):
        assert [throws.faces.total() for throws in Finder(journal).throws(GM)] == [3]


def test_a_batch_read_before_an_erasure_does_not_bring_its_words_back(server, monkeypatch):
    gm = server.campaign("ardri")
    seq = gm.play("note", {"text": "zorglub"})["seq"]
    with open_database(server.database) as database:
        with once_a_batch_is_read(database, monkeypatch, lambda: gm.play("erase", {"entry": seq, "reason": "Non"})):
            assert found(Journal(database, gm.campaign, seq), text="zorglub") == []
        assert {name for _, _, name, _ in cells(Journal(database, gm.campaign))} & {" zorglub ", " mj "} == {" mj "}


def test_an_erasure_takes_the_words_out_of_the_read_models(server):
    gm = server.campaign("ardri")
    ana = gm.invite("Anatolienne")
    ana.play("roll", {"notation": "d6", "label": "xylophone"})
    assert len(gm.get("entries", text="xylophone")["entries"]) == len(gm.get("statistics")["members"]) == 1
    gm.play("member.erase", {"member": ana.id})
    assert gm.get("entries", text="xylophone")["entries"] == []
    assert gm.get("statistics")["members"][0]["name"] != "Anatolienne"
    assert held_by(server.database, "xylophone", "anatolienne", "Anatolienne") == []


def test_a_campaign_deleted_meanwhile_leaves_no_cell(database, monkeypatch):
    journal = store_table(database, Tabletop("ardri"))
    deleting = once_a_batch_is_read(database, monkeypatch, lambda: delete_campaign(database, journal.campaign))
    with deleting, pytest.raises(Refused, match="no such campaign"):
        found(journal, text="Test")
    assert [database.query(f"SELECT * FROM {table}") for table in (TRACKING, READ_MODELS)] == [[], []]


@pytest.mark.parametrize(
    "spoiled",
    [
        f"{READ_MODELS} SET value = substr(value, 3)",
        f"{TRACKING} SET recipe = 'old'",
        f"{TRACKING} SET position = position + 1",
    ],
)
def test_what_is_damaged_or_was_built_by_other_code_is_built_again(database, spoiled):
    table = Tabletop("ardri")
    rolls = [table.play("roll", {"notation": "d6"})["seq"] for _ in range(2)]
    journal, builds = store_table(database, table), f"SELECT DISTINCT build FROM {READ_MODELS}"
    for seq in rolls:
        found(journal.until(rolls[0]), type="roll")
        before = database.query(builds)
        database.query(f"UPDATE {spoiled}", write=True)
        assert found(journal.until(seq), type="roll") == list(range(rolls[0], seq + 1))
        assert len({*before, *database.query(builds)}) == 2 * len(database.query(builds)) == 2


def test_a_question_reads_no_entry_that_cannot_answer_it(new_store, monkeypatch):
    table = Tabletop("ardri")
    hero = table.pregens()[0]
    edit = table.play("character.edit", {"character": hero, "patch": {"notes": "Une aiguille"}, "reason": "Perdue"})
    session = table.play("session.start", {"title": "Veillée"})["result"]["session"]
    for _ in range(100):
        table.play("ardri.act", {"character": hero, "domain": "corps"})
    with open_database(new_store("sqlite")) as database:
        catch_up(journal := store_table(database, table))
        read, load, reader = [], Entry.from_line, Reader(journal, GM, "en")
        monkeypatch.setattr(Entry, "from_line", lambda *args: read.append(entry := load(*args)) or entry)
        notes = Field.of("notes", reader.character(hero), GM)
        assert [item["seq"] for item in reader.sheet_history(hero, notes)][:1] == [edit["seq"]]
        assert found(journal, text="aiguil") == found(journal, type="character.edit") == [edit["seq"]]
        [throws] = Finder(journal).throws(GM, Finder(journal).session(session))
        assert throws.faces.total() >= 100
        types = {entry.command.type for entry in read}
        assert ("character.edit" in types, "ardri.act" in types) == (True, False)


@pytest.mark.parametrize("text", ["%", "_", "\\", "a\0b", "→", "é" * 120])
def test_any_text_is_looked_for_as_it_is(database, text):
    table = Tabletop("ardri")
    note = table.play("note", {"text": f"x{text.replace(chr(0), '')}x"})["seq"]
    journal = store_table(database, table)
    assert (found(journal, text=text), found(journal, type=text)) == ([] if "\0" in text else [note], [])


def test_only_open_campaigns_are_caught_up_unasked(new_store):
    with Server(new_store("sqlite")) as server, open_database(server.database) as database:
        unopened = store_table(database, history("aube")).campaign
        gm = server.campaign("ardri")
        head = [gm.play("roll", {"notation": "d6"}) for _ in range(200)][-1]["seq"]
        eventually(lambda: positions(database, [gm.campaign])[gm.campaign] >= head - 1)
        assert positions(database, [unopened]) == {unopened: 0}
