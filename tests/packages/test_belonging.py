"""A class belongs to the game that lists it, wherever it is defined."""

from tests.serving import Server, greffier
from tests.tightrope import source

LISTED = "mechanics=[sys.modules[__name__]]"


def walker_of(gm):
    args = {"name": "Zoé", "system": "tightrope", "sheet": {"poise": 5}}
    return {"character": gm.play("character.create", args)["result"]["character"]}


def play_then_replace(site, tmp_path, first, then):
    """A campaign that one package played opens and verifies under another."""
    database, file = tmp_path / "greffier.sqlite3", tmp_path / "campaign.jsonl"
    site.install("rope", first)
    with Server(database) as server:
        gm = server.campaign("tightrope")
        walker = walker_of(gm)
        gm.play("tightrope.walk", walker, dice=[6])
        before = gm.state(), gm.entries()
    site.uninstall("rope")
    site.install("wire", then)
    with Server(database) as server:
        gm = gm.on(server)
        assert (gm.state(), gm.entries()) == before
        assert [event["type"] for event in gm.play("tightrope.walk", walker)["events"]] == ["StepTried"]
        file.write_bytes(gm.request("GET", "export").content)
    assert greffier("verify", file).stdout.startswith("Sound: 4 entries")
    return file.read_text(encoding="utf-8")


def test_a_module_path_decides_nothing_and_is_never_stored(site, tmp_path):
    disguise = 'for kind in (Sheet, StepTried, Walk):\n    kind.__module__ = "greffier_games.ardri.action"\n'
    stored = play_then_replace(site, tmp_path, source(("SYSTEM = ", f"{disguise}SYSTEM = ")), source())
    assert [word for word in ("ardri", "greffier_domain", "wire") if word in stored] == []


def test_an_event_stays_registered_when_its_own_game_or_another_subclasses_it(site, tmp_path):
    heir = source(
        ('key="tightrope"', 'key="slackline"'),
        ("tightrope.walk", "slackline.walk"),
        ("import sys\n", "import sys\nimport wire\n"),
        ("SYSTEM = ", "class Bounced(wire.StepTried):\n    pass\nInherited = wire.StepTried\nSYSTEM = "),
    )
    (site.folder / "wire.py").write_text(source(), encoding="utf-8")
    site.install("slack", heir, key="slackline")
    play_then_replace(site, tmp_path, source(), source(("SYSTEM = ", "class Leapt(StepTried):\n    pass\nSYSTEM = ")))
    assert greffier("games").returncode == 0


def test_an_event_that_its_game_does_not_list_is_never_stored(site, tmp_path):
    site.install("rope", source((LISTED, "mechanics=[Walk]")))
    with Server(tmp_path / "greffier.sqlite3") as server:
        gm = server.campaign("tightrope")
        walker = walker_of(gm)
        before = gm.state(), gm.entries()
        # The server closes a connection that has met a fault, so it must not be used again.
        walk = {"id": "walk", "type": "tightrope.walk", "args": walker, "dice": [6]}
        assert gm.request("POST", "commands", {"Connection": "close"}, json=walk).status_code == 500
        assert (gm.state(), gm.entries()) == before
        assert gm.play("note", {"text": "On continue."})["seq"] == 3
        assert "StepTried belongs to no installed game: list it in the System's mechanics" in server.output()
