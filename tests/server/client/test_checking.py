"""The client catches a host that lies, and never accuses an honest one."""

import asyncio
import json
from contextlib import suppress
from pathlib import Path

import pytest

from greffier_domain import limits
from greffier_server.client import Alarm, Client, HistoryChanged, Refused
from tests.installed import GAMES
from tests.lying import LIES, REWRITINGS, swapping, with_another_seed
from tests.random_play import random_commands, seat_with_secrets
from tests.serving import Server, greffier

D100 = {"notation": "1d100"}
LIVE_OR_NOT = pytest.mark.parametrize("live", [True, False], ids=["live", "no socket"])


@pytest.fixture
def ana(gm):
    return gm.invite("Ana")


async def alarm_of(link, live=False, sign=True, **envelope):
    async with Client(link, live=live, sign=sign) as table:
        with pytest.raises(Alarm) as raised:
            await table.send("roll", D100, **envelope)
    return raised.value


@pytest.mark.parametrize("lie", LIES)
async def test_a_lie_raises_an_alarm_after_one_id(host, ana, lie):
    kind, host.answer = LIES[lie]
    alarm = await alarm_of(host.link(ana))
    assert (alarm.kind, [alarm.evidence["sent"]]) == (kind, host.commands)
    assert ana.token not in str(alarm.evidence)


@pytest.mark.parametrize("id", [None, "given"])
async def test_dice_from_a_seed_that_was_not_announced_raise_an_alarm(host, ana, id):
    host.answer = with_another_seed(ana.campaign)
    assert (await alarm_of(host.link(ana), id=id)).kind == "dice"


@pytest.mark.parametrize("swapped", [{"id": "gives-1"}, {"visibility": "public"}, {"args": {"notation": "1d4"}}])
async def test_a_blind_roll_is_checked_as_far_as_its_author_can(host, ana, swapped):
    host.answer = swapping(**swapped)
    assert (await alarm_of(host.link(ana), visibility="blind")).kind == "command"


@pytest.mark.parametrize(("sent", "played"), [(None, [100]), ([7], [100]), ([7], None)])
async def test_entered_dice_must_be_those_that_were_entered(host, gm, sent, played):
    host.answer = swapping(dice=played)
    assert (await alarm_of(host.link(gm), dice=sent)).kind == "signature"
    assert (await alarm_of(host.link(gm), sign=False, dice=sent)).kind == "dice"


@LIVE_OR_NOT
@pytest.mark.parametrize("rewriting", REWRITINGS)
async def test_an_honest_reply_does_not_cover_for_another_entry_in_the_log(host, ana, live, rewriting):
    host.log = REWRITINGS[rewriting]
    assert (await alarm_of(host.link(ana), live)).kind == "replaced"


async def test_refusing_a_command_does_not_bring_other_dice(host, ana):
    host.answer = lambda command, play: {"status": 409, "code": "not_now", "detail": "Try again."}
    async with Client(host.link(ana), live=False) as table:
        for _ in range(2):
            with pytest.raises(Refused):
                await table.send("roll", D100)
        del host.answer
        first, second = [await table.send("roll", D100) for _ in range(2)]
    assert [command["id"] for command in host.commands] == [first.command.id] * 3 + [second.command.id]
    assert first.seq < second.seq


async def test_a_host_that_rolls_in_a_members_name_never_gets_an_id_before_a_seed_and_only_so_many(
    host, ana, monkeypatch
):
    monkeypatch.setattr(limits, "RESENDS", 2)
    host.answer = lambda command, play: ana.play("roll", D100, visibility="blind") and play(command)
    async with Client(host.link(ana), live=False, language="en") as table:
        with pytest.raises(Refused, match="commitment has changed"):
            await table.send("roll", D100)
    assert (len(host.commands), len(host.ids), len({each["commitment"] for each in host.commands})) == (3, 3, 3)


