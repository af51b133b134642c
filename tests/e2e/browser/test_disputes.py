"""Contests, and what a GM does about them."""

from playwright.sync_api import expect

from tests.e2e.browser.seats import PHONE, expect_same_log, sent


def test_a_contested_answer_is_corrected_and_all_three_screens_agree(party):
    table = party("ardri")
    asked = {"type": "ardri.act", "args": {"character": table.characters[0], "domain": "nature", "opponent": 3}}
    request = table.api.play("request", {"command": asked})["result"]["request"]
    seq = table.api.play("answer", {"request": request}, dice=[6, 7, 12])["seq"]
    gm, first, second = table.gm, table.first, table.second

    first.go("Log")
    first.act_on(seq, "Contest")
    first.press("Contest", first.dialog)
    expect(first.field("Reason")).to_have_accessible_description("This field is required.")
    first.submit("Contest", {"Reason": "Il dormait"})
    with second.in_log():
        expect(second.entry(seq).locator(".badge")).to_have_text(["dice entered by hand", "contested"])

    gm.press("Correct", gm.prompts)
    expect(gm.field("Opponent’s ND")).to_have_value("3")
    gm.fill({"Opponent’s ND": 0})
    expect(gm.dialog.locator(".corrected .die")).to_have_text(["6", "7", "12"])
    expect(gm.dialog.locator(".corrected .verdict")).to_have_text("2 hits, success against 8")
    gm.submit("Confirm", {"Reason": "Adversaire endormi"})

    expect(second.page.locator(".strip .verdict")).to_have_text("2 hits, success against 8")
    with second.in_log():
        expect(second.entry(seq).locator(".fate")).to_have_text("Corrected by MJ: Adversaire endormi")
    expect(gm.prompts).to_be_empty()
    expect_same_log(table.api, gm, first, second)


def test_the_consequences_stay_in_sight_under_a_long_correction_form(party):
    table = party("arthurian")
    seq = table.api.play("arthurian.act", {"character": table.characters[0], "gift": "combat"})["seq"]
    gm = table.seat(table.api, **PHONE)
    gm.go("Log")
    gm.act_on(seq, "Correct")
    expect(gm.dialog.get_by_text("No other entry is undone.")).to_be_in_viewport()
    expect(gm.dialog.locator(".outlook h3")).not_to_be_in_viewport()


def test_an_undo_shows_what_goes_with_it_and_a_value_tells_its_history(party):
    table = party("aube")
    ysane, dhorr = table.characters
    duel = table.api.play("aube.start_duel", {"characters": [ysane, dhorr], "first": ysane})["result"]["duel"]
    attack = table.api.play("aube.attack", {"duel": duel, "character": ysane, "weapon": "Sabre laser"}, dice=[41])
    defence = table.api.play("aube.defend", {"duel": duel, "character": dhorr, "defence": "encaisser"}, dice=[80])
    gm = table.gm

    gm.act_on(attack["seq"], "Undo")
    expect(gm.dialog.locator(".fates header")).to_have_text([f"#{defence['seq']} · MJ Undone too"])
    expect(gm.dialog.locator(".fates .die")).to_have_text(["80"])
    expect(gm.dialog.locator(".outlook > .changes tbody").first.locator("tr")).to_have_text(
        ["Dhorr Vaskaï", "PV 37 → 45"]
    )
    gm.submit("Confirm", {"Reason": "Hors de portée"})
    assert sent(table.api, "undo") == [
        ("undo", {"entry": attack["seq"], "reason": "Hors de portée", "drop": [defence["seq"]]})
    ]

    gm.card("Dhorr Vaskaï").get_by_role("button", name="PV").click()
    expect(gm.dialog.locator(".change .from")).to_have_text(["37", "45", ""])
    expect(gm.dialog.locator(".change .to b")).to_have_text(["45", "37", "45"])
    expect(gm.dialog.locator(".change").first).to_contain_text("Hors de portée")


def test_a_rerolled_roll_stays_struck_out_and_the_new_one_is_proved_in_the_browser(party):
    table = party("ardri")
    seq = table.api.play("roll", {"notation": "12d20+d%"})["seq"]
    gm = table.gm
    gm.act_on(seq, "Reroll")
    gm.submit("Confirm", {"Reason": "Dé cassé"})
    expect(gm.entry(seq).locator(".fate")).to_have_text("Rerolled by MJ: Dé cassé")

    gm.press("Proof of the roll", gm.log.first)
    expect(gm.dialog.locator(".good p")).to_have_text("Verified: your browser gets the same dice.")
    expect(gm.dialog.locator(".die")).to_have_text([str(die["face"]) for die in table.api.entries()[-1]["dice"]])


def test_dice_that_the_seed_does_not_give_fail_their_proof_and_entered_dice_have_none(party):
    table = party("ardri")
    entered = table.api.play("roll", {"notation": "1d20"}, dice=[20])["seq"]
    drawn = table.api.play("roll", {"notation": "1d20"})["seq"]

    def load_the_die(route):
        page = route.fetch().json()
        die = page["entries"][-1]["dice"][0]
        die["face"] = die["face"] % 20 + 1
        route.fulfill(json=page)

    gm = table.seat(table.api, prepare=lambda page: page.route("**/entries?*", load_the_die))
    expect(gm.button("Proof of the roll", gm.entry(entered))).to_have_count(0)
    gm.press("Proof of the roll", gm.entry(drawn))
    expect(gm.dialog.locator(".error p")).to_have_text("This proof does not match the dice shown.")


def test_a_player_may_contest_their_own_blind_roll(party):
    table = party("ardri")
    seat = table.seat(table.members[0])
    seat.press("Force", seat.sheet)
    seat.submit("Roll", seen_by="Blind: the GM alone")
    seq = table.api.entries()[-1]["seq"]
    expect(seat.page.locator(".die")).to_have_count(0)
    seat.press("Contest", seat.entry(seq))
    seat.submit("Contest", {"Reason": "J’avais un avantage"})
    assert sent(table.api, "contest") == [("contest", {"entry": seq, "reason": "J’avais un avantage"})]
