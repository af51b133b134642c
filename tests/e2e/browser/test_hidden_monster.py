"""A fight against a hidden monster, in a game that its GM defines."""

from playwright.sync_api import expect

from tests.e2e.browser.seats import PHONE
from tests.games.custom.skirmish import GAME


def test_a_player_reads_their_own_blow_and_no_form_offers_an_idle_modifier(visit, sqlite_server):
    api = sqlite_server.campaign("custom", entered_dice=True)
    api.play("custom.define", {"game": GAME})
    member = api.invite("Élodie")
    member.create("custom", "Brienne", {"stats": {"Might": 3}})
    ogre = api.create("custom", "Mordred", {"gauges": {"HP": 5}}, alias="The hooded man")
    player, gm = visit(member.link, **PHONE), visit(api.link)

    player.press("Strike", player.sheet)
    expect(player.dialog.locator("form > .fields label:visible")).to_have_text(["Opponent"])
    player.submit("Roll", {"Opponent": "The hooded man"}, dice="15 5")
    blow = api.entries()[-1]["seq"]
    player.go("Log")
    for told in ("facing The hooded man", "Total 18", "The hooded manHP −8"):
        expect(player.entry(blow)).to_contain_text(told)

    gm.act_on(blow, "Correct")
    expect(gm.field("Opponent")).to_be_visible()
    expect(gm.field("Modifier")).to_be_hidden()
    gm.fill({"Test": "Climb"})
    expect(gm.field("Modifier")).to_be_visible()

    lifted = api.play("character.update", {"character": ogre, "alias": None})["seq"]
    expect(player.entry(lifted)).to_contain_text("The hooded man is Mordred")
