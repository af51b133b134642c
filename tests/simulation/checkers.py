"""One checker for each invariant. Each takes a finished evening and its store, and yields what it finds wrong."""

import re
from collections import defaultdict

from greffier_domain.support.additions import as_asked
from greffier_projections.audit.campaign_file import Unsound
from greffier_projections.views.state import state_view
from greffier_projections.visibility import Viewer
from greffier_server.storage.campaign.aggregates import Aggregates
from greffier_server.storage.campaign.journal import LATEST, Journal
from greffier_server.storage.campaign.keyring import Keyring
from greffier_server.storage.engine.database import EVENTS
from greffier_server.storage.maintenance.transfer import Rebuild
from tests.simulation.evening import SECRET
from tests.stores import audit, comparable

PLACEHOLDER = {"seq", "hash", "hidden", "next_commitment", "changed"}
RELOAD_EVERY = 7


def entries_of(store, campaign):
    return list(Journal(store, campaign).entries(1, LATEST))


def each_acknowledged_command_is_stored_once(evening, store):
    stored = defaultdict(list)
    for campaign in evening.tables:
        for entry in entries_of(store, campaign):
            args = entry.command.args
            if entry.command.type == "character.create":  # The server numbers a name that is taken.
                args = args | {"name": re.sub(r" \(\d+\)$", "", args["name"])}
            stored[entry.author, entry.command.id].append((entry.seq, entry.command.type, args))
    for exchange in evening.exchanges:
        command, found = exchange.command, stored[exchange.client.member, exchange.command["id"]]
        if exchange.answer["type"] == "result":
            # The server marks a hidden sheet's saved roll as one.
            asked = [(seq, type, as_asked(type, command["args"], args)) for seq, type, args in found]
            if asked != [(exchange.answer["seq"], command["type"], command["args"])]:
                yield f"{command} was acknowledged by {exchange.answer}, and is stored as {found}"
        elif found and exchange.answer["code"] not in ("store_away", "id_reused"):
            yield f"{command} was refused by {exchange.answer}, and is stored as {found}"


def no_journal_or_stream_has_a_gap(evening, store):
    for campaign, table in evening.tables.items():
        journal = [(entry.seq, entry.hash) for entry in entries_of(store, campaign)]
        if [seq for seq, _ in journal] != list(range(1, Journal(store, campaign).head() + 1)):
            yield f"the journal of {table.game} is not numbered 1, 2, 3"
        for client in table.clients.values():
            if [(entry["seq"], entry["hash"]) for entry in client.entries] != journal:
                yield f"{client.member} in {table.game} received {[entry['seq'] for entry in client.entries]}"


def verify_passes(evening, store):
    for campaign, table in evening.tables.items():
        try:
            audit(store, campaign)
        except Unsound as unsound:
            yield f"{table.game}: {unsound}"


def every_client_converges(evening, store):
    for campaign, table in evening.tables.items():
        head = Journal(store, campaign).head()
        for client in table.clients.values():
            viewer = Viewer.of(table.worlds[head].register, client.member)
            if client.states[-1][0] != head:
                yield f"{client.member} in {table.game} stopped at entry {client.states[-1][0]} of {head}"
            for seq, shown in client.states:
                if shown != state_view(table.worlds[seq], viewer):
                    yield f"{client.member} in {table.game} showed a wrong state at entry {seq}"


def is_a_bare_ruling(view):
    return view["command"]["args"].keys() == {"entry", "reason"} and not (view["dice"] or view["result"])


def no_secret_reaches_the_wrong_role(evening, store):
    """It does not ask the visibility module, which is what it checks."""
    for campaign, table in evening.tables.items():
        entries, keyring = entries_of(store, campaign), Keyring.load(store, campaign)
        revealed = {entry.command.args["entry"] for entry in entries if entry.command.type == "reveal"}
        for_nobody = {keyring.seed(member, salt).hex() for member, (_, salt) in table.worlds[-1].seeds.items()}
        for_nobody |= {keyring.secret.hex(), *(client.token for client in table.clients.values())}
        for client in table.clients.values():
            withheld = {
                entry.seq: entry
                for entry in entries
                if client.role != "gm" and entry.seq not in revealed
                if entry.visibility != "public"
                if entry.visibility == "blind" or client.member not in (entry.audience, *(entry.to or ()))
            }
            forbidden = for_nobody | {entry.proof.seed for entry in withheld.values() if entry.proof}
            forbidden |= {SECRET} if client.role != "gm" else set()
            for leak in forbidden & set(re.findall(r"[\w-]+", " ".join(client.frames))):
                yield f"the {client.role} {client.member} in {table.game} received {leak}"
            for view in client.entries:
                if view["seq"] in withheld and not (view.keys() <= PLACEHOLDER or is_a_bare_ruling(view)):
                    yield f"the {client.role} {client.member} in {table.game} read entry {view['seq']}"


def live_state_equals_a_reload(evening, store):
    for campaign, table in evening.tables.items():
        for live in table.live:
            if live != table.worlds[live.seq]:
                yield f"a process held a state of {table.game} at entry {live.seq} that the journal does not give"
        for world in table.worlds[:0:-RELOAD_EVERY]:
            if Journal(store, campaign).world(world.seq) != world:
                yield f"the streams and snapshots of {table.game} give a wrong state at entry {world.seq}"


def stored_rows_equal_a_rebuild(evening, store):
    """Snapshots aside, since a process may take them at other moments."""
    rebuilt = []
    for campaign, table in evening.tables.items():
        rebuild = Rebuild(Aggregates.blank(campaign, store.games), entries_of(store, campaign))
        rebuilt += rebuild
        if rebuild.aggregates.world != table.live[-1]:
            yield f"a rebuild of {table.game} differs from its live state"
    for table, stream, version, topic, _ in comparable(rebuilt) ^ comparable(store.dump()):
        if table == EVENTS and topic not in ("Secret", "TokensGranted"):
            yield f"a rebuild disagrees on {topic}, version {version} of {stream}"


def a_refusal_or_a_repeat_writes_nothing(evening, _):
    for exchange in evening.exchanges:
        refused = exchange.answer["type"] == "error" and exchange.answer["code"] != "store_away"
        if exchange.rows_written and (refused or exchange.was_stored):
            yield f"{exchange.command}, answered by {exchange.answer}, wrote {exchange.rows_written} rows"


CHECKERS = (
    each_acknowledged_command_is_stored_once,
    no_journal_or_stream_has_a_gap,
    verify_passes,
    every_client_converges,
    no_secret_reaches_the_wrong_role,
    live_state_equals_a_reload,
    stored_rows_equal_a_rebuild,
    a_refusal_or_a_repeat_writes_nothing,
)
