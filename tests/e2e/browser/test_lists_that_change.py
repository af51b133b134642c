"""The desk, the digest and the statistics, when what they show grows or goes."""

from playwright.sync_api import expect

FORUM = {"approved_sheets": True, "marked_conflicts": True, "turn_hours": 48}


def duelling(party):
    table = party("aube", **FORUM)
    for character in table.characters:
        table.api.approve(character)
    opening = table.api.play("aube.start_duel", {"characters": table.characters, "first": table.characters[0]})
    return table, opening


def test_approving_the_only_sheet_of_the_second_page_leads_back_to_the_first(party):
    table = party("aube", **FORUM)
    for number in range(9):
        table.members[number % 2].create("aube", f"Recrue {number}")
    staff = table.gm
    staff.go("Forum")
    staff.press("Next page")
    expect(staff.page.locator(".case")).to_have_count(1)
    staff.press("Approve the sheet")
    expect(staff.page.get_by_role("heading", name="Sheets to approve (10)")).to_be_visible()
    expect(staff.page.locator(".case")).to_have_count(10)


def test_a_page_of_duels_that_have_all_ended_leads_back_too(party):
    table = party("aube")
    api, staff = table.api, table.gm
    pairs = [[api.create("aube", f"{side}{number}") for side in "AB"] for number in range(21)]
    duels = [api.play("aube.start_duel", {"characters": pair, "first": pair[0]})["result"]["duel"] for pair in pairs]
    staff.go("Forum")
    staff.press("Under way")
    staff.press("Next page")
    expect(staff.page.locator(".listed .row-link")).to_have_count(1)
    api.play("aube.end_duel", {"duel": duels[0]})
    expect(staff.page.locator(".listed .row-link")).to_have_count(20)


def test_the_desk_shows_the_old_value_and_the_duel_of_a_sheet_healed_in_mid_duel(party):
    table, _ = duelling(party)
    staff, title = table.gm, " ⚔\ufe0e ".join(table.names)
    for member, pv in ((table.api, 4), (table.members[1], 12)):
        member.play("character.edit", {"character": table.characters[1], "patch": {"pv": pv}})
    expect(table.first.page.locator(".duel .turn")).to_have_text("The duel is on hold")
    staff.go("Forum")
    expect(staff.page.locator(".case .change")).to_have_text(["PV 4 → 12"])
    staff.press(f"In mid-duel: {title}")
    expect(staff.dialog).to_contain_text("edited in mid-duel")


def test_a_contest_takes_the_place_of_the_deadline_until_it_is_ruled_on(party):
    table, opening = duelling(party)
    wait = table.first.prompts.locator(".wait")
    expect(wait).to_contain_text("due by")
    table.members[1].play("contest", {"entry": opening["seq"], "reason": "À moi de commencer"})
    expect(wait).to_have_text(f"Awaiting a ruling: entry {opening['seq']} Waiting for 1 min")
    table.api.play("uphold", {"entry": opening["seq"], "reason": "Non"})
    expect(wait).to_contain_text("due by")


def test_a_digest_says_that_it_quotes_only_the_latest_entries(party):
    table, opening = duelling(party)
    page, reminder = table.first.page, {"duel": opening["result"]["duel"], "character": table.characters[0]}
    expect(table.first.prompts).to_contain_text("due by")
    page.goto("about:blank")
    for _ in range(11):
        table.api.play("duel.remind", reminder)
    page.goto(table.members[0].link)
    expect(page.locator(".digest .story")).to_have_count(3)
    expect(page.locator(".digest")).to_contain_text(
        "These are only the latest entries: open the duel to read them all."
    )


def test_the_statistics_of_a_session_that_is_undone_give_way_to_the_whole_campaign(party):
    table = party("aube")
    api, gm = table.api, table.gm
    api.play("roll", {"notation": "1d6"})
    start = api.play("session.start", {"title": "Jeudi"})
    api.play("roll", {"notation": "1d6"})
    gm.go("Archives")
    period, chart = gm.page.get_by_label("Period"), gm.page.locator(".chart figcaption")
    period.select_option(label="Jeudi")
    expect(chart).to_contain_text("1 d6")
    api.play("undo", {"entry": start["seq"], "reason": "Trop tôt"})
    expect(period.locator("option")).to_have_text(["The whole campaign"])
    expect(chart).to_contain_text("2 d6")
