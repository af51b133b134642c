"""Moments that real processes meet only by chance, held still."""

import asyncio
from threading import Event

from greffier_domain.journal.entry import SentCommand
from greffier_server.application import access
from greffier_server.application.campaigns import Campaigns
from greffier_server.application.open_campaign import OpenCampaign
from greffier_server.bootstrap import open_database
from greffier_server.storage.campaign.journal import Journal
from greffier_server.storage.campaign.keyring import Keyring

FOUNDING = {"name": "Test", "systems": ["ardri"], "gm_name": "MJ"}


async def test_a_member_who_joins_while_another_process_loads_the_campaign_is_known_there(store):
    with open_database(store) as database:
        async with Campaigns.open(database) as campaigns:
            campaign, _ = await access.found_campaign(campaigns, FOUNDING)
            aggregates = Journal(database, campaign.id).aggregates()
            joined = await access.join(campaign, campaign.keyring.invites(0)["player"], "Ana")
            elsewhere = OpenCampaign(
                database,
                campaigns.pipeline,
                campaigns.workers,
                campaigns.scrubber,
                aggregates,
                Keyring.load(database, campaign.id),
            )
            assert (await elsewhere.authenticate(joined.token)).viewer.id == joined.member


async def test_another_table_plays_while_an_undo_is_still_reading_its_journal(store, monkeypatch):
    reading, go_on, lines = Event(), Event(), Journal.lines

    def slow_lines(*args, **more):
        reading.set()
        assert go_on.wait(20), "the undo held up the other table"
        return lines(*args, **more)

    async def play(campaign, gm, kind, **args):
        return await campaign.submit(await campaign.authenticate(gm.token), SentCommand(id=kind, type=kind, args=args))

    with open_database(store) as database:
        async with Campaigns.open(database) as campaigns:
            deep, other = [await access.found_campaign(campaigns, FOUNDING) for _ in range(2)]
            roll = await play(*deep, "roll", notation="d6")
            monkeypatch.setattr(Journal, "lines", slow_lines)
            undo = asyncio.create_task(play(*deep, "undo", entry=roll.seq, reason="a slip"))
            await asyncio.to_thread(reading.wait, 20)
            assert ((await play(*other, "roll", notation="d6")).seq, undo.done()) == (2, False)
            go_on.set()
            assert (await undo).result["undone"] == [roll.seq]
