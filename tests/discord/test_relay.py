"""The relay, between a real server and the stand-in."""

import asyncio
import signal
import stat
import tempfile
from types import SimpleNamespace

import pytest

from greffier_discord import retry, webhook
from greffier_discord.errors import FatalError
from greffier_discord.relay import relay
from tests.discord.stand_in import as_json, running
from tests.forking import Fork
from tests.serving import ADMIN_KEY, environment, greffier

CHANNEL = 70


class Relayed:
    def __init__(self, stand_in, gm, folder):
        self.discord, self.gm, self.folder, self.url = stand_in, gm, folder, stand_in.webhook(CHANNEL)

    def work(self, **options):
        return relay(self.gm.link, self.url, self.folder, **{"language": "en", "from_now": False, **options})

    def note(self, text, **envelope):
        return self.gm.play("note", {"text": text}, **envelope)["seq"]

    def roll(self, label, **envelope):
        return self.gm.play("roll", {"notation": "d6", "label": label}, dice=[4], **envelope)["seq"]

    async def told(self, channel=CHANNEL):
        """Each message so far, by the entry that it tells. It plays a last entry, to know when they have all come."""
        last = f"`#{self.note('Over')}`"
        await self.discord.until(lambda: any(line.startswith(last) for line in self.discord.lines(channel)))
        return [line for line in self.discord.lines(channel)[1:] if not line.endswith("Over")]

    async def catch_up(self, **options):
        async with running(self.work(**options)):
            return await self.told()


@pytest.fixture
def table(stand_in, sqlite_server, tmp_path):
    return Relayed(stand_in, sqlite_server.campaign("aventures"), tmp_path)


def numbers(lines):
    return [int(line[2:].partition("`")[0]) for line in lines]


def rolled(seq, label):
    return f"`#{seq}` MJ — {label} (d6): 4 → **total 4** (dice entered by hand)"


async def test_a_gms_link_gives_only_what_a_spectator_would_see_in_order(table):
    past = table.roll("Past")
    table.roll("Poison", visibility="blind")
    table.gm.create("aventures", "Dragon", offstage=True)
    async with running(table.work()):
        await table.told()
        table.note("Traitor", visibility="private")
        table.gm.create("aventures", "Vorlag", alias="A stranger")
        live = table.roll("Live")
        first, stranger, last = await table.told()
    assert (first, last) == (rolled(past, "Past"), rolled(live, "Live"))
    assert "A stranger" in stranger
    assert [word for word in ("Poison", "Dragon", "Traitor", "Vorlag") if word in str(table.discord.traffic)] == []


async def test_it_can_leave_out_the_past_but_not_what_it_missed_since(table):
    past = table.roll("Past")
    async with running(table.work(from_now=True)):
        while not table.discord.messages:
            table.note("Over")
            await asyncio.sleep(0.02)
    undo = table.gm.play("undo", {"entry": past, "reason": "Oops"})["seq"]
    assert numbers(await table.catch_up(from_now=True)) == [undo]
    assert not any(line.startswith(("`#1`", f"`#{past}`")) for line in table.discord.lines(CHANNEL))


async def test_what_was_amended_while_it_was_stopped_is_edited_and_nothing_repeats(table):
    undone, corrected, secret = table.roll("Undone"), table.roll("Corrected"), table.roll("Secret", visibility="blind")
    await table.catch_up()
    undo = table.gm.play("undo", {"entry": undone, "reason": "Oops"})["seq"]
    correct = table.gm.play("correct", {"entry": corrected, "reason": "Rope", "args": {"notation": "d6+1"}})["seq"]
    reveal = table.gm.play("reveal", {"entry": secret})["seq"]
    lines = await table.catch_up()
    assert numbers(lines) == [undone, corrected, undo, correct, secret, reveal]
    assert lines[0] == (
        f"`#{undone}` ~~MJ — Undone (d6): 4 → **total 4** (dice entered by hand)~~\n"
        f"-# undone by MJ (entry {undo}): Oops"
    )
    assert lines[1].endswith(f"~~\n-# corrected by MJ (entry {correct}): Rope")
    assert lines[4] == f"{rolled(secret, 'Secret')}\n-# revealed afterwards"


async def test_masked_and_erased_words_leave_every_message_that_held_them(table):
    troll = table.gm.invite("Trollface")
    troll.play("roll", {"notation": "d6"})
    rude = table.gm.create("aventures", "An insult")
    insult = table.gm.play("aventures.test", {"character": rude, "stat": "mental"})["seq"] - 1
    async with running(table.work()):
        before = await table.told()
        table.gm.play("mask", {"entry": insult, "reason": "Rude"})
        assert "insult" not in str(await table.told())
        table.gm.play("reveal", {"entry": insult})
        assert (await table.told())[:4] == before
        table.gm.play("member.erase", {"member": troll.id})
        assert "Trollface" not in str(await table.told())


async def test_words_that_are_masked_during_an_outage_are_never_posted(table):
    async with running(table.work()):
        await table.told()
        table.discord.faults += [503] * 1_000
        insult = table.note("An insult")
        await table.discord.until(lambda: len(table.discord.faults) < 1_000)
        table.gm.play("mask", {"entry": insult, "reason": "Rude"})
        await table.discord.until(lambda: "insult" not in str(table.discord.traffic[-1]))
        table.discord.faults.clear()
        assert numbers(await table.told()) == [insult, insult + 1]


async def test_users_text_neither_mentions_nor_links_nor_marks_up(table):
    seq = table.note("@everyone <@7> **bold** ||x|| [a](https://evil.example) discord.gg/x\n# Title")
    [line] = await table.catch_up()
    assert line.replace("\u200b", "¦") == (
        rf"`#{seq}` MJ: @¦everyone \<@¦7\> \*\*bold\*\* \|\|x\|\| \[a\](https:¦//evil.example) discord.¦gg/x \# Title"
    )