@pytest.mark.parametrize("sign", [True, False])
async def test_only_a_roll_whose_dice_the_server_could_not_foresee_is_verified(gm, ana, sign):
    async with Client(ana.link, live=False, sign=sign) as table:
        rolls = {
            "own": await table.send("roll", D100),
            "given id": await table.send("roll", D100, id="1"),
            "note": await table.send("note", {"text": "Hello"}),
            "blind": await table.send("roll", D100, visibility="blind"),
            "revealed": await table.send("roll", D100, visibility="blind"),
            "someone else's": await table.entry(gm.play("roll", D100)["seq"]),
            "other device": await table.entry(ana.play("roll", D100)["seq"]),
            "sent anew": await table.send("roll", D100),
            "next": await table.send("roll", D100),
        }
        gm.play("reveal", {"entry": rolls["revealed"].seq})
        rolls["revealed"] = await table.entry(rolls["revealed"].seq)
        rolls["altered"] = rolls["own"].model_copy(update={"dice": rolls["own"].dice * 9})
        verified = [name for name, entry in rolls.items() if table.verified(entry)]
    assert verified == ["own", *["given id"] * sign, "revealed", "next"]
    assert (rolls["sent anew"].signature or {}).get("resent") == (1 if sign else None)


def test_the_command_line_fails_with_a_sentence(host, ana):
    _, host.answer = LIES["another id"]
    run = greffier("roll", "1d100", link=host.link(ana))
    assert (run.returncode, run.stdout) == (1, "")
    assert "recorded another command than the one that was sent: its host may be choosing the dice" in run.stderr
    evidence = json.loads(Path(run.stderr.partition("The evidence is in ")[2].strip()).read_text("utf-8"))
    assert (evidence["alarm"], [evidence["sent"]]) == ("command", host.commands)


@LIVE_OR_NOT
@pytest.mark.parametrize("view", ["mine", "players"])
@pytest.mark.parametrize("visibility", ["public", "private", "blind"])
async def test_a_roll_from_another_device_or_a_bot_raises_no_alarm(ana, live, view, visibility):
    async with Client(ana.link, live=live, view=view) as table, Client(await table.add_bot("Oracle")) as bot:
        for id in (None, "given"):
            await bot.send("roll", D100, visibility=visibility)
            elsewhere = [ana.play("roll", D100, visibility=visibility) for _ in range(2)]
            entry = await table.send("roll", D100, visibility="private", id=id)
            assert entry.proof["commitment"] == elsewhere[-1]["next_commitment"]


async def test_an_argument_that_the_rules_respell_raises_no_alarm_against_a_hidden_character(sqlite_server):
    gm = sqlite_server.campaign("ardri")
    ana, sheet = gm.invite("Ana"), GAMES.system("ardri").pregens[1].sheet
    hero, wolf = (
        gm.create("ardri", "Alix", owner=ana.id),
        gm.create("ardri", "Loup", sheet | {"challenge": 2}, hidden=True),
    )
    args = {"character": hero, "domain": "CORPS", "adversary": wolf, "situation": -1}
    async with Client(ana.link) as table:
        assert (await table.send("ardri.act", args)).command.args == args


async def test_a_masked_label_raises_no_alarm_whatever_comes_before_its_dice(gm, ana):
    gm.play("mask", {"entry": ana.play("roll", D100 | {"label": "Zut"})["seq"], "reason": "Rude"})
    async with Client(ana.link) as table:
        assert (await table.send("roll", {"notation": "/r 1D6 Zut"})).command.args == {"notation": "1D6 # […]"}


@pytest.mark.parametrize("game", GAMES.systems)
async def test_random_play_with_hidden_characters_raises_no_alarm(sqlite_server, game):
    gm, played = sqlite_server.campaign(game), []
    ana = seat_with_secrets(gm, game)
    async with Client(gm.link) as staff, Client(ana.link) as player:
        for author, command in random_commands(gm, game, 150):
            table = staff if author == gm.id else player
            with suppress(Refused):
                played.append((table, await table.send(**command)))
    rolls = [table.verified(entry) for table, entry in played if entry.proof]
    assert (len(played) > 40, set(rolls)) == (True, {True})


async def test_the_cause_is_found_however_many_pages_back(gm, ana, monkeypatch):
    monkeypatch.setattr(limits, "PAGE_ENTRIES", 2)
    async with Client(ana.link, live=False) as table:
        rolls = [member.play("roll", D100) for member in (gm, ana, gm, gm, gm, ana, gm, gm)]
        assert (await table.send("roll", D100)).proof["commitment"] == rolls[5]["next_commitment"]


