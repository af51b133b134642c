"""The server's moves, as buttons."""

import asyncio

import pytest

from greffier_discord import limits
from tests.discord.club import CHANNEL
from tests.games.aventures.fighter import SHEET

NOT_YOURS = "This move is not yours, or it has been played."


@pytest.fixture
async def ana(club):
    await club.tie("aventures", "aube")
    ana = await club.player("Ana")
    ana.hero = ana.api.create("aventures", "Alix")
    return ana


def ask(club, character, note, **envelope):
    command = {"type": "aventures.test", "args": {"character": character, "stat": "mental"}}
    return club.api.play("request", {"command": command, "note": note}, **envelope)["result"]["request"]


def answers(club):
    return [entry["command"]["args"] for entry in club.api.entries() if entry["command"]["type"] == "answer"]


async def test_only_its_player_can_press_a_button_and_a_double_click_plays_once(club, ana):
    bob = await club.player("Bob")
    await club.gm.slash("aventures test", stat="mental", character="Alix", ask=True)
    prompt = await club.prompt("The GM asks")
    assert (prompt.content, prompt.buttons) == (f"<@{ana.id}> **The GM asks: Test · Mental**", ["Roll"])
    for other in (bob, club.gm):
        assert (await other.press(prompt, "Roll")).text.startswith(NOT_YOURS)
    assert "You are not at this table yet" in (await club.user("Eve").press(prompt, "Roll")).text
    clicks = await asyncio.gather(ana.press(prompt, "Roll"), ana.press(prompt, "Roll"))
    assert sorted(click.text[: len(NOT_YOURS)] for click in clicks) == ["", NOT_YOURS]
    assert len(answers(club)) == 1
    await club.discord.until(lambda: not club.prompts())


async def test_buttons_and_forms_outlive_a_restart_which_mentions_nobody_again(club, ana):
    request = ask(club, ana.hero, "First")
    first = await club.prompt("First")
    form = await ana.pick(first, "With options…", "Roll")
    await club.stop()
    ask(club, ana.hero, "Second")
    await club.start()
    second = await club.prompt("Second")
    assert [(prompt.id, prompt.pings) for prompt in club.prompts()] == [(first.id, [ana.id]), (second.id, [ana.id])]
    await form.submit(Skill="Forge")
    await ana.press(second, "Roll")
    assert answers(club)[0] == {"request": request, "character": ana.hero, "args": {"skill": "Forge"}}
    assert len(answers(club)) == 2


async def test_a_player_can_turn_mentions_off_and_nobodys_text_mentions_anyone(club, ana):
    await ana.slash("mentions", on=False)
    ask(club, ana.hero, f"@everyone <@{ana.id}>")
    ask(club, ana.hero, "Whisper", visibility="private")
    assert (await club.prompt("everyone")).content.count(f"<@{ana.id}>") == 1
    assert (await club.prompt("Whisper", ana.id)).is_silent
    assert [message.pings for message in club.discord.messages.values() if message.pings] == []


async def test_a_move_that_changes_hands_mentions_its_new_player(club, ana):
    bob = await club.player("Bob")
    ask(club, ana.hero, "Listen")
    await club.prompt(f"<@{ana.id}>")
    club.api.play("character.update", {"character": ana.hero, "owner": bob.api.id})
    await club.prompt(f"<@{bob.id}>")
    assert [prompt.pings for prompt in club.prompts()] == [[bob.id]]


async def test_a_secret_move_goes_to_its_players_direct_messages_and_leaves_no_trace_in_the_channel(club, ana):
    await club.line(3)
    before = len(club.discord.traffic)
    ask(club, ana.hero, "Poison", visibility="private")
    prompt = await club.prompt("Poison", ana.id)
    assert (prompt.content, prompt.is_silent) == (f"<#{CHANNEL}> **The GM asks: Test · Mental — Poison**", False)
    assert (await ana.press(prompt, "Roll")).text.endswith("-# private")
    await club.discord.until(lambda: not club.prompts(ana.id))
    assert [path for _, path, _ in club.discord.traffic[before:] if f"/channels/{CHANNEL}/" in path] == []


async def test_a_gm_plays_hidden_characters_one_after_the_other_from_moves(club, ana):
    club.discord.closed_channels[club.gm.id] = (403, 50_007)
    for name in ("Vorlag", "Zed"):
        club.api.create("aventures", name, SHEET, alias=f"Stranger {name[-1]}")
    club.api.play("aventures.start_combat")
    assert {*(await club.prompt("Alix to attack")).buttons[:2]} == {"Stranger g", "Stranger d"}
    first, second = (move["prompt"] for move in club.api.get("waiting")["moves"])
    shown = await club.gm.pick((await club.gm.slash("moves")).messages[0], "Your other moves…", second)
    assert shown.text == f"**{second}**"
    shown = await shown.press("Pass")
    assert shown.text == f"**{first}**"
    assert (await shown.press("Pass")).text == ""
    assert (await club.gm.slash("moves")).text == "Nothing waits for you."
    assert [name for name in ("Vorlag", "Zed") if name in str(club.discord.channel(CHANNEL))] == []


async def test_a_horde_is_one_notification_and_a_bounded_number_of_messages(club, ana):
    goblins = [{"name": f"Goblin {n}", "sheet": SHEET} for n in range(limits.MOVES_PER_PLAYER + 2)]
    club.api.play("character.import", {"system": "aventures", "characters": goblins})
    club.api.play("aventures.start_combat")
    await club.discord.until(lambda: len(club.prompts()) > limits.MOVES_PER_PLAYER)
    form = await ana.press(await club.prompt("Alix to attack"), "Another target…")
    assert len(club.prompts()) == limits.MOVES_PER_PLAYER + 1
    assert sorted(user for prompt in club.prompts() for user in prompt.pings) == [club.gm.id, ana.id]
    await form.submit(Opponent=(target := form.fields["Opponent"]["options"][-1]["label"]))
    assert f"Alix attacks {target};" in club.api.entries()[-1]["text"]


async def test_choices_past_the_buttons_are_in_a_menu_and_a_text_is_typed_in_a_form(club, ana):
    rival = club.api.create("aube")
    sheet = club.api.state()["characters"][rival]["sheet"]
    weapons = [{"name": f"{n} " + "Sabre " * 18 + "!", "damage": 1} for n in range(20)]
    fighter = ana.api.create("aube", "Tess", sheet | {"weapons": weapons})
    club.api.play("aube.start_duel", {"characters": [fighter, rival], "first": fighter})
    prompt = await club.prompt("Tess to attack")
    await (await ana.pick(prompt, "More choices…", "Item")).submit("Grappin")
    assert club.api.entries()[-1]["command"]["args"]["item"] == "Grappin"


async def test_a_contest_comes_to_the_gm_as_a_move_whose_undo_is_previewed(club, ana):
    await ana.slash("roll", dice="d6")
    await ana.slash("contest", reason="Cocked")
    preview = await club.gm.press(await club.prompt("Ana contests entry 4: Cocked"), "Undo…")
    await (await preview.press("Undo entry 4")).submit("Agreed")
    assert (await club.line(4)).content.endswith("~~\n-# undone by MJ (entry 6): Agreed")
