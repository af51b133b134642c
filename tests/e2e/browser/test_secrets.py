"""Whispers, private rolls and offstage characters, and who each form says will see them."""

from playwright.sync_api import expect

PRIVATE = "Private: the player and the GM"


def test_a_gms_private_roll_goes_to_the_characters_player_and_is_not_copied_for_the_group(party):
    table = party("ardri")
    gm = table.gm
    gm.press(table.names[0], gm.card(table.names[0]))
    gm.press("Force", gm.sheet)
    expect(gm.dialog.locator(".audience")).to_have_text("The whole table will see it.")
    gm.dialog.get_by_text("Secrecy and real dice").click()
    gm.fill({"Who sees it": PRIVATE})
    expect(gm.dialog.locator(".audience")).to_have_text("Only these will see it: the GM, Élodie.")
    gm.submit("Roll")
    seq = table.api.entries()[-1]["seq"]
    assert ["hidden" in member.entries()[-1] for member in table.members] == [False, True]

    gm.act_on(seq, "Markdown")
    expect(gm.page.locator(".toast")).to_contain_text("the players’ version")
    assert table.names[0] not in gm.clipboard()
    gm.fill({"With the GM’s secrets": True})
    gm.press("Markdown", gm.dialog)
    expect(gm.page.locator(".toast")).to_have_text("Copied: Markdown")
    assert table.names[0] in gm.clipboard()


def test_a_player_whispers_and_answers_a_secret_request_knowing_who_will_see(party):
    table = party("ardri")
    first, second = table.first, table.second
    first.go("Table")
    first.press("Whisper")
    first.fill({"Text": "Je lui fais les poches", "Eudes": True})
    expect(first.dialog.locator(".audience")).to_have_text("Only these will see it: the GM, Élodie, Eudes.")
    first.submit("Send")
    with second.in_log():
        expect(second.log.first.locator(".hush")).to_have_text("Whispered to Eudes")

    asked = {"type": "ardri.act", "args": {"character": table.characters[1], "domain": "nature"}}
    table.api.play("request", {"command": asked}, visibility="blind")
    second.press("Details and options")
    expect(second.dialog.locator(".audience")).to_have_text("Only the GM will see it.")
    expect(second.dialog.get_by_text("The whole table")).to_have_count(0)


def test_a_villain_waits_offstage_then_enters_under_an_alias(party):
    table = party("aube")
    gm, phone = table.gm, table.first
    phone.go("Table")
    gm.press("Character")
    gm.press("Create a character", gm.dialog)
    gm.fill(
        {
            "Character’s name": "Mordred",
            "Offstage, unknown to players": True,
            "Alias, the only name that players get": "Ombre",
        }
    )
    expect(gm.dialog.locator(".audience")).to_have_text("Only the GM will see it.")
    gm.submit("Create")
    with phone.in_log():
        expect(phone.page.locator(".entry.secret")).to_have_count(1)
    expect(phone.page.locator(".card")).to_have_count(2)

    gm.press("Mordred", gm.card("Mordred"))
    gm.press("More", gm.sheet)
    gm.press("Name, player and secrecy")
    gm.field("Offstage, unknown to players").uncheck()
    expect(gm.dialog.locator(".ahead .notice")).to_have_text("The players will learn of Ombre.")
    gm.submit("Save")
    expect(phone.card("Ombre")).to_be_visible()
    assert "Mordred" not in phone.page.content()
