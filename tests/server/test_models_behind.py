"""Read models that are missing, behind, outdated or owed an erasure: answers stay right, and nobody rebuilds them."""

import gzip
from contextlib import contextmanager
from pathlib import Path

import pytest
from eventsourcing.persistence import OperationalError

from greffier_domain import limits
from greffier_domain.commands.privacy import EraseMember
from greffier_domain.journal.entry import Entry
from greffier_projections.read_models import duels, postings
from greffier_projections.read_models.duel_queries import LIVE
from greffier_projections.visibility import GM, Viewer
from greffier_server.bootstrap import open_database
from greffier_server.storage.campaign import lines
from greffier_server.storage.campaign.draft import Draft, by_server
from greffier_server.storage.campaign.journal import Journal
from greffier_server.storage.campaign.keyring import Keyring
from greffier_server.storage.engine.database import READ_MODELS, TRACKING
from greffier_server.storage.maintenance.erasing import scrub, store_erasure
from greffier_server.storage.queries.digest import Digest
from greffier_server.storage.queries.finding import Finder
from greffier_server.storage.queries.projecting import catch_up, far_behind, positions
from greffier_server.storage.queries.reading import Reader
from tests import tabletop
from tests.installed import GAMES
from tests.server.scanning import disagreements
from tests.server.test_read_models import cells, found, history, small_parts  # noqa: F401
from tests.serving import Server, eventually
from tests.stores import held_by, store_table
from tests.tabletop import Tabletop

pytestmark = pytest.mark.usefixtures("small_parts")

OLD_FORUM = Path(__file__).parent.parent / "stored" / "v2-read-models.sqlite3.gz"
"""Played and projected by the last release of format 2: a forfeit, an open contest, an upheld one, corrected fighters
and a submitted edit."""


@pytest.fixture(autouse=True)
def every_campaign_is_long(monkeypatch):
    monkeypatch.setattr(limits, "ENTRIES_INDEXED_ON_READING", 0)


@pytest.fixture
def database(store):
    with open_database(store) as opened:
        yield opened


@pytest.fixture
def sqlite(new_store):
    with open_database(new_store("sqlite")) as opened:
        yield opened


@pytest.fixture
def parsed(monkeypatch):
    """The entries that have been loaded from their lines."""
    read, load = [], Entry.from_line
    monkeypatch.setattr(Entry, "from_line", lambda *args: read.append(entry := load(*args)) or entry)
    return read


def upgraded(database):
    """As if other code had made them, which told every entry in other words and named types and values otherwise."""
    database.query(f"UPDATE {TRACKING} SET recipe = substr(recipe, 1, 2) || 'another'", write=True)
    of_words = f"build IN (SELECT build FROM {TRACKING} WHERE model = 'words')"
    database.query(
        f"DELETE FROM {READ_MODELS} WHERE {of_words} OR substr(name, 1, 5) IN ('type:', 'value')", write=True
    )


def unwritable(database, monkeypatch):
    @contextmanager
    def full(_):
        raise OperationalError("database or disk is full")
        yield

    monkeypatch.setattr(database, "projecting", full)


def erase(journal, member):
    """Gives the journal as it is just after the erasure's transaction."""
    database, campaign = journal.database, journal.campaign
    draft = Draft(database, Journal(database, campaign).aggregates(), Keyring.load(database, campaign))
    store_erasure(draft, tabletop.GM, by_server(EraseMember.type, {"member": member}), EraseMember)
    return Journal(database, campaign, draft.aggregates.world.seq)


def evening():
    """Anatolienne leaves her words in each model, and many rolls by others follow."""
    table = Tabletop("aube")
    table.play("member.join", {"name": "Anatolienne", "seat": "player"}, by=(ana := "ana"))
    sheet = GAMES.system("aube").pregens[0].sheet
    made = {"system": "aube", "sheet": sheet}
    kept, gone = (
        table.play("character.create", {**made, "name": name}, by=ana)["result"]["character"]
        for name in ("Mordicus", "Zorglub")
    )
    table.play("roll", {"notation": "d6", "label": "xylophone"}, by=ana)
    for notation in ("d8", "d10"):
        table.play("roll.save", {"character": kept, "name": "Ritournelle", "notation": notation}, by=ana)
    table.play("character.retire", {"character": gone})
    table.play("note", {"text": "Une bobinette"})
    for _ in range(60):
        table.play("roll", {"notation": "d20"})
    return table, ana, kept


@pytest.mark.parametrize("game", GAMES.systems)
def test_with_no_index_and_a_full_disk_every_answer_is_the_journals(game, sqlite, monkeypatch):
    journal = store_table(sqlite, history(game))
    unwritable(sqlite, monkeypatch)
    assert list(disagreements(journal)) == []


