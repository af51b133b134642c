"""What happens at the same time as an erasure or a deletion."""

import pytest
from eventsourcing.persistence import OperationalError

from greffier_domain.commands.privacy import Erase
from greffier_server.application.upkeep import Upkeep
from greffier_server.bootstrap import open_database
from greffier_server.cli.shared import Failure
from greffier_server.settings import StoreSettings
from greffier_server.storage.campaign import lines
from greffier_server.storage.campaign.draft import Draft, by_server
from greffier_server.storage.campaign.journal import Journal
from greffier_server.storage.campaign.opening import open_for_play
from greffier_server.storage.maintenance.erasing import delete_campaign, store_erasure
from greffier_server.storage.maintenance.transfer import export_lines
from tests.administering import admin, stage
from tests.playing import ROLL
from tests.stores import all_rows, held_by


def play(database, campaign, type, args):
    draft = Draft(database, *open_for_play(database, campaign))
    gm, sent = draft.aggregates.world.register.gms[0], by_server(type, args)
    if type == Erase.type:
        return store_erasure(draft, gm, sent, Erase)
    entry = draft.record(gm, sent)
    database.append(draft.rows.events, draft.rows.snapshots)
    return entry.seq


def test_a_campaign_in_which_someone_keeps_playing_is_deleted_whole_at_the_first_try(store, monkeypatch):
    stage(store)
    others, campaign, tries = all_rows(store), stage(store, 40).campaign, []
    with open_database(store) as database:
        delete, disputed = database.delete, play(database, campaign, "roll", ROLL)

        def while_playing(journal, written):
            def first():
                streams = written()
                play(database, campaign, "undo", {"entry": disputed, "reason": "Late"})
                play(database, campaign, "session.start", {"title": "Late"})
                for _ in range(10):  # Past a snapshot.
                    play(database, campaign, "roll", ROLL)
                return streams

            tries.append(journal)
            calls = iter([first, written])
            delete(journal, lambda: next(calls)())

        monkeypatch.setattr(database, "delete", while_playing)
        delete_campaign(database, campaign)
    assert (all_rows(store), len(tries)) == (others, 1)


def test_an_export_that_an_erasure_overtakes_fails_instead_of_giving_a_false_file(store, monkeypatch):
    monkeypatch.setattr(lines, "_PAGE_ROWS", 5)
    campaign = stage(store).campaign
    with open_database(store) as database:
        note = play(database, campaign, "note", {"text": "Zigzaguons"})
        exporting = export_lines(Journal(database, campaign))
        next(exporting), next(exporting)
        play(database, campaign, "erase", {"entry": note, "reason": "Revu"})
        with pytest.raises(OperationalError, match="export it again"):
            list(exporting)


def test_a_server_that_stops_first_takes_erased_words_out_of_the_files(new_store):
    campaign = stage(store := new_store("sqlite")).campaign
    with open_database(store) as database:
        note = play(database, campaign, "note", {"text": "Zigzaguons"})
        play(database, campaign, "erase", {"entry": note, "reason": "Revu"})
        assert held_by(store, "Zigzaguons") == ["Zigzaguons"]
        Upkeep(StoreSettings(database=store), database).finish()
        assert held_by(store, "Zigzaguons") == []


def test_a_deletion_that_was_cut_short_is_finished_by_asking_again(new_store):
    campaign = stage(store := new_store("sqlite")).campaign
    with open_database(store) as database:
        play(database, campaign, "note", {"text": "Zigzaguons"})
        delete_campaign(database, campaign)
    assert held_by(store, "Zigzaguons") == ["Zigzaguons"]
    with pytest.raises(Failure, match="there is no campaign"):
        admin(store, "delete", campaign, "--yes")
    assert held_by(store, "Zigzaguons") == []
