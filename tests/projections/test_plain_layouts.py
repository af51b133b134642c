"""A game that lays nothing out has each field of its sheets and of its shared state listed."""

from greffier_domain.screen import Screen
from greffier_projections.layouts.pieces import layouts
from greffier_projections.layouts.seen import Seen
from tests.installed import GAMES
from tests.tabletop import GM, Tabletop


def test_a_game_with_no_screen_shows_each_field_in_words(monkeypatch):
    monkeypatch.setitem(vars(GAMES.system("omnivers")), "screen", Screen())
    table = Tabletop("omnivers")
    hero = table.create("Zig", GAMES.system("omnivers").pregens[0].sheet | {"notes": "Bonsoir"})
    table.play("omnivers.set_track", {"track": 4})
    found = layouts([f"sheet:{hero}", "table:omnivers"], Seen(table.world, table.viewer(GM)), "en")
    sheet, shared = ({part["label"]: part["value"] for part in each["parts"][0]["parts"]} for each in found.values())
    assert (list(sheet), sheet["Dominant Substrat"]) == (["Dominant Substrat", "Modules", "Wounds"], "Harmonie")
    assert sheet["Modules"].startswith("Funambule (")
    assert shared["Quintessence Omniverselle"] == "4"
