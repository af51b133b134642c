"""A GM writes a game in the browser, and the table plays it."""

import re

from playwright.sync_api import expect

from greffier_games.custom.ready.pregens import GAME
from tests.e2e.browser.rules_editor import check, load, save, unfold
from tests.e2e.browser.seats import PHONE, sent
from tests.serving import ADMIN_KEY

ODD = '<b>P.V.</b> d’"élite"'

SUCCEEDS = {"when": "@total <= @stat + @modifier", "success": True}
MARSH = {
    "title": "d100 under a skill",
    "stats": [{"name": name, "min": 0, "max": 100, "default": 30} for name in ("Willpower", "Fighting")],
    "gauges": [{"name": "HP", "max": 12}, {"name": "Sanity", "max": "@willpower"}],
    "tests": [
        {"name": "Check", "roll": "d100", "outcomes": [{"name": "Success", **SUCCEEDS}, {"name": "Failure"}]},
        {
            "name": "Attack",
            "roll": "d100",
            "stat": "Fighting",
            "outcomes": [
                {"name": "Hit", **SUCCEEDS, "effects": [{"gauge": "HP", "change": "-1d6", "on": "opponent"}]},
                {"name": "Miss"},
            ],
        },
        {
            "name": "Fright",
            "roll": "d100",
            "stat": "Sanity",
            "outcomes": [
                {"name": "Steady", **SUCCEEDS},
                {"name": "Terror", "effects": [{"gauge": "Sanity", "change": "-1d6"}]},
            ],
        },
    ],
}


def rules(api):
    return api.state()["systems"]["custom"]["game"]


def gauges(seat):
    return seat.sheet.locator(".gauge")


def test_a_horror_game_is_set_up_played_on_two_phones_changed_and_undone(visit, sqlite_server, axe):
    gm = visit(f"{sqlite_server.url}/#admin={ADMIN_KEY}")
    gm.page.get_by_label("Campaign name").fill("The Marsh")
    gm.page.get_by_label("Your own game").check()
    gm.press("Create the campaign")
    load(gm, MARSH)
    unfold(gm, "Actions", "Fright", "Terror", "changes by")
    gm.fill({"Effect": "loses"})
    expect(gm.dialog.locator(".ranges")).to_contain_text("loses 1 to 6")
    gm.fill({"How much": 4})
    gm.dialog.get_by_text("Change its values").first.click()
    gm.dialog.locator(".trial").get_by_label("Willpower", exact=True).fill("70")
    expect(gm.dialog.locator(".likelihoods li")).to_have_text(["Steady 70%", "Terror 30%"])
    expect(gm.dialog.locator(".figures .stat")).to_have_text(["HP 12 / 12", "Sanity 70 / 70"])
    gm.press("Apply the rules")
    invite = gm.dialog.locator(".link-card input").first.input_value()
    gm.page.keyboard.press("Escape")

    def join(name, character, willpower, **device):
        seat = visit(invite, **PHONE, **device)
        seat.page.get_by_label("Your name").fill(name)
        seat.press("Join the table")
        seat.press("Create a character")
        expect(seat.page.locator(".pregen")).to_have_count(0)
        seat.fill({"Character’s name": character, "Willpower": willpower})
        expect(seat.dialog.locator(".figures .stat").last).to_have_text(f"Sanity {willpower} / {willpower}")
        seat.submit("Create")
        return seat

    ada, bram = join("Élodie", "Ada", 60, color_scheme="dark"), join("Eudes", "Bram", 40)
    gm.press("Fright", gm.card("Ada"))
    expect(gm.dialog.locator("form > .fields label:visible")).to_have_text(["Stat", "Modifier"])
    gm.fill({"Modifier": -60})
    expect(gm.dialog.locator(".chance")).to_have_text("Success 0%")
    gm.submit("Ask for the roll")
    ada.press("Roll", ada.prompts)
    expect(gauges(ada)).to_have_text(["HP 12 / 12", "Sanity 56 / 60"])
    with ada.in_log():
        expect(ada.log.first).to_contain_text("Fright")
        terror = ada.seqs()[0]

    bram.press("Fighting", bram.sheet)
    expect(bram.dialog.locator("form > .fields label:visible")).to_have_text(["Test", "Modifier"])
    bram.fill({"Test": "Attack", "Modifier": -30})
    expect(bram.field("Opponent").locator("option")).to_have_text(["Ada"])
    bram.submit("Roll")
    expect(ada.page.locator(".strip .verdict")).to_have_text("Miss")
    bram.button("Lower: HP").evaluate("button => { button.click(); button.click(); }")
    expect(gauges(bram).first).to_have_text("HP 10 / 12")

    gm.press("Edit the rules")
    unfold(gm, "Actions", "Fright", "Terror", "loses")
    gm.submit("Apply the rules", {"How much": 10})
    check(ada, axe)
    ada.press("Rules: d100 under a skill")
    expect(ada.dialog.get_by_role("listitem").last).to_contain_text("The character loses 10")
    bram.press("Fright", bram.sheet)
    bram.submit("Roll", {"Modifier": -40})
    expect(gauges(bram).last).to_have_text("Sanity 30 / 40")

    gm.act_on(terror, "Undo")
    gm.submit("Confirm", {"Reason": "She had her eyes shut"})
    expect(gauges(ada).last).to_have_text("Sanity 60 / 60")
    expect(gm.card("Bram").locator(".gauge")).to_have_text(["HP 10 / 12", "Sanity 30 / 40"])


