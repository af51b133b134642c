"""What the pages about Discord say is true."""

import re
from pathlib import Path

import pytest

from greffier_discord import limits
from greffier_discord.bot.catalogue import Catalogue
from greffier_discord.bot.commands import COMMANDS
from greffier_discord.bot.commands.games import commands_of

ROOT = Path(__file__).parents[2]


def page(name):
    return (ROOT / "docs" / name).read_text("utf-8")


def names(commands, language):
    return {
        f"{command.name[language]} {each.name[language]}" if each else command.name[language]
        for command in commands
        for each in command.subcommands or [None]
    }


def test_every_limit_is_in_the_table_with_its_value():
    rows = re.findall(r"\| ([\d,]+) \| `(\w+)` \|", page("discord.md"))
    constants = {name: value for name, value in vars(limits).items() if name.isupper()}
    assert {name: int(number.replace(",", "")) for number, name in rows} == constants


def test_every_command_is_in_the_table_under_both_its_names():
    english, french = zip(*re.findall(r"^\| `/(.+?)` \| `/(.+?)` \|", page("discord.md"), re.MULTILINE), strict=True)
    assert (set(english), set(french)) == (names(COMMANDS, "en"), names(COMMANDS, "fr"))


@pytest.mark.parametrize(("name", "language"), [("play-online.md", "en"), ("jouer-en-ligne.md", "fr")])
def test_a_guide_names_only_commands_that_exist(sqlite_server, name, language):
    games = Catalogue(sqlite_server.http.get("/api/v1/systems").json()).games.values()
    known = names([*COMMANDS, *(command for game in games for command in commands_of(game))], language)
    named = set(re.findall(r"`/([\w-]+(?: [a-z][\w-]+)?)[` ]", page(name)))
    assert (bool(named), named - known) == (True, set())
