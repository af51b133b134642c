"""A forum, from its creation to its standings, as staff and a member see it."""

from playwright.sync_api import expect

from tests.e2e.browser.seats import AXE_FINDINGS, PHONE, SCROLLS_SIDEWAYS
from tests.serving import ADMIN_KEY, Member, eventually


def test_staff_run_a_forum_from_their_desk(visit, sqlite_server, axe):
    staff = visit(f"{sqlite_server.url}/#admin={ADMIN_KEY}", **PHONE)
    page = staff.page
    page.get_by_label("Campaign name").fill("Le forum")
    page.get_by_role("checkbox", name="L’Aube des Ténèbres").check()
    page.get_by_role("checkbox", name="A forum").check()
    with page.expect_request("**/me?*") as request:
        staff.press("Create the campaign")
    token = request.value.headers["authorization"].split()[1]
    gm = Member(sqlite_server, request.value.url.split("/")[-2], None, token, None)
    gm.invites = {role: found["invite"] for role, found in gm.get("invites")["invites"].items()}
    options = gm.state()["campaign"]["options"]
    assert [options[name] for name in ("permalinks", "approved_sheets", "marked_conflicts")] == [True] * 3
    gm.play("campaign.configure", {"options": {"turn_hours": 72}})
    staff.press("Close", staff.dialog)

    ana = gm.invite("Ana")
    ysane, player = ana.create("aube", "Ysane"), visit(ana.link, **PHONE)
    expect(player.sheet).to_contain_text("awaiting approval")
    staff.go("Forum")
    staff.press("Send the sheet back")
    staff.submit("Send the sheet back", {"What must be corrected": "Trop de PV"})
    expect(player.sheet.locator("blockquote")).to_have_text("Trop de PV")
    player.press("Submit it as it is")
    staff.press("Read the sheet")
    staff.press("Approve the sheet", staff.dialog)
    expect(player.sheet.locator(".approved")).to_be_visible()

    gm.play("aube.start_duel", {"characters": [ysane, gm.create("aube", "Garde")], "first": ysane})
    expect(player.prompts).to_contain_text("due by")
    player.press("Open the duel")
    expect(player.dialog.locator(".history li")).to_have_count(1)
    expect(player.dialog.locator(".prompt small")).to_have_count(2)
    asked = []
    player.page.on("request", lambda request: asked.append(request.url.split("?")[0].split("/")[-1]))
    last = [gm.play("note", {"text": "Ailleurs"}) for _ in range(30)][-1]
    player.hear(last["seq"])
    assert "preview" not in asked
    staff.press("Decide")
    page.evaluate(axe)
    assert (page.evaluate(AXE_FINDINGS), page.evaluate(SCROLLS_SIDEWAYS)) == ([], [])
    staff.submit("Duel lost", {"Reason (optional)": "Dix jours"})
    expect(player.dialog.locator(".history")).to_contain_text("did not play in time: duel lost (Dix jours)")
    expect(player.stage.locator(".duel.ended")).to_contain_text("Copy the last turn")
    # The dialog and the result's panel each read them at the duel's end, and neither did for the notes.
    assert asked.count("turns") == 2

    staff.press("Standings")
    page.get_by_role("button", name="Garde 1 win, 0 losses").click()
    expect(staff.dialog).to_contain_text("Garde wins")
    staff.press("Copy as BBCode", staff.dialog)
    eventually(lambda: "Garde defeats Ysane" in staff.clipboard())


def test_a_newcomer_is_told_of_taken_names_and_is_not_shown_the_play_of_strangers(party, visit):
    table = party("aube", marked_conflicts=True)
    gm, (one, other), rival = table.api, table.characters, table.members[0]
    gm.play("aube.start_duel", {"characters": [one, other], "first": one})
    seat = visit(gm.get("invites")["invites"]["player"]["link"], **PHONE)
    page, toast = seat.page, seat.page.locator(".toast")
    page.get_by_label("Your name").fill("elodie")
    seat.press("Join the table")
    seat.press("No, take a new seat")
    expect(toast).to_contain_text("so the name is “elodie (2)”")

    page.route("**/commands*", lambda sending: (rival.create("aube", "Tess Orbalune"), sending.continue_()), times=1)
    page.get_by_role("button", name="Tess Orbalune").click()
    expect(toast).to_contain_text("You play Tess Orbalune (2)")
    expect(seat.sheet).to_be_visible()
    expect(page.locator(".panel.duel, .strip button")).to_have_count(0)

    seat.go("Backstage")
    seat.press("Change my name")
    seat.submit("Save", {"Name": "MJ"})
    expect(toast).to_contain_text("so the name is “MJ (2)”")
