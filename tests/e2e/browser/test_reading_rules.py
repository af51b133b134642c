"""The page on which players read the rules that their GM has written."""

from playwright.sync_api import expect

from greffier_games.custom.ready.pregens import GAME

ODD = "<b>Échec</b> & co"


def test_a_player_reads_the_servers_sentences_in_their_own_language(party):
    table, fright = party("custom"), GAME["tests"][1]
    outcomes = [fright["outcomes"][0], {**fright["outcomes"][1], "name": ODD}]
    table.api.play("custom.define", {"game": {**GAME, "tests": [{**fright, "outcomes": outcomes}]}})
    seat = table.seat(table.members[0], locale="fr-FR")
    seat.page.get_by_role("button", name=GAME["title"]).click()

    told = table.members[0].request("POST", "systems/custom/explanation?lang=fr", json={}).json()["sentences"]
    first, second, effect = (told[f"tests.0.outcomes.{path}"] for path in ("0", "1", "1.effects.0"))
    assert ODD in second
    expect(seat.dialog.get_by_role("listitem")).to_have_text([first, second + effect, effect])
    expect(seat.dialog.locator(".heading")).to_have_text(
        ["Effroi", "Force", "Adresse", "Volonté", "Esquive", "PV", "Raison"]
    )
