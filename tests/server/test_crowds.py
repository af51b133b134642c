"""A past world loads only what has changed since, and an amendment commits while its table plays on."""

import asyncio
import gc
import secrets
from threading import Event

import orjson
import pytest

from greffier_domain import limits
from greffier_domain.amendments.redeciding import Redecider
from greffier_domain.journal import world as worlds
from greffier_domain.journal.entry import Entry, SentCommand
from greffier_domain.refusals import Refused
from greffier_projections.views import encoded
from greffier_projections.views.state import snapshot
from greffier_projections.visibility import StateRedactor
from greffier_server.application import access
from greffier_server.application.campaigns import Campaigns
from greffier_server.bootstrap import open_database
from greffier_server.storage.campaign import aggregates
from greffier_server.storage.campaign.journal import Journal
from tests.games.aventures.fighter import SHEET
from tests.stores import audit
from tests.tabletop import Tabletop

CROWD = {"system": "aventures", "characters": [{"name": f"Hero {n}", "sheet": SHEET} for n in range(40)]}


class Seat:
    """The GM, through one process."""

    def __init__(self, campaign, token):
        self.campaign, self.token = campaign, token

    async def play(self, kind, **args):
        caller = await self.campaign.authenticate(self.token)
        return await self.campaign.submit(caller, SentCommand(id=secrets.token_hex(8), type=kind, args=args))

    async def rolls(self, count):
        return [(await self.play("roll", notation="d6")).seq for _ in range(count)]


@pytest.fixture
def database(store):
    with open_database(store) as opened:
        yield opened


@pytest.fixture
async def gm(database):
    async with Campaigns.open(database) as campaigns:
        campaign, granted = await access.found_campaign(
            campaigns, {"name": "T", "systems": ["aventures"], "gm_name": "MJ"}
        )
        yield Seat(campaign, granted.token)


@pytest.fixture
async def elsewhere(store, gm):
    with open_database(store) as database:
        async with Campaigns.open(database) as campaigns:
            yield Seat(await campaigns.get(gm.campaign.id), gm.token)


def calls_of(monkeypatch, owner, name, note):
    calls, real = [], getattr(owner, name)

    def noted(*args):
        calls.append(note(*args))
        return real(*args)

    monkeypatch.setattr(owner, name, noted)
    return calls


async def test_a_past_world_and_an_undo_load_only_the_characters_that_have_changed(gm, database, monkeypatch):
    imported = await gm.play("character.import", **CROWD)
    wounded, retired, *_ = imported.result["characters"]
    await gm.play("aventures.wound", character=wounded, pv=1)
    last = await gm.play("character.retire", character=retired)
    for _ in range(aggregates.EARLIER_ENTRIES):
        head = await gm.play("note", text="Time passes")
    stored = [Journal(database, gm.campaign.id).world(seq) for seq in range(1, head.seq + 1)]
    loaded = calls_of(monkeypatch, Journal, "_part", lambda journal, kind, key, version: key.id)
    read = calls_of(monkeypatch, Entry, "from_line", lambda line, games: orjson.loads(line)["seq"])

    gm.campaign.journal.world(imported.seq)
    assert sorted(loaded) == sorted([wounded, retired])
    loaded.clear()
    await gm.play("undo", entry=last.seq, reason="a slip")
    assert loaded == [retired]
    assert imported.seq not in read
    for world in stored:
        assert list(gm.campaign.journal.world(world.seq).states.items()) == list(world.states.items())


async def test_the_worlds_of_the_last_few_entries_come_from_memory(gm, database, monkeypatch):
    wounded, retired, *_ = (await gm.play("character.import", **CROWD)).result["characters"]
    await gm.play("aventures.wound", character=wounded, pv=1)
    last = await gm.play("character.retire", character=retired)
    stored = [Journal(database, gm.campaign.id).world(seq) for seq in range(1, last.seq)]
    loaded = calls_of(monkeypatch, Journal, "_load", lambda journal, blank, version: blank.id)
    assert [gm.campaign.journal.world(world.seq) for world in stored] == stored
    assert loaded == []