def test_a_draft_shows_its_faults_follows_new_names_and_outlives_a_reload(party, axe):
    table = party("custom")
    api, gm = table.api, table.seat(table.api, **PHONE)
    gm.press("Edit the rules")
    unfold(gm, "Actions", "Épreuve", "Réussite")
    bound = gm.field("Compared with")
    bound.fill("@adr")
    expect(gm.dialog.locator(".clauses .error")).to_have_text(re.compile(r"^(?!.*outcomes).*@adr"))
    check(gm, axe)
    gm.press("Sheet", gm.dialog)
    gm.press("Apply the rules")
    expect(gm.field("Value")).to_be_focused()
    bound.press("End")
    bound.press("e")
    gm.button("Adresse", gm.dialog).tap()
    bound.press_sequentially("-")
    gm.press("Insert a value: Compared with")
    expect(gm.button("It is a success", gm.dialog.locator(".picker"))).to_have_count(0)
    gm.page.keyboard.press("Escape")
    expect(gm.dialog.locator(".picker")).to_have_count(0)
    gm.press("Insert a value: Compared with")
    gm.button("The target’s PV max").tap()
    expect(bound).to_have_value("@adresse-@opponent.pv.max")

    name = unfold(gm, "Sheet", "Adresse").get_by_label("Name", exact=True)
    name.fill("force")
    name.blur()
    expect(name).to_have_attribute("aria-invalid", "true")
    name.fill("Tour de main")
    unfold(gm, "Sheet", "PV").get_by_label("Name", exact=True).fill(ODD)
    with gm.page.expect_response(lambda reply: "/explanation" in reply.url and "_elite" in reply.request.post_data):
        gm.page.keyboard.press("Enter")
    api.play("custom.gauge", {"character": table.characters[0], "gauge": "PV", "change": -2})
    gm.page.reload()
    gm.press("Resume the draft of the rules")
    unfold(gm, "Sheet", "Esquive")
    expect(gm.field("Formula")).to_have_value("@tour_de_main/2")
    gm.press("Remove: Esquive")
    gm.press("Bring it back")
    gm.press("Move up: Esquive")
    unfold(gm, "Sheet", "Force")
    gm.press("Remove: Force")
    expect(gm.dialog.locator(".ahead")).to_contain_text(f"To correct: {ODD}")
    gm.press("Bring it back")
    gm.submit("Apply the rules")

    assert [stat["name"] for stat in rules(api)["stats"]] == ["Force", "Tour de main", "Esquive", "Volonté"]
    assert rules(api)["tests"][0]["outcomes"][1]["when"] == "@total <= @tour_de_main-@opponent.bp.v.b_d_elite.max"
    card = gm.card("Irène")
    expect(card.locator(".stat")).to_have_text(["Force 45", "Tour de main 60", "Esquive 30", "Volonté 70"])
    card.get_by_label(f"Raise: {ODD}").click()
    expect(card.locator(".gauge")).to_have_text([f"{ODD} 8 / 9", "Raison 70 / 70"])
    gm.press("Edit the sheet: Irène")
    gm.fill({"Tour de main": 81})
    expect(gm.dialog.locator(".figures .stat").first).to_have_text("Esquive 40")
    gm.fill({ODD: 99})
    gm.press("Save", gm.dialog)
    expect(gm.field(ODD)).to_have_attribute("aria-invalid", "true")


