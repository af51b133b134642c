"""Private notes, a session's summary, a loan, the rules in force, and being removed."""

from playwright.sync_api import expect

from tests.e2e.browser.seats import PHONE, sent


def test_each_note_shows_to_its_readers_alone_and_raises_no_alarm(party):
    table = party("ardri")
    gm, hers, his = table.gm, table.first, table.second
    his.go("Table")
    for seat in (gm, his):
        seat.press(table.names[0])
    gm.press("Write: GM’s note")
    gm.submit("Save", {"GM’s note": "A traitor"})
    gm.press(f"Actions on entry {table.api.entries()[-1]['seq']}")
    expect(gm.button("Undo", gm.dialog)).to_be_visible()
    expect(gm.button("Reveal", gm.dialog)).to_have_count(0)
    gm.press("Close")
    hers.press("Write: Private note")
    hers.submit("Save", {"Private note": "An orphan"})
    expect(gm.sheet.locator(".private-note .prose")).to_have_text(["An orphan", "A traitor"])
    expect(hers.sheet.locator(".private-note .prose")).to_have_text(["An orphan"])

    hers.press("Edit: Private note")
    expect(hers.field("Private note")).to_be_focused()
    table.api.play("character.note", {"character": table.characters[0], "readers": "owner", "text": "A foundling"})
    expect(hers.dialog.locator(".notice")).to_contain_text("A foundling")
    expect(hers.field("Private note")).to_have_value("An orphan")
    hers.submit("Remove the note")
    expect(gm.sheet.locator(".private-note .prose")).to_have_text(["A traitor"])
    expect(his.sheet.get_by_role("heading", level=2)).to_have_text(table.names[0])
    expect(his.page.locator(".private-note")).to_have_count(0)
    for seat in (gm, hers):
        expect(seat.page.locator("[data-alarm]")).to_have_count(0)


def test_a_summary_greets_whoever_comes_back_once_and_is_edited_in_the_archives(party):
    table = party("ardri")
    table.api.play("session.start", {"title": "The bridge"})
    gm, stayed = table.gm, table.second
    gm.press("End the session")
    gm.submit("End the session", {"Summary": "It held."})
    back = table.first
    greeting = back.page.get_by_role("region", name="Previously")
    expect(greeting).to_contain_text("The bridgeIt held.")
    expect(stayed.page.get_by_role("region", name="Previously")).to_have_count(0)
    back.go("Archives")
    expect(greeting).to_have_count(0)
    back.go("Sheet")
    back.press("Carry on")
    back.page.reload()
    back.go("Archives")
    expect(back.page.locator(".sessions blockquote")).to_have_text("It held.")
    back.go("Sheet")
    expect(back.sheet).to_be_visible()
    expect(greeting).to_have_count(0)
    back.go("Archives")
    expect(back.page.locator(".sessions")).to_be_visible()
    expect(back.button("Edit the summary")).to_have_count(0)

    gm.go("Archives")
    gm.press("Edit the summary")
    gm.submit("Save", {"Summary": "It fell."})
    expect(back.page.locator(".sessions blockquote")).to_have_text("It fell.")
    table.api.play("session.start", {"title": "The river"})
    expect(stayed.page.get_by_role("region", name="Previously")).to_contain_text("It fell.")


def test_a_player_lends_their_character_takes_it_back_and_gets_it_back_with_the_sessions_end(party):
    table = party("ardri")
    table.api.play("session.start", {"title": "The bridge"})
    lender, borrower, name = table.first, table.second, table.names[0]
    lender.press("More", lender.sheet)
    for ends in (lambda: lender.press("Take back"), lambda: table.api.play("session.end")):
        lender.press("Lend", lender.sheet)
        lender.submit("Lend")
        expect(lender.sheet.locator(".loan")).to_contain_text("Eudes plays this character for the session.")
        borrower.press(name)
        expect(borrower.sheet.locator(".loan")).to_contain_text("Élodie lends you this character for the session.")
        expect(borrower.button("All actions")).to_be_visible()
        expect(borrower.page.locator(".private-note")).to_have_count(0)
        ends()
        for seat in (lender, borrower):
            expect(seat.page.locator(".loan")).to_have_count(0)
    assert [args["member"] for _, args in sent(table.api, "character.lend")] == [table.members[1].id] * 2


def test_a_player_reads_the_house_rules_beside_the_books_values_and_the_rulings_in_words(visit, sqlite_server):
    api = sqlite_server.campaign("aventures", aventures={"focus_bonus": 10, "open_defence": True}, entered_dice=True)
    player = visit(api.invite("Ana").link, **PHONE)
    player.go("Backstage")
    expect(player.button("Options and rulings")).to_have_count(0)
    player.press("Rules in force")
    rules = player.dialog.locator(".rule")
    expect(player.dialog.locator(".departs")).to_have_text(["Bonus of the focus posture10 Book: 5"])
    expect(rules.filter(has_text="Defence without the defensive posture").locator("dd")).to_have_text("Yes")
    expect(rules.filter(has_text="Players may enter real dice")).to_be_visible()
    api.play("campaign.configure", {"options": {"aventures": {"focus_bonus": None}}})
    expect(player.dialog).to_contain_text("None: every number is the book’s.")


def test_a_removed_player_is_told_so_at_once_after_a_reload_and_by_their_old_link(party, visit):
    table = party("ardri")
    seat, member = table.first, table.members[0]
    table.api.play("member.remove", {"member": member.id})
    expect(seat.page.get_by_role("alert")).to_contain_text("You have been removed")
    seat.page.reload()
    for each in (seat, visit(member.link)):
        expect(each.page.get_by_role("alert")).to_contain_text("You have been removed")
    expect(visit(member.link + "x").page.get_by_role("alert")).to_contain_text("not valid")


def test_an_invite_asks_for_a_name_and_leads_back_to_its_seat_even_once_renewed(visit, sqlite_server):
    api = sqlite_server.campaign("ardri")
    invite = f"{sqlite_server.url}/c/{api.campaign}#invite={api.invites['player']}"
    seat = visit(invite, **PHONE)
    seat.press("Join the table")
    expect(seat.page.get_by_role("alert")).to_have_text("This cannot be left empty.")
    seat.page.get_by_label("Your name").fill("Ana")
    seat.press("Join the table")
    expect(seat.button("Create a character")).to_be_visible()
    api.play("member.remove", {"member": api.invite("Bob").id, "renew_invites": True})
    seat.page.goto(invite)
    seat.page.get_by_role("link", name="Ana").click()
    expect(seat.button("Create a character")).to_be_visible()