async def test_a_long_entry_takes_several_messages_and_a_mask_empties_them_all(table):
    words = [f"*{number}🎲" for number in range(1_400)]
    seq = table.note(" ".join(words))
    lines = await table.catch_up()
    assert [word.replace("\\", "") for line in lines for word in line.split() if "🎲" in word] == words
    table.gm.play("mask", {"entry": seq, "reason": "Long"})
    assert (await table.catch_up())[1:-1] == [f"`#{seq}` […]"] * (len(lines) - 1)


async def test_an_outage_loses_nothing_and_only_a_lost_reply_repeats_a_message(table):
    await table.catch_up()
    first, second = table.roll("First"), table.roll("Second")
    table.discord.faults += [500, "dropped", 502, as_json({}, 429), None, "lost reply"]
    assert numbers(await table.catch_up()) == [first, second, second]


async def test_it_waits_as_long_as_discord_asks(table, monkeypatch):
    waits = []

    async def sleep(seconds):
        waits.append(seconds)

    monkeypatch.setattr(retry, "asyncio", SimpleNamespace(**vars(asyncio) | {"sleep": sleep}))
    monkeypatch.setattr(webhook, "time", SimpleNamespace(monotonic=lambda: sum(waits)))
    table.discord.headers = {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset-After": "1.5"}
    table.discord.faults += [as_json({"retry_after": 64.5}, 429), as_json({}, 429, {"Retry-After": "7"})]
    await table.catch_up()
    assert waits == [64.5, 7, 1.5]


async def test_a_thread_is_kept_for_posts_and_edits(table):
    table.url += "?thread_id=71&wait=false"
    seq = table.roll("Undone")
    async with running(table.work()):
        await table.told(71)
        table.gm.play("undo", {"entry": seq, "reason": "Oops"})
        assert "~~" in (await table.told(71))[0]


@pytest.mark.parametrize("trouble", ["deleted", "no id"])
async def test_a_message_that_cannot_be_edited_is_left_alone(table, trouble):
    table.discord.gives_ids = trouble != "no id"
    seq = table.roll("Undone")
    await table.catch_up()
    del table.discord.messages[table.discord.channel(CHANNEL)[1].id]
    undo = table.gm.play("undo", {"entry": seq, "reason": "Oops"})["seq"]
    assert numbers(await table.catch_up()) == [undo]


async def test_a_text_that_moderation_blocks_does_not_hold_up_the_rest(table):
    seq = table.note("An insult")
    table.discord.faults += [None, as_json({"code": 200_000, "message": "Blocked"}, 400)]
    assert await table.catch_up() == [f"`#{seq}` *Discord refused this text.*"]


async def test_after_a_restore_it_says_what_is_lost_and_goes_on(table):
    server, admin = table.gm.server, {"Authorization": f"Bearer {ADMIN_KEY}"}
    kept = table.roll("Kept")
    backup = table.gm.request("GET", "export").content
    table.gm.play("undo", {"entry": kept, "reason": "Oops"})
    await table.catch_up()
    server.http.delete(table.gm.path, headers=admin)
    table.gm.token = server.http.post("/api/v1/campaigns/import", content=backup, headers=admin).json()["gms"][0][
        "token"
    ]
    table.roll("Again")
    again = table.roll("Again")
    first, lost, notice, *later = await table.catch_up()
    assert (first, numbers([lost]), numbers(later)) == (rolled(kept, "Kept"), [kept + 1], [*range(kept + 1, again + 1)])
    assert notice.endswith(f"no longer count after entry {kept}.")


async def test_relays_share_a_folder_unless_they_would_post_twice(table):
    async with running(table.work()):
        await table.told()
        with pytest.raises(FatalError, match="already running in this folder"):
            await table.work()
        table.url = table.discord.webhook(72)
        async with running(table.work()):
            await table.told(72)


async def test_the_command_goes_on_where_it_stopped_and_keeps_its_secrets(table, monkeypatch):
    monkeypatch.chdir(table.folder)
    command, first = ["discord", "relay", "--webhook", table.url], table.roll("Un")
    table.discord.faults += ["dropped"]
    with tempfile.NamedTemporaryFile("r") as output:
        process = Fork(command, environment(link=table.gm.link, lang="fr"), output, output)
        try:
            assert await table.told() == [f"`#{first}` MJ — Un (d6) : 4 → **total 4** (dés saisis à la main)"]
        finally:
            process.send_signal(signal.SIGTERM)
        assert await asyncio.to_thread(process.wait, 30) == 0
        said = output.read()
    assert numbers(await table.catch_up()) == [first]
    assert len(set(table.discord.lines(CHANNEL))) == len(table.discord.lines(CHANNEL))

    table.discord.webhooks.clear()
    table.roll("Deux")
    ended = await asyncio.to_thread(greffier, *command, link=table.gm.link)
    assert ended.returncode == 1
    assert ended.stderr.endswith("the webhook was deleted, or its address is wrong: Unknown Webhook (HTTP 404)\n")
    [file] = table.folder.glob("*.sqlite3")
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    kept = said + ended.stderr + file.read_text("latin-1")
    assert [secret for secret in (table.gm.token, "webhook-secret") if secret in kept] == []


async def test_an_address_that_is_not_one_is_named_without_being_quoted(table):
    table.url = "discord.com/api/webhooks/1/secret"
    with pytest.raises(
        FatalError, match=r"^the webhook must be an address such as https://discord.com/api/webhooks/…$"
    ):
        await table.work()