@pytest.mark.parametrize("game", ["aube", "arthurian"])
def test_models_that_are_behind_or_outdated_answer_as_the_journal_does(game, sqlite, monkeypatch):
    journal = store_table(sqlite, history(game))
    catch_up(journal.until(journal.seq // 2))
    with monkeypatch.context() as full:
        unwritable(sqlite, full)
        assert list(disagreements(journal, 1)) == []
    upgraded(sqlite)
    assert list(disagreements(journal, 2)) == []
    assert positions(sqlite, [journal.campaign]) == {journal.campaign: 0}


def test_a_digest_is_the_same_whatever_its_index_lacks(sqlite):
    journal = store_table(sqlite, history("aube"))
    register = journal.world(journal.seq).register

    def digests():
        readers = (Reader(journal, Viewer.of(register, member), "en") for member in sorted(register.members))
        return [Digest(reader, register, after).read() for reader in readers for after in (0, journal.seq // 3)]

    with_none = digests()
    catch_up(journal.until(journal.seq // 2))
    behind = digests()
    upgraded(sqlite)
    outdated = digests()
    catch_up(journal)
    assert [with_none, behind, outdated] == [digests()] * 3
    assert all(any(digest[news] for digest in with_none) for news in ("sheets", "amendments"))


def test_an_edit_that_awaits_approval_forgets_the_words_that_it_replaced(sqlite):
    table = Tabletop("aube", options={"approved_sheets": True})
    sheet = {**GAMES.system("aube").pregens[0].sheet, "notes": "Zorglub"}
    hero = table.create("Ysane", sheet, by=table.join("ana"))
    submission = table.state()["characters"][hero]["review"]["submission"]
    table.play("character.approve", {"character": hero, "submission": submission})
    table.play("character.edit", {"character": hero, "patch": {"habilete": 99}}, by="ana")
    catch_up(journal := store_table(sqlite, table))
    assert Finder(journal).duel_queries(table.world, GM).unedited(hero)["notes"] == "Zorglub"
    journal = erase(journal, "ana")
    scrub(sqlite)
    unedited = Finder(journal).duel_queries(journal.world(journal.seq), GM).unedited(hero)
    assert (unedited["notes"][:2], unedited["habilete"], "Zorglub" in repr(cells(journal))) == ("[…", 65, False)


def test_a_model_that_fails_to_forget_is_dropped(sqlite, monkeypatch):
    table, ana, _ = evening()
    catch_up(journal := store_table(sqlite, table))
    journal = erase(journal, ana)
    monkeypatch.setattr("greffier_projections.read_models.words.entry_text", None)
    scrub(sqlite)
    assert {model for model, *_ in cells(journal)} == {"dice", "duels", "subjects"}


def test_the_law_fails_if_the_words_of_the_rules_are_looked_for_in_the_lines(sqlite, monkeypatch):
    monkeypatch.setattr("greffier_server.storage.queries.finding.wording_of", lambda _: "")
    assert next(disagreements(store_table(sqlite, history("aube"))), None)


@pytest.mark.parametrize("game", ["aube", "ardri", "custom"])
def test_an_erasure_leaves_right_answers_and_then_the_cells_of_a_rebuild(game, new_store, monkeypatch):
    with open_database(new_store("postgres" if game == "ardri" else "sqlite")) as database:
        catch_up(journal := store_table(database, history(game)))
        journal = erase(journal, "ana")
        with monkeypatch.context() as full:
            unwritable(database, full)
            assert list(disagreements(journal, 3)) == []
        scrub(database)
        assert list(disagreements(journal, 4)) == []
        catch_up(journal)
        mended = cells(journal)
        database.drop_read_models(journal.campaign)
        catch_up(journal)
        assert mended == cells(journal)


def test_an_erasure_takes_its_words_out_of_every_model_and_keeps_the_rest(store, parsed):
    table, ana, hero = evening()
    words = ["Anatolienne", "anatolienne", "Zorglub", "zorglub", "xylophone", "ylophone", "Ritournelle"]

    def in_cells(journal):
        stored = repr(cells(journal))
        return [word for word in words if word in stored]

    with open_database(store) as database:
        catch_up(journal := store_table(database, table))
        assert in_cells(journal) == words
        journal = erase(journal, ana)
        parsed.clear()
        scrub(database)
        assert (in_cells(journal), held_by(store, *words)) == ([], [])
        assert len(found(journal, text="bobinette")) == len(found(journal, type="note")) == 1
        assert len(list(Reader(journal, GM, "en").sheet_history(hero, None))) == 3
        assert {each.latest[1][:2] for each in Finder(journal).throws(GM) if each.member == ana} == {"[…"}
        assert Finder(journal).duel_queries(journal.world(journal.seq), GM).standings() == []
        assert [entry.seq for entry in parsed if entry.command.args.get("notation") == "d20" and entry.seq < 60] == []


@pytest.mark.parametrize("is_built", [True, False], ids=["after an upgrade", "after an import"])
def test_a_search_loads_only_the_entries_that_may_answer_it(database, parsed, is_built):
    table, _, hero = evening()
    journal = store_table(database, table)
    if is_built:
        catch_up(journal)
        upgraded(database)
    parsed.clear()
    assert len(found(journal, text="Bobinette")) == len(found(journal, type="note")) == 1
    assert len(found(journal, character=hero)) == len(list(Reader(journal, GM, "en").sheet_history(hero, None))) == 3
    if is_built:
        assert sum(each.faces.total() for each in Finder(journal).throws(GM)) == 61
    assert [entry.seq for entry in parsed if entry.command.args.get("notation") == "d20"] == []


def test_reading_erased_entries_reads_their_erasure_once(sqlite, monkeypatch):
    table, ana, _ = evening()
    journal, read, stored = erase(store_table(sqlite, table), ana), [], lines._stored
    monkeypatch.setattr(lines, "_stored", lambda *args: read.append(args[-1]) or stored(*args))
    assert [journal.entry(seq).erased_by for seq in (2, 3, 4)] == [journal.seq] * 3
    assert read == [2, journal.seq, 3, 4]


def test_a_reader_of_an_outdated_build_goes_on_with_its_successor(database):
    table, _, hero = evening()
    catch_up(journal := store_table(database, table))
    built, slots = cells(journal), f"SELECT model FROM {TRACKING} ORDER BY 1"
    upgraded(database)
    finder, whole = Finder(journal), range(1, journal.seq + 1)
    before = list(finder.touching(hero, None, whole))
    catch_up(journal)
    assert (cells(journal), database.query(slots)) == (built, [("dice",), ("duels",), ("subjects",), ("words",)])
    assert (len(before), list(finder.touching(hero, None, whole))) == (3, before)


def test_the_models_of_format_2_serve_as_todays_would(tmp_path, parsed, monkeypatch):
    monkeypatch.setattr(postings, "BLOCK_ENTRIES", 4096)
    monkeypatch.setattr(duels, "BLOCK_ENTRIES", 4096)
    (path := tmp_path / "forum.sqlite3").write_bytes(gzip.decompress(OLD_FORUM.read_bytes()))
    with open_database(str(path)) as database:
        journal = Journal(database, *database.campaigns())
        journal = journal.until(journal.head())
        world, before = journal.world(journal.seq), set(database.query(f"SELECT build FROM {TRACKING}"))

        def forum():
            duel_queries, cast = Finder(journal).duel_queries(world, GM), [key for key, _ in world.characters()]
            records = [
                duel_queries.duels((*LIVE, "ended"), character=key, duel=None, before=None, limit=9) for key in cast
            ]
            return (
                duel_queries.by_wait(),
                duel_queries.standings(),
                records,
                [duel_queries.unedited(key) for key in cast],
            )

        parsed.clear()
        waits, _, _, unedited = meanwhile = forum()
        assert [entry.seq for entry in parsed if entry.command.type == "roll"] == []
        assert (["contested" in wait for wait in waits].count(True), len(list(filter(None, unedited)))) == (1, 1)
        assert list(disagreements(journal)) == []
        # Only the dice are counted again, since they held no assurance.
        assert len(before - set(database.query(f"SELECT build FROM {TRACKING}"))) == 1
        catch_up(journal)
        assert (forum(), positions(database, [journal.campaign])) == (meanwhile, {journal.campaign: journal.seq})


def test_a_build_loads_each_sheet_and_duel_once_however_many_batches_it_takes(sqlite, monkeypatch):
    table = Tabletop("aube")
    pair = table.pregens()[:2]
    duel = table.play("aube.start_duel", {"characters": pair, "first": pair[0]})["result"]["duel"]
    for turn in range(40):
        table.play("aube.pass", {"duel": duel, "character": pair[turn % 2]})
        table.play("character.edit", {"character": pair[turn % 2], "patch": {"notes": f"Tour {turn}"}})
    journal, loaded, part = store_table(sqlite, table), [], Journal.part
    catch_up(journal.until(journal.seq - 80))
    monkeypatch.setattr(Journal, "part", lambda self, kind, key: loaded.append(key.id) or part(self, kind, key))
    catch_up(journal)
    assert sorted(loaded) == sorted([*pair, duel])


def test_a_server_builds_the_models_of_long_campaigns_that_nobody_has_opened(new_store, monkeypatch):
    monkeypatch.undo()
    table = Tabletop("ardri")
    for _ in range(limits.ENTRIES_INDEXED_ON_READING):
        table.play("note", {"text": "Rien"})
    with open_database(store := new_store("sqlite")) as database:
        store_table(database, Tabletop("aube", seed=1))
        long = store_table(database, table).campaign
        assert far_behind(database) == [long]
        with Server(store):
            eventually(lambda: positions(database, [long])[long] >= table.world.seq)
