"""Whatever is accepted can be exported, verified and imported, and so can what an earlier release accepted."""

import lzma
from pathlib import Path

from greffier_domain import limits
from tests.serving import Member, Server, greffier

LONG_ENTRY = Path(__file__).parents[1] / "stored" / "long-entry.jsonl.xz"
"""Exported by a release that had no limit on entries: 1,350 characters, then a definition of 200 long names."""


def rules(name_chars):
    stats, gauges = ([f"{rank}".rjust(name_chars, letter) for rank in range(100)] for letter in "sg")
    game = {
        "stats": [{"name": name} for name in stats],
        "gauges": [{"name": name, "max": 9} for name in gauges],
    }
    return {"game": {"title": "Long names", **game}}


def blank_characters(count):
    return {"system": "custom", "characters": [{"name": f"Hero {rank}", "sheet": {}} for rank in range(count)]}


def imported_gm(server, file):
    run = greffier("import", file, "--database", server.database)
    assert run.returncode == 0, run.stderr
    campaign, _, token = next(word for word in run.stdout.split() if "#token=" in word).partition("#token=")
    return Member(server, campaign.rpartition("/")[2], None, token, {})


def assert_reads_back(gm, folder):
    (file := folder / "again.jsonl").write_bytes(gm.request("GET", "export").content)
    with Server(folder / "other.sqlite3") as other:
        assert imported_gm(other, file).state()["characters"] == gm.state()["characters"]
    return max(map(len, file.read_bytes().splitlines()))


def assert_too_large(gm, type, args, detail):
    head = gm.get("me")["seq"]
    for route in ("preview", "commands"):
        reply = gm.send(type, args, route=route)
        assert (reply.status_code, reply.json()["code"]) == (413, "entry_too_large")
        assert detail in reply.json()["detail"]
    assert gm.get("me")["seq"] == head


def test_rules_that_would_make_too_large_an_entry_are_refused(sqlite_server):
    gm = sqlite_server.campaign("custom")
    gm.play("character.import", blank_characters(400))
    assert_too_large(gm, "custom.define", rules(limits.NAME_CHARS), "over 8 MiB")


def test_an_import_that_would_make_too_large_an_entry_is_refused(sqlite_server):
    gm = sqlite_server.campaign("custom")
    gm.play("custom.define", rules(limits.NAME_CHARS))
    assert_too_large(gm, "character.import", blank_characters(250), "over 8 MiB")


def test_an_undo_may_be_larger_than_any_other_entry_and_lists_only_so_many_values(sqlite_server, tmp_path):
    gm = sqlite_server.campaign("custom")
    cast = gm.play("character.import", blank_characters(225))["result"]["characters"]
    game = rules(limits.NAME_CHARS)["game"]
    gm.play("custom.define", {"game": game | {"stats": []}})
    gm.play("custom.define", {"game": game})
    defined = gm.play(
        "custom.define",
        {"game": game | {"gauges": [each | {"max": 10} for each in game["gauges"][:9]] + game["gauges"][9:]}},
    )
    args = {"entry": defined["seq"], "reason": "Mistake", "drop": []}
    foreseen, undone = gm.preview("undo", args), gm.play("undo", args)
    assert (foreseen["moved"], foreseen["moved_more"]) == (undone["moved"], undone["moved_more"])
    moved = [each["on"].removeprefix("character:") for each in undone["moved"]]
    assert set(moved) >= set(cast)
    assert len(moved) <= limits.MOVED_VALUES + len(cast) + 1
    assert undone["effects"][-1] == f"and {len(moved) + undone['moved_more'] - limits.EFFECTS_ALIKE} more"
    assert assert_reads_back(gm, tmp_path) > limits.ENTRY_BYTES


def test_no_entry_holds_more_events_of_one_character_than_its_stream_can_number(sqlite_server, tmp_path):
    gm = sqlite_server.campaign("ardri")
    hero = gm.create("ardri")

    def updates(count):
        both = [{"character": hero, "patch": {"xp": rank + 1}, "hidden": rank % 2 == 0} for rank in range(count // 2)]
        listed = [*both, *[{"character": hero, "patch": {"xp": 777}}] * (count % 2)]
        return {"system": "ardri", "characters": [], "updates": listed, "seen": gm.get("me")["seq"]}

    assert_too_large(gm, "character.import", updates(1_000), "over 999 changes")
    assert len(gm.play("character.import", updates(999))["events"]) == 999
    assert gm.state()["characters"][hero]["sheet"]["xp"] == 777
    assert_reads_back(gm, tmp_path)


def test_a_longer_entry_of_an_earlier_release_verifies_imports_and_exports(store, tmp_path):
    (file := tmp_path / "long.jsonl").write_bytes(lzma.decompress(LONG_ENTRY.read_bytes()))
    lines = file.read_bytes().splitlines()
    assert len(lines[-1]) > 32 * limits.MIB
    assert greffier("verify", "--strict", file).returncode == 0
    with Server(store) as server:
        exported = imported_gm(server, file).request("GET", "export").content
    assert exported.splitlines()[1 : len(lines)] == lines[1:]