def test_an_audit_loads_only_the_characters_that_have_changed_since_its_checkpoint(monkeypatch):
    monkeypatch.setattr("greffier_projections.audit.scratch_journal._CHECKPOINT_ENTRIES", 2)
    monkeypatch.setattr("greffier_projections.audit.scratch_journal._RECENT_WORLDS", 0)
    table = Tabletop("aventures")
    wounded = table.play("character.import", CROWD)["result"]["characters"][0]
    before = table.world
    table.play("aventures.wound", {"character": wounded, "pv": 1})
    loaded = calls_of(monkeypatch, worlds, "load_state", lambda key, *_: key)
    assert (table.journal.world(2), loaded) == (before, [f"character:{wounded}"])


def test_a_sheet_is_encoded_once_for_gms_and_once_for_the_others_and_forgotten_with_its_state(monkeypatch):
    monkeypatch.setattr("greffier_projections.audit.scratch_journal._RECENT_WORLDS", 0)
    table = Tabletop("aventures")
    viewers = ["gm", table.join("ana"), table.join("bob")]
    table.create("Ogre", SHEET, hidden=True, alias="Une ombre")
    table.create("Espion", SHEET, offstage=True)
    rude = table.create("Gros mot", SHEET, by="ana")

    def check():
        for viewer in map(table.viewer, viewers):
            assert encoded.encoded_snapshot(table.world, viewer) == orjson.dumps(snapshot(table.world, viewer))

    check()
    table.play("mask", {"entry": table.world.seq, "reason": "rude"})
    check()
    former = id(table.world.character(rude))
    table.play("aventures.wound", {"character": rude, "pv": 1})
    gc.collect()
    assert former not in encoded._KEPT[True]
    drawn = calls_of(monkeypatch, StateRedactor, "character", lambda redactor, character: character.name)
    for viewer in viewers:
        encoded.encoded_snapshot(table.world, table.viewer(viewer))
    assert drawn == ["Gros mot"] * 2


async def test_a_table_rolls_while_its_own_deep_undo_is_worked_out(gm, database, monkeypatch):
    target, *later = await gm.rolls(10)
    working, go_on = Event(), Event()

    def held(rules, step, *_):
        working.set()
        assert go_on.wait(20), "the undo held up its table"
        return step.place

    decided = calls_of(monkeypatch, Redecider, "decide", held)
    undo = asyncio.create_task(gm.play("undo", entry=target, reason="a slip"))
    await asyncio.to_thread(working.wait, 20)
    later += await gm.rolls(3)
    go_on.set()
    assert ((await undo).seq, decided) == (later[-1] + 1, later)
    assert len(audit(database, gm.campaign.id)) == later[-1] + 1


def roll_at_each_decision(monkeypatch, seat, every, most):
    """The other process rolls while steps are being decided again, so whoever decides them all again always loses."""
    loop, decided = asyncio.get_running_loop(), []

    def overtaken(rules, step, *_):
        decided.append(step.place)
        assert len(decided) < most, "it starves"
        if len(decided) % every == 0:
            asyncio.run_coroutine_threadsafe(seat.rolls(1), loop).result(20)

    calls_of(monkeypatch, Redecider, "decide", overtaken)
    return decided


async def test_an_undo_that_another_process_keeps_overtaking_decides_each_entry_once(
    gm, elsewhere, database, monkeypatch
):
    target, *_ = await gm.rolls(28)
    with monkeypatch.context() as patch:
        decided = roll_at_each_decision(patch, elsewhere, every=3, most=100)
        undo = await gm.play("undo", entry=target, reason="a slip")
    assert (undo.seq, decided) == (target + 41, list(range(target + 1, undo.seq)))
    assert audit(database, gm.campaign.id)[-1].line == undo.line


async def test_a_refusal_is_given_although_another_process_keeps_playing(gm, elsewhere, monkeypatch):
    target, *_ = await gm.rolls(3)
    roll_at_each_decision(monkeypatch, elsewhere, every=1, most=30)
    with pytest.raises(Refused) as raised:
        await gm.play("undo", entry=target, reason="a slip", drop=[target])
    assert raised.value.code == "dependants"


async def test_a_command_that_loses_every_race_does_not_blame_the_store(gm, elsewhere, monkeypatch):
    target, *_ = await gm.rolls(2)
    monkeypatch.setattr(limits, "COMMAND_ATTEMPTS", 3)
    roll_at_each_decision(monkeypatch, elsewhere, every=1, most=30)
    with pytest.raises(Refused) as raised:
        await gm.play("undo", entry=target, reason="a slip")
    assert raised.value.code == "campaign_busy"
