"""Slash commands, with each user's own rights, for any game."""

import re

from greffier_discord import limits
from greffier_discord.bot.catalogue import Game
from greffier_discord.bot.commands.games import commands_of
from greffier_discord.bot.sheets import sheet_lines
from greffier_discord.bot.slash import declared
from greffier_discord.text import Text
from greffier_server.client import Unreachable
from greffier_server.client.transport import Transport
from tests.discord import shapes
from tests.discord.stand_in import GUILD
from tests.games.aventures.fighter import SHEET
from tests.installed import GAMES


def last_command(club):
    command = club.api.entries()[-1]["command"]
    return command["type"], command["args"]


def define_custom(api):
    [move] = [move for move in GAMES.system("custom").demo if move.type == "custom.define"]
    api.play(move.type, move.args)


async def test_an_interaction_that_is_delivered_twice_rolls_once_even_across_a_restart(club):
    await club.tie("aube")
    payload = club.gm.payload(2, club.gm.command("roll", {"dice": "3d100"}))
    await club.gm.send(payload)
    await club.gm.send(payload)
    await club.stop()
    await club.start()
    await club.gm.send(payload)
    assert [entry["command"]["id"] for entry in club.api.entries()[1:]] == [f"discord-{payload['id']}"]
    assert len(club.lines) == 1


async def test_a_secret_result_is_for_those_who_may_see_it_and_never_in_the_channel(club):
    await club.tie("aube")
    ana, bob = await club.player("Ana"), await club.player("Bob")
    private = await ana.slash("roll", dice="d6", label="Poison", secret="private")
    blind = await ana.slash("roll", dice="d6", label="Trap", secret="blind")
    assert re.fullmatch(r"`#4` Ana — Poison \(d6\): (\d) → \*\*total \1\*\*\n-# private", private.text)
    assert blind.text == "`#5` Done. Only the GM sees the result."
    await bob.slash("roll", dice="d6")

    def secrets_in(text):
        return re.findall("Poison|Trap", text)

    logs = [secrets_in((await user.slash("log")).text) for user in (club.gm, ana, bob)]
    assert (logs, secrets_in(str(club.lines))) == ([["Poison", "Trap"], ["Poison"], []], [])
    assert secrets_in(str(await bob.complete("contest", entry=""))) == []


async def test_a_player_has_a_players_rights_and_sight(club):
    await club.tie("aventures")
    ana = await club.player("Ana")
    ana.api.create("aventures", "Alix", SHEET)
    club.api.create("aventures", "Vorlag", SHEET, alias="A stranger")
    club.api.create("aventures", "Dragon", SHEET, offstage=True)
    assert await ana.complete("aventures attack", opponent="") == ["A stranger", "Alix"]
    assert await ana.complete("aventures attack", character="") == ["Alix"]
    assert await club.gm.complete("aventures attack", character="") == ["Alix", "Dragon", "Vorlag"]
    answers = [
        await ana.slash("sheet", character="stranger"),
        await ana.slash("sheet", character="Dragon"),
        await ana.slash("aventures-gm start-combat"),
        await ana.slash("undo", entry=3),
        await club.gm.slash("aventures test", stat="mental"),
        await club.gm.slash("aventures test", stat="mental", character="a"),
    ]
    assert [answer.text for answer in answers] == [
        "### A stranger\nThis sheet is hidden from the players.",
        "Character: “Dragon” is not on the list.",
        "Only the GM can do that.",
        "Only the GM can do that.",
        "Fill in the option “character”.",
        "Character: “a” could mean Alix, Dragon, Vorlag.",
    ]
    assert "PV **" in (await club.gm.slash("sheet", character="Vorlag")).text


async def test_every_installed_game_has_its_commands_and_its_sheets(club):
    await club.tie(*GAMES.systems)
    define_custom(club.api)
    declared = {
        f"{name.removesuffix('-gm')}.{each['name'].replace('-', '_')}"
        for name, command in club.discord.commands[str(GUILD)].items()
        for each in command["options"]
    }
    sendable = {name for name, kind in GAMES.commands.items() if kind.role != "server"}
    of_games = {name for name in sendable if name.partition(".")[0] in GAMES.systems}
    assert of_games - declared == {"ardri.compete", "ardri.coordinate", "custom.define"}

    sheets = {}
    for game in GAMES.systems:
        sheets[game] = (await club.gm.slash("sheet", character=club.api.create(game))).text.splitlines()
    assert sheets["aube"] == [
        "### Ysane Korrel",
        "PV **40**/40 · PF **12**/12",
        "Habileté **65%** · Vigueur **45%** · Intelligence **60%** · Volonté **55%**",
        "__Weapons__: Sabre laser **8\u00a0PV**",
        "__Powers__: Poussée **1d6+3\u00a0PV** (3 PF)",
    ]
    assert sheets["arthurian"][2].startswith("__Gifts__: Arts **2** · Combat **5**")
    assert [game for game, lines in sheets.items() if len(lines) < 3] == []


