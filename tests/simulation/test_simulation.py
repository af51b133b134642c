"""For a longer run: SIMULATION_SEEDS=100-400 SIMULATION_STEPS=3000 pytest tests/simulation -k invariant"""

import os
from contextlib import contextmanager
from itertools import islice
from unittest.mock import patch
from uuid import uuid4

import pytest
from eventsourcing.persistence import StoredEvent

from greffier_domain.aggregates.campaign import Campaign
from greffier_domain.refusals import Refused
from greffier_domain.support.merge import merge
from greffier_projections.visibility import Viewer
from greffier_server.application.open_campaign import OpenCampaign
from greffier_server.gateway.audience import Audience
from greffier_server.storage.campaign.keyring import Keyring
from greffier_server.storage.engine.sqlite import SQLite
from greffier_server.storage.maintenance.soundness import check_store
from tests.installed import GAMES
from tests.seeds import seeds
from tests.simulation import checkers
from tests.simulation.evening import Evening
from tests.simulation.parts import FAULTS

STEPS = int(os.environ.get("SIMULATION_STEPS", 800))
ONE_GAME = [min(GAMES.systems)]


def findings(evening, *chosen):
    with SQLite(evening.path, GAMES) as store:
        found = {checker.__name__: list(islice(checker(evening, store), 3)) for checker in chosen}
    return {name: faults for name, faults in found.items() if faults}


@pytest.mark.timeout(max(STEPS // 4, 180))
@pytest.mark.parametrize("seed", seeds("SIMULATION_SEEDS"), ids="seed {}".format)
def test_every_invariant_holds_while_things_break(seed, tmp_path):
    print(f"To run it again: SIMULATION_SEEDS={seed} SIMULATION_STEPS={STEPS} pytest tests/simulation -k invariant")
    evening = Evening(seed, tmp_path).play(STEPS)
    assert findings(evening, *checkers.CHECKERS) == {}
    assert {*FAULTS, "undo", "correct", "disconnect", "stall", "restart"} - evening.recorded.keys() == set()
    with SQLite(evening.path, GAMES, read_only=True) as store:
        assert list(map(str, check_store(store).damage)) == []
    evening.path.unlink()


def test_every_invariant_holds_when_all_work_leaves_the_event_loop(tmp_path):
    with patch("greffier_server.application.allowance.ALLOWANCE_SECONDS", 0):
        evening = Evening(3, tmp_path).play(200)
    assert findings(evening, *checkers.CHECKERS) == {}


def test_a_seed_gives_the_same_evening_again(tmp_path_factory):
    def story():
        evening = Evening(7, tmp_path_factory.mktemp("again"), ONE_GAME).play(80)
        with SQLite(evening.path, GAMES) as store:
            entries = [entry for campaign in evening.tables for entry in checkers.entries_of(store, campaign)]
        return [entry.but(at="", hash="").dump() for entry in entries], [told.answer for told in evening.exchanges]

    assert story() == story()


def wrapping(owner, name, wrapper):
    original = getattr(owner, name)
    return patch.object(owner, name, lambda *args: wrapper(original, *args))


def command_ids_are_forgotten():
    return patch("greffier_server.storage.campaign.indexes.command_stream", lambda *_: uuid4())


def some_entries_are_not_broadcast():
    def publish(original, audience, recorded):
        return original(audience, [each for each in recorded if each[1].seq % 9])

    return wrapping(Audience, "publish", publish)


def seeds_never_change():
    return wrapping(Keyring, "seed", lambda seed, keyring, member, _: seed(keyring, member, ""))


def patches_are_empty():
    return patch("greffier_server.gateway.patches.common_patch", lambda *_: {})


def hidden_sheets_are_shown():
    return patch.object(Viewer, "sees_sheet", lambda *_: True)


def blind_rolls_are_shown():
    return patch.object(Viewer, "sees_entry", lambda *_: True)


def snapshots_gain_a_member():
    return wrapping(Campaign, "dump", lambda dump, campaign: merge(dump(campaign), {"seeds": {"ghost": ["", ""]}}))


@contextmanager
def marks_are_not_indexed():
    """Nor counted, or the server would notice by itself at a restart."""
    with (
        patch("greffier_server.storage.campaign.indexes.marks_made_by", lambda _: {}),
        patch("greffier_domain.aggregates.campaign.marks_made_by", lambda _: {}),
    ):
        yield


@contextmanager
def refusals_are_stored():
    async def submit(original, campaign, *args):
        try:
            return await original(campaign, *args)
        except Refused:
            campaign.journal.database.events.insert_events([StoredEvent(uuid4(), 1, "Refused", b"{}")])
            raise

    with wrapping(OpenCampaign, "submit", submit):
        yield


@pytest.mark.parametrize(
    ("bug", "checker"),
    PLANTED := [
        (command_ids_are_forgotten, checkers.each_acknowledged_command_is_stored_once),
        (some_entries_are_not_broadcast, checkers.no_journal_or_stream_has_a_gap),
        (seeds_never_change, checkers.verify_passes),
        (patches_are_empty, checkers.every_client_converges),
        (hidden_sheets_are_shown, checkers.no_secret_reaches_the_wrong_role),
        (blind_rolls_are_shown, checkers.no_secret_reaches_the_wrong_role),
        (snapshots_gain_a_member, checkers.live_state_equals_a_reload),
        (marks_are_not_indexed, checkers.stored_rows_equal_a_rebuild),
        (refusals_are_stored, checkers.a_refusal_or_a_repeat_writes_nothing),
    ],
)
def test_a_planted_bug_fires_its_checker(bug, checker, tmp_path):
    with bug():
        evening = Evening(1, tmp_path, ONE_GAME).play(140)
    assert list(findings(evening, checker)) == [checker.__name__]


def test_every_checker_has_a_planted_bug():
    assert {checker for _, checker in PLANTED} == set(checkers.CHECKERS)