def test_rules_go_through_a_file_and_what_would_be_lost_is_said_first(party):
    table = party("custom")
    api, gm = table.api, table.gm
    gm.press("Edit the rules")
    saved = save(gm)
    assert api.preview("custom.define", {"game": saved})["patch"] == {}

    unfold(gm, "Sheet", "Esquive")
    for faulty in ("@nothing", ""):
        gm.fill({"Formula": faulty})
        unfinished = save(gm)
        gm.press("Start from another game or a file")
        load(gm, unfinished)
        expect(gm.field("Formula")).to_have_attribute("aria-invalid", "true")
        expect(gm.field("Formula")).to_have_value(faulty)

    gm.press("Start from another game or a file")
    load(gm, {**saved, "gauges": [{"name": "PV", "max": 1}, saved["gauges"][1]]})
    gm.press("Apply the rules")
    expect(gm.dialog).to_contain_text("PV 9 → 1")
    expect(gm.dialog).to_contain_text("PV 14 → 1")
    expect(gm.button("Apply anyway")).to_be_disabled()
    gm.submit("Apply anyway", {"I accept these losses": True})
    assert [args["game"]["title"] for _, args in sent(api, "custom.define")] == [GAME["title"]] * 2
    expect(gm.card("Irène").locator(".gauge").first).to_have_text("PV 1 / 1")


def test_a_roll_is_corrected_with_the_tests_and_stats_of_its_day(party):
    table = party("custom")
    roll = table.api.play(
        "custom.test", {"character": table.characters[0], "test": "Épreuve", "stat": "Force"}, dice=[55]
    )
    table.api.play("custom.define", {"game": {**GAME, "tests": GAME["tests"][1:]}})
    table.gm.act_on(roll["seq"], "Correct")
    table.gm.submit("Confirm", {"Stat": "Adresse", "Reason": "Elle esquivait"})
    assert [args["args"] for _, args in sent(table.api, "correct")] == [{"stat": "Adresse"}]


def test_which_gauges_put_a_character_down_is_kept_and_set_in_the_editor(party):
    table = party("custom")
    life, sanity = GAME["gauges"]
    table.api.play("custom.define", {"game": {**GAME, "gauges": [{**life, "vital": False}, sanity]}})
    table.gm.press("Edit the rules")
    unfold(table.gm, "Sheet", "Raison")
    table.gm.fill({"Down at 0": "Yes", "It counts up, as wounds or stress do": True})
    expect(table.gm.field("Down once it is full")).to_be_visible()
    table.gm.press("Apply the rules")
    table.gm.submit("Apply anyway", {"I accept these losses": True})
    assert [(gauge["vital"], gauge.get("rises")) for gauge in rules(table.api)["gauges"]] == [
        (False, None),
        (True, True),
    ]


def test_new_parts_start_from_what_suits_their_place(party):
    table = party("custom")
    gm = table.gm
    gm.press("Edit the rules")
    gm.press("Add a stat")
    unfold(gm, "Actions")
    gm.press("Add an action")
    gm.press("Add an outcome")
    gm.fill({"Compared with": 16, "Comes before": "Success"})
    expect(gm.dialog.locator(".likelihoods li")).to_have_text(["New outcome 25%", "Success 30%", "Failure 45%"])
    gm.press("Add named dice")
    gm.press("Set a condition")
    expect(gm.field("Value").locator("option", has_text=re.compile("total|outcome|New dice"))).to_have_count(0)

    gm.press("Add an action")
    gm.dialog.get_by_text("More settings").click()
    gm.fill({"Takes over the rules of": "New action"})
    expect(gm.field("Roll")).to_have_attribute("placeholder", "as for New action: 1d20")
    gm.fill({"Roll": "2d6!", "Takes over the rules of": "—"})
    expect(gm.dialog.locator(".totals li").last).to_have_text(re.compile(r"\d+ or more \d%"))
    gm.fill({"Roll": "", "Takes over the rules of": "New action"})
    gm.submit("Apply the rules")
    assert rules(table.api)["stats"][-1] == {"name": "New stat"}
    assert {key: value for key, value in rules(table.api)["tests"][-1].items() if value} == {
        "name": "New action 2",
        "like": "New action",
    }