async def test_a_game_that_its_gm_defines_is_played_with_its_own_words(club):
    await club.tie("custom", locale="fr")
    define_custom(club.api)
    hero, ana = club.api.create("custom", offered=True), await club.player("Ana", "fr")
    assert await ana.complete("personnage", personnage="") == ["Irène (proposé par le MJ)"]
    await ana.slash("personnage", personnage=hero)
    assert await ana.complete("custom faire-un-jet", jet="e") == ["Épreuve", "Effroi"]
    await ana.slash("custom faire-un-jet", jet="epreuve", caractéristique="volonté", modificateur=5)
    assert last_command(club) == (
        "custom.test",
        {"character": hero, "test": "Épreuve", "stat": "Volonté", "modifier": 5},
    )
    for typed, change in (("−2", -2), ("-1d4", "-1d4")):
        await ana.slash("custom modifier-une-jauge", jauge="Raison", variation=typed)
        assert last_command(club) == ("custom.gauge", {"character": hero, "gauge": "Raison", "change": change})


async def test_a_game_that_is_added_later_gets_its_commands_and_a_list_is_completed_item_by_item(club):
    await club.tie("aube")
    club.api.play("campaign.configure", {"systems": ["aube", "omnivers"]})
    await club.discord.until(lambda: "omnivers" in club.discord.commands[str(GUILD)])
    club.api.create("omnivers")
    assert await club.gm.complete("omnivers act", modules="Funambule, rap") == ["Funambule, Rapière"]
    await club.gm.slash("omnivers act", substrate="harmonie", modules="Funambule, Rapière")
    assert last_command(club)[1]["modules"] == ["Funambule", "Rapière"]


def test_a_game_of_any_size_fits_discords_limits():
    words = {"fr": "Un très long nom, le même pour tous " * 4, "en": "A very long name " * 8}
    args = {"properties": {f"Field_{n}": {"type": "string"} for n in range(30)}, "required": ["Field_29"]}
    command = {"caption": words, "role": "player", "gm_args": [], "args": args}
    commands = {f"big.do_{n}": command if n < 5 else command | {"args": {}} for n in range(40)}
    game = Game("big", Text.of(words), dict.fromkeys(args["properties"], words), commands, [])
    groups = declared(list(commands_of(game)))
    shapes.check("PUT", "/applications/{application_id}/commands", groups)
    assert [each["name"] for group in groups for each in group["options"]] == [f"do-{n}" for n in range(40)]


def test_a_sheets_words_stay_text_and_its_extras_follow():
    values = {"Aplomb": "−1", "Tours": "*Salto*"}
    parts = [{"kind": "stat", "label": label, "value": value} for label, value in values.items()]
    character = {"name": "Zig", "extras": [{"name": "Or", "value": 3, "maximum": 9}]}
    assert list(sheet_lines(character, {"parts": [*parts, {"kind": "of a later release"}]}, "fr")) == [
        "### Zig",
        r"Aplomb **−1** · Tours **\*Salto\***",
        "__Jauges et compteurs__ : Or **3**/9",
    ]


def test_an_erased_name_shows_without_its_number():
    character = {"name": "[…53]", "conditions": [{"name": "[…53.2]"}]}
    assert list(sheet_lines(character, None, "en"))[:2] == [r"### \[…\]", r"__Conditions__: \[…\]"]


def test_conditions_show_even_on_a_hidden_sheet():
    character = {"name": "Zig", "down": True, "conditions": [{"name": "Stunned", "rounds": 2}, {"name": "Prone"}]}
    assert list(sheet_lines(character, None, "en")) == [
        "### Zig",
        "__Conditions__: Down · Stunned (2 rounds) · Prone",
        "This sheet is hidden from the players.",
    ]


async def test_odds_and_saved_rolls(club):
    await club.tie("aventures")
    ana = await club.player("Ana", "fr")
    hero = ana.api.create("aventures")
    ana.api.play("roll.save", {"character": hero, "name": "Dégâts", "notation": "2d6"})
    head = len(club.api.entries())
    assert (await ana.slash("chances", dés="1d100<=@mental")).text.splitlines()[1] == "Réussite : **45\u00a0%**"
    assert (await ana.slash("chances", dés="dégâts")).text == (
        "**2d6**\nEn moyenne **7**, et au moins quatre fois sur cinq entre **4** et **10**"
    )
    assert (await ana.slash("aventures test", stat="mental", modifier=10, odds=True)).text.splitlines()[1:] == [
        "Réussite : **55\u00a0%**",
        "Seuil : **55** (Mental 45, Modificateur 10)",
        "Réussite critique **5\u00a0%** · Échec critique **5\u00a0%**",
    ]
    assert "il manque le nombre de faces" in (await ana.slash("lancer", dés="2d")).text
    assert len(club.api.entries()) == head
    assert [await ana.complete("lancer", dés=typed) for typed in ("d", "d6")] == [["d", "Dégâts (2d6)"], []]
    await ana.slash("lancer", dés="Dégâts")
    assert last_command(club) == ("roll", {"character": hero, "label": "Dégâts", "notation": "2d6"})
    club.api.play("character.update", {"character": hero, "hidden": True})
    await club.gm.slash("roll", dice="Dégâts", character=hero)
    assert last_command(club) == ("roll", {"character": hero, "label": "Dégâts", "notation": "2d6", "saved": True})


