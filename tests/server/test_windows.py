"""What differs on Windows, as far as Linux can stand in for it. `.ci/windows` tries the same things under Wine."""

import errno
import os
import re
import sys
from pathlib import Path, PureWindowsPath
from types import SimpleNamespace

import pytest
import typer
from platformdirs import macos, unix, windows

from greffier_server import cli, files, settings, shell
from greffier_server.cli import discord
from greffier_server.cli.questions import as_flags
from tests.serving import greffier

ROOT = Path(__file__).parents[2]
WINDOWS = SimpleNamespace(platform="win32")


@pytest.fixture
def run(monkeypatch):
    """The command line, in this process. It gives what the command exits with."""
    monkeypatch.setattr(cli.gc, "set_threshold", lambda _: None)

    def run(*args):
        monkeypatch.setattr(sys, "argv", ["greffier", *map(str, args)])
        with pytest.raises(SystemExit) as end:
            cli.main()
        return end.value.code

    return run


@pytest.fixture
def held(monkeypatch):
    """For each file that another program has open: how many more times Windows refuses to replace it."""
    refusals, rename = {}, os.replace

    def replace(source, target):
        if refusals.get(Path(target), 0) > 0:
            refusals[Path(target)] -= 1
            raise PermissionError(errno.EACCES, "Access is denied", str(source), None, str(target))
        rename(source, target)

    monkeypatch.setattr(Path, "replace", replace)
    monkeypatch.setattr(files, "sys", WINDOWS)
    monkeypatch.setattr(files, "time", SimpleNamespace(sleep=lambda _: None))
    return refusals


@pytest.fixture(scope="module")
def gm(sqlite_server):
    return sqlite_server.campaign("ardri")


def test_an_argument_is_taken_as_typed(gm, run, monkeypatch, tmp_path):
    monkeypatch.setattr(typer.core, "os", SimpleNamespace(**vars(os) | {"name": "nt"}))
    monkeypatch.chdir(tmp_path)
    (tmp_path / "out.txt").touch()
    for label in ("out.*", "~", "$PATH"):
        assert run("roll", "1d6", "--label", label, "--link", gm.link) == 0
        assert gm.entries()[-1]["command"]["args"]["label"] == label


@pytest.mark.parametrize("command", ["backup", "export", "replay", "roster export", "roster template"])
def test_a_file_that_is_open_is_left_whole_with_a_sentence_then_replaced_once_closed(command, gm, run, held, tmp_path):
    store, campaign = ["--database", gm.server.database], tmp_path / "campaign.jsonl"
    campaign.write_bytes(gm.request("GET", "export").content)
    options = {
        "backup": store,
        "export": [gm.campaign, *store, "--output"],
        "replay": [campaign, "--output"],
        "roster export": ["--link", gm.link],
        "roster template": ["--system", "ardri"],
    }
    (target := tmp_path / "Été.csv").write_bytes(b"earlier")
    held[target] = 100
    assert run(*command.split(), *options[command], target) == (
        f"greffier: cannot use {target}: it is in use, or protected. "
        "If another program has it open, close that program and try again"
    )
    assert (target.read_bytes(), set(tmp_path.iterdir())) == (b"earlier", {campaign, target})
    held[target] = 2  # As an antivirus does.
    assert run(*command.split(), *options[command], target) == 0
    assert len(target.read_bytes()) > len(b"earlier")


def test_a_path_is_shown_as_it_is_typed(tmp_path):
    missing = tmp_path / r"Users\Zoé\l'été.jsonl"
    for command in ("verify", "replay"):
        assert greffier(command, missing).stderr == f"greffier: cannot use {missing}: No such file or directory\n"


def test_a_folder_is_not_said_to_be_in_use(held, tmp_path):
    refusal = PermissionError(errno.EACCES, "Permission denied", str(tmp_path))
    assert files.in_words(refusal) == f"cannot use {tmp_path}: it is a folder"


def test_a_printed_command_can_be_pasted_into_powershell(monkeypatch):
    monkeypatch.setattr(shell, "sys", WINDOWS)
    assert as_flags([("choose", "l'âme:ignore"), ("seen", "4")]) == '--choose "l\'âme:ignore" --seen 4'
    words = [r"C:\Zoé\a.db", r"C:\R&D\a.db", "C:\\Mes jeux\\", 'a "b"', ""]
    assert shell.for_the_shell(words) == r'C:\Zoé\a.db "C:\R&D\a.db" "C:\Mes jeux\\" "a ""b""" ""'


def test_the_store_is_where_it_always_was_and_where_the_docs_say(monkeypatch):
    monkeypatch.setattr(windows, "get_win_folder", lambda _: "%LOCALAPPDATA%")
    monkeypatch.delenv("GREFFIER_DATABASE", raising=False)
    monkeypatch.delenv("XDG_DATA_HOME", raising=False)
    found = []
    for system in (windows.Windows, macos.MacOS, unix.Unix):
        monkeypatch.setattr("platformdirs.PlatformDirs", system)
        folder = str(settings.StoreSettings().path.parent).replace(str(Path.home()), "~")
        found.append(str(PureWindowsPath(folder)) if system is windows.Windows else folder)
    assert found == [
        r"%LOCALAPPDATA%\greffier\greffier",
        "~/Library/Application Support/greffier",
        "~/.local/share/greffier",
    ]
    assert [folder for folder in found if f"`{folder}`" not in (ROOT / "docs/app.md").read_text("utf-8")] == []


def test_the_bot_takes_its_token_from_a_flag_or_a_variable(run, monkeypatch):
    monkeypatch.setattr("greffier_discord.bot.app.serve", lambda token, *_: token)
    monkeypatch.setattr(discord, "_run", (tokens := []).append)
    monkeypatch.setenv("GREFFIER_DISCORD_TOKEN", "of.the.variable\n")
    assert (run("discord", "bot"), run("discord", "bot", "--token", "of.the.flag")) == (0, 0)
    assert tokens == ["of.the.variable", "of.the.flag"]


def test_no_page_gives_a_command_that_powershell_would_refuse_or_garble():
    """That is `NAME=value greffier`, or output that is sent to a file."""
    unfit = re.compile(r"^ *(?:[A-Z_]+=.* greffier .*|greffier [^#\n]* [<>] .*)", re.MULTILINE)
    pages = [*ROOT.glob("README*.md"), *(ROOT / "docs").rglob("*.md")]
    assert [(page.name, line) for page in pages for line in unfit.findall(page.read_text("utf-8"))] == []