@LIVE_OR_NOT
async def test_numbered_names_and_masked_words_raise_no_alarm(gm, ana, live):
    long, sheet = "É" * limits.NAME_CHARS, GAMES.system("aube").pregens[0].sheet
    gm.create("aube", long)
    gm.play("mask", {"entry": ana.play("roll", D100 | {"label": "Zut alors"})["seq"], "reason": "Rude"})
    async with Client(ana.link, live=live) as table:
        renamed = await table.send("member.rename", {"member": ana.id, "name": " MJ "})
        created = await table.send("character.create", {"name": long, "system": "aube", "sheet": sheet})
        masked = await table.send("roll", D100 | {"label": "Zut alors"})
        assert table.verified(masked)
    assert [renamed.command.args["name"], created.command.args["name"], masked.command.args["label"]] == [
        "MJ (2)",
        "É" * (limits.NAME_CHARS - 4) + " (2)",
        "[…]",
    ]


@pytest.mark.parametrize("visibility", ["public", "blind"])
@pytest.mark.parametrize("meanwhile", ["erase", "mask", "undo", "reveal"])
async def test_what_happens_to_an_entry_while_its_reply_is_lost_raises_no_alarm(host, gm, ana, visibility, meanwhile):
    def lose_the_first_reply(command, play):
        del host.answer
        gm.send(
            meanwhile, {"entry": play(command)["entry"]["seq"]} | ({} if meanwhile == "reveal" else {"reason": "No"})
        )
        return {"status": 503}

    host.answer = lose_the_first_reply
    async with Client(host.link(ana)) as table:
        entry = await table.send("roll", {"notation": "1d100 # Zut", "label": "Flûte"}, visibility=visibility)
    assert (len(host.commands), len(host.ids)) == (2, 1)
    is_refused = (meanwhile, visibility) == ("reveal", "public")
    assert [each["command"]["type"] for each in gm.entries()[entry.seq :]] == ([] if is_refused else [meanwhile])


@LIVE_OR_NOT
async def test_an_id_that_is_given_again_brings_its_first_entry_and_no_alarm(gm, ana, live):
    async with Client(ana.link, live=live) as table:
        first = await table.send("roll", D100, visibility="blind", id="once")
        gm.play("reveal", {"entry": first.seq})
        await table.send("roll", D100)
        again = await table.send("roll", D100, visibility="blind", id="once")
        assert (again.hash, table.verified(await table.send("roll", D100))) == (first.hash, True)


async def test_dice_entered_as_they_lie_and_a_whisper_for_someone_else_raise_no_alarm(gm, ana):
    async with Client(gm.link) as table, Client(await table.add_bot("Oracle")) as bot:
        entered = await table.send("roll", {"notation": "d100+2dF"}, dice=["00+0", -1, "+"])
        whisper = await bot.send("note", {"text": "Psst"}, visibility="private", to=[gm.id] * 2, on_behalf_of=ana.id)
    assert (entered.result["total"], whisper.on_behalf_of) == (100, ana.id)


@LIVE_OR_NOT
async def test_a_restart_with_renewed_seeds_raises_no_alarm(new_store, live):
    with Server(new_store("sqlite")) as server:
        ana = server.campaign("aube").invite("Ana")
        async with Client(ana.link, live=live) as table:
            server.stop()
            assert greffier("renew-seeds", database=server.database).returncode == 0
            rolling = asyncio.create_task(table.send("roll", D100))
            await asyncio.to_thread(server.start)
            used = (await rolling).proof["commitment"]
        [renewal] = ana.get("entries", type="seeds.renew")["entries"]
        assert used == renewal["command"]["args"]["commitments"][ana.id]


async def test_a_restored_backup_is_told_as_that_and_play_goes_on(new_store, tmp_path):
    with Server(new_store("sqlite")) as server:
        gm = server.campaign("aube")
        assert greffier("backup", tmp_path / "saved", database=server.database).returncode == 0
        async with Client(gm.link, live=False) as table:
            await table.send("roll", D100)
            server.stop()
            server.database = new_store("sqlite")
            assert greffier("restore", tmp_path / "saved", database=server.database).returncode == 0
            server.start()
            with pytest.raises(HistoryChanged, match="was a backup restored"):
                await table.send("roll", D100)
            assert table.verified(await table.send("roll", D100))