async def test_an_undo_loses_only_what_its_preview_showed(club):
    await club.tie("aventures")
    hero = club.api.create("aventures", "Alix")
    preview = await club.gm.slash("undo", entry=2)
    assert preview.text.startswith("**Will be undone**\n- `#2` Alix ")
    form = await preview.press("Undo entry 2")
    club.api.play("aventures.test", {"character": hero, "stat": "mental"})
    again = await form.submit("Twice")
    assert again.text.startswith("Play has moved on since the preview.")
    assert "- `#3` Alix — Mental" in again.text
    assert (await (await again.press("Undo entry 2")).submit("Twice")).text == ""
    assert last_command(club) == ("undo", {"entry": 2, "reason": "Twice", "drop": [3]})
    assert ["~~" in line for line in club.lines] == [True, True, False]


async def test_a_reroll_is_decided_in_its_place_and_the_gm_may_strike_out_what_would_stand(club):
    await club.tie("aventures")
    hero, foe = (club.api.create("aventures", name, SHEET) for name in ("Alix", "Ogre"))
    club.api.play("aventures.attack", {"character": hero, "opponent": foe, "automatic": True, "damage": "1d2"})
    damage = club.api.play("aventures.damage", {"character": hero}, dice=[2])["seq"]
    heal, wound = (club.api.play(f"aventures.{kind}", {"character": foe, "pv": 4}) for kind in ("heal", "wound"))

    preview = await club.gm.slash("reroll")
    assert [line[:16] for line in preview.text.splitlines()] == [
        "**Will be rolled",
        f"- `#{damage}` Alix — Da",
        "**Will stand, wi",
        f"- `#{heal['seq']}` Ogre is h",
    ]
    preview = await club.gm.pick(preview.messages[-1], "Undo another too…", f"#{heal['seq']} {heal['text']}")
    await (await preview.press(f"Reroll entry {damage}")).submit("Cocked die")
    assert last_command(club) == ("reroll", {"entry": damage, "reason": "Cocked die", "drop": [heal["seq"]]})
    [die] = club.api.entries()[-1]["dice"]
    assert club.api.state()["characters"][foe]["sheet"]["pv"] == 10 - die["face"] - 4
    assert f"undone along with entry {damage} by MJ" in (await club.line(heal["seq"])).content
    assert f"PV left: {6 - die['face']}" in (await club.line(wound["seq"])).content


async def test_a_contested_roll_is_rerolled_from_its_prompt_and_the_reason_starts_empty(club):
    await club.tie("aventures")
    ana = await club.player("Ana")
    seq = ana.api.play("roll", {"notation": "d20"})["seq"]
    await ana.slash("contest", reason="Gil cheats")
    preview = await (await club.gm.slash("moves")).press("Undo…")
    form = await (await preview.press("Reroll instead…")).press(f"Reroll entry {seq}")
    assert form.fields["Reason"].get("value") is None
    await form.submit("Cocked die")
    assert (last_command(club)[0], club.api.state()["contests"]) == ("reroll", {})


async def test_outages_of_discord_lose_nothing_and_repeat_nothing(club):
    await club.tie("aube")
    club.discord.faults += [503, "dropped", "lost reply"]
    await club.gm.slash("roll", dice="d6")
    await club.discord.drop_gateway()
    await club.gm.slash("roll", dice="d6")
    assert [line[:4] for line in club.lines] == ["`#2`", "`#3`"]
    assert club.discord.sessions == ["identify", "resume"]


async def test_a_user_is_told_that_the_server_is_away(club, monkeypatch):
    async def away(*_, **__):
        raise Unreachable("cannot reach it")

    await club.tie("aube")
    monkeypatch.setattr(Transport, "request", away)
    assert (await club.gm.slash("roll", dice="d6")).text == "The Greffier server does not answer. Nothing was played."
    assert await club.gm.complete("sheet", character="") == []


async def test_a_result_that_the_channel_cannot_show_is_told_to_its_author_meanwhile(club, monkeypatch):
    await club.tie("aube")
    monkeypatch.setattr(limits, "CHANNEL_SECONDS", 0)
    club.discord.closed_channels[club.gm.channel] = (403, 50_013)
    assert "the channel does not show it yet" in (await club.gm.slash("roll", dice="d6")).text
    club.discord.closed_channels.clear()
    await club.line(2)
