"""A duel and a fight, each with an undo, played in Discord by buttons alone while a browser follows live."""

import shutil

import pytest
from playwright.async_api import async_playwright, expect

from tests.conftest import missing
from tests.e2e.browser.conftest import BROWSERS, QUIET
from tests.installed import GAMES

MOST_MOVES = 300


@pytest.fixture
async def page():
    found = next(filter(None, map(shutil.which, BROWSERS)), None) or missing("This test needs Chromium on the PATH.")
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=found, args=QUIET)
        yield await browser.new_page(locale="fr-FR", reduced_motion="reduce")
        await browser.close()


async def next_prompt(club, users):
    """Waits until the channel offers the newest move that play is waiting for. Gives nothing if there is none."""
    moves = [(move, user) for user in users for move in user.api.get("waiting")["moves"] if "optional" not in move]
    if not moves:
        return None
    move, user = max(moves, key=lambda each: each[0]["since"])
    found = await club.discord.until(lambda: [each for each in club.prompts() if move["id"] in str(each.components)])
    assert found[0].content.startswith(f"<@{user.id}> ")
    return user, found[0]


async def undo_the_last_roll(club, player):
    seq = max(entry["seq"] for entry in club.api.entries() if entry["dice"])
    form = await (await player.press(await club.line(seq), "⋯")).press("Contester…")
    await form.submit("Dé cassé")
    preview = await club.gm.press(await club.prompt("Dé cassé"), "Annuler…")
    assert f"- `#{seq}` " in preview.text
    await (await preview.press(f"Annuler l’entrée n° {seq}")).submit("Agreed")
    assert "~~" in (await club.line(seq)).content


async def play_out(club, users):
    """Everyone presses their first button, which attacks or defends, until nothing waits."""
    start, has_undone = len(club.api.entries()), False
    for _ in range(MOST_MOVES):
        if not (found := await next_prompt(club, users)):
            return
        user, prompt = found
        assert (await user.press(prompt, prompt.buttons[0])).text == ""
        if not has_undone and any(entry["dice"] for entry in club.api.entries()[start:]):
            has_undone = True
            await undo_the_last_roll(club, users[1])
    pytest.fail("it never ended")


def create_frail(member, game, name, **changes):
    """So that the end comes soon, whatever the dice."""
    member.create(game, name, GAMES.system(game).pregens[0].sheet | changes)


async def test_an_aube_duel_and_an_aventures_fight(club, page):
    await club.tie("aube", "aventures", locale="fr")
    ana, bob = await club.player("Ana", "fr"), await club.player("Bob", "fr")
    club.gm.api, users = club.api, [club.gm, ana, bob]
    await page.goto(club.api.invite("Sam", "spectator").link)
    await expect(page.locator(".entries .entry")).to_have_count(4, timeout=30_000)

    create_frail(ana.api, "aube", "Ysane", pv=9)
    create_frail(bob.api, "aube", "Dhorr", pv=9)
    await ana.slash("aube lancer-un-duel", personnages="Ysane, Dhorr")
    await play_out(club, users)
    [duel] = club.api.get("duels")["duels"]
    assert (duel["status"], "winner" in duel) == ("ended", True)

    create_frail(ana.api, "aventures", "Alix", pv=4, armour=[])
    create_frail(club.api, "aventures", "Gobelin", pv=4, armour=[])
    await club.gm.slash("aventures-mj commencer-un-combat")
    await play_out(club, users)

    entries = club.api.entries()
    assert entries[-1]["command"]["type"] == "aventures.end_combat"
    assert [entry["command"]["type"] for entry in entries].count("undo") == 2
    await club.discord.until(lambda: all("Facultatif" in prompt.content for prompt in club.prompts()))
    told = [line for line in club.lines if line.startswith("`#")]
    assert [(int(line[2:].partition("`")[0]), "~~" in line) for line in told] == [
        (entry["seq"], entry["status"] == "undone") for entry in entries[1:]
    ]
    await expect(page.locator(f'.entries .entry[data-key="{len(entries)}"]')).to_be_attached(timeout=30_000)
    shown = await page.locator(".entries .entry").evaluate_all(
        "all => all.map(entry => [Number(entry.dataset.key), entry.classList.contains('undone')])"
    )
    assert shown == [[entry["seq"], entry["status"] == "undone"] for entry in reversed(entries)][: len(shown)]
