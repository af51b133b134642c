"""Whatever is stored or sent gives back the state that the table had."""

from collections import deque

import orjson

from greffier_domain.journal.world import World
from greffier_domain.support.merge import merge
from greffier_kit.failures import failing_at, require_equal, require_same_states
from greffier_kit.histories import MEMBERS, History, Playtest, histories
from greffier_kit.refold import states_after_each
from greffier_kit.tabletop import Tabletop
from greffier_projections.audit.campaign_file import CampaignFile, Unsound
from greffier_projections.audit.scratch_journal import ScratchJournal
from greffier_projections.audit.verification import Audit
from greffier_projections.views.entries import entry_view
from greffier_projections.views.state import state_patch, state_view
from greffier_projections.visibility import audiences, singled_out

_SNAPSHOT_ENTRIES = 8


def the_stored_events_rebuild_the_state(playtest: Playtest) -> None:
    problem = "the standing events give another state than play did. `apply` may read only its event and its state."
    for history in histories(playtest):
        rebuilt = states_after_each([entry.line for entry in history.entries], history.table.journal.games)
        for entry in history.entries:
            with failing_at(history.where(entry.seq)):
                require_same_states(next(rebuilt), history.world(entry.seq).states, problem)


def the_state_survives_a_snapshot(playtest: Playtest) -> None:
    for history in histories(playtest):
        for seq in range(len(history.entries), 0, -_SNAPSHOT_ENTRIES):
            with failing_at(history.where(seq)):
                world = history.world(seq)
                loaded = World.load(orjson.loads(orjson.dumps(world.dump())), world.games)
                require_same_states(loaded.states, world.states, "the state changes when it is saved and loaded.")
                require_equal(dict(loaded.seeds), dict(world.seeds), "the seeds change when saved and loaded.")


def the_patches_add_up_to_the_state(playtest: Playtest) -> None:
    for history in histories(playtest):
        viewers = [history.table.viewer(member) for member in MEMBERS]
        states = [state_view(history.world(1), viewer) for viewer in viewers]
        for entry in history.entries[1:]:
            with failing_at(history.where(entry.seq)):
                before, after = history.world(entry.seq - 1), history.world(entry.seq)
                patches = [state_patch(before, after, entry, viewer) for viewer in viewers]
                states = [merge(state, patch) for state, patch in zip(states, patches, strict=True)]
                for viewer, state in zip(viewers, states, strict=True):
                    whole = state_view(after, viewer)
                    if _holds_null(whole):
                        raise AssertionError("the state holds a None inside a list or a map, which no patch can carry")
                    require_equal(state, whole, f"the patches sent to {viewer.id} do not give their state.")
                if shared := audiences(entry, before, after):
                    sent = [[patches[n], entry_view(entry, viewers[n], "en")] for n in range(shared - 1, len(viewers))]
                    for message in sent:
                        require_equal(message, sent[-1], "members who share one message should get different ones.")
                named = singled_out(entry)
                for viewer in (each for each in viewers if not (shared or named & {each.id, each.member})):
                    own, common = (entry_view(entry, each, "en") for each in (viewer, viewer.anonymous()))
                    require_equal(common, own, f"{viewer.id} shares an entry that they should read otherwise.")


def _holds_null(value: object) -> bool:
    # Text may hold the word too, so the quick search only says when to look closer.
    if b"null" not in orjson.dumps(value):
        return False
    items = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return value is None or any(map(_holds_null, items))


def the_campaign_file_verifies(playtest: Playtest) -> None:
    for history in histories(playtest):
        require_sound(history.table, history, "`decide` may read only its arguments, the table and the dice.")


def require_sound(table: Tabletop, history: History, advice: str) -> None:
    with ScratchJournal(table.id, table.journal.games) as journal:
        try:
            deque(Audit(CampaignFile(table.export()), journal).entries(), maxlen=0)
        except Unsound as unsound:
            where = history.where(min(journal.seq + 1, len(history.entries)))
            raise AssertionError(f"{where}: `greffier verify` says: {unsound}. {advice}") from None
