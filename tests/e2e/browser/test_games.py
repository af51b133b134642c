"""For each game, a GM and two players join, get a character and play its main loop."""

import pytest
from playwright.sync_api import expect

from tests.e2e.browser.seats import PHONE, expect_same_log, sent
from tests.installed import GAMES


@pytest.fixture
def gather(visit, sqlite_server):
    """One player takes a ready character, and the other makes "Zoé" from a name alone."""

    def join(api, name):
        seat = visit(f"{api.server.url}/c/{api.campaign}#invite={api.invites['player']}", **PHONE)
        seat.page.get_by_label("Your name").fill(name)
        seat.press("Join the table")
        return seat

    def gather(game):
        api = sqlite_server.campaign(game, entered_dice=True)
        gm, first, second = visit(api.link), join(api, "Élodie"), join(api, "Eudes")
        first.page.get_by_role("button", name=GAMES.system(game).pregens[0].name).click()
        second.create("Zoé")
        expect(gm.page.locator(".card")).to_have_count(2)
        expect(gm.page.locator(".presence.online")).to_have_count(3)
        return api, gm, first, second

    return gather


def test_ardri_is_played_by_asking_for_rolls_alone_and_in_groups(gather):
    api, gm, maelys, zoe = gather("ardri")
    gm.press("Maëlys des Tourbières")
    gm.press("Nature", gm.sheet)
    gm.fill({"Talent": "Pistage", "Situation’s ND": 2})
    expect(gm.dialog.locator(".terms li")).to_have_text(["Esprit 6", "Nature 2", "Pistage 1", "Situation’s ND −2"])
    expect(gm.dialog.locator(".odds-head > p")).to_have_text(["Threshold 7", "Success 62%"])
    gm.submit("Ask for the roll")

    expect(maelys.button("Roll", maelys.prompts)).to_have_text("Roll 62%")
    expect(zoe.prompts).to_be_empty()
    maelys.press("Details and options")
    maelys.submit("Roll", dice="2 7 5")
    expect(zoe.page.locator(".strip .verdict")).to_have_text("3 hits, success against 7")
    maelys.press("Bank the 2", maelys.prompts)
    expect(maelys.sheet).to_contain_text("Murphy 2")

    gm.go("Table")
    gm.press("Coordination")
    gm.press("Everyone", gm.dialog)
    gm.submit("Ask for the roll", {"Domain": "Corps"})
    maelys.press("Details and options")
    maelys.submit("Roll", {"Réussites de Murphy": "2"}, dice="12 11 10")
    zoe.press("Details and options")
    zoe.submit("Roll", dice="1 2 12")
    expect(gm.page.locator(".awaited")).to_have_count(0)
    assert api.entries()[-1]["result"] == {"hits": 3, "needed": 3, "success": True}

    gm.act_on(api.entries()[-2]["seq"], "Correct")
    gm.fill({"Situation’s ND": 3, "Other": -1, "Reason": "Le courant"})
    expect(gm.dialog.locator(".corrected .die")).to_have_text(["1", "2", "12"])
    expect(gm.dialog.locator(".corrected .verdict small")).to_have_text("against 1")
    gm.submit("Confirm")
    expect_same_log(api, gm, maelys, zoe)


def test_an_aube_duel_is_played_from_moves(gather):
    api, gm, ysane, zoe = gather("aube")
    ysane.press("Start a duel")
    ysane.submit("Confirm", {"Zoé": True, "Who starts": "Zoé"})
    zoe.press("Accept the challenge", zoe.prompts)
    zoe.press("Pass", zoe.prompts)

    ysane.go("Backstage")
    ysane.page.get_by_label("I roll real dice").check()
    ysane.press("Sabre laser", ysane.prompts)
    ysane.submit("Roll", dice="40 + 5")
    expect(zoe.prompt).to_have_text("Ysane Korrel hits Zoé: which defence?")
    expect(zoe.prompts.get_by_role("button")).to_have_text(["Encaisser 45%", "Esquiver 65%"])
    expect(gm.stage.locator(".turn")).to_have_text("Zoé to move (defence)")
    zoe.press("Encaisser", zoe.prompts)

    expect(gm.stage.locator(".turn")).to_have_text("Zoé to move (attack)")
    [left] = [c["sheet"]["pv"] for c in api.state()["characters"].values() if c["name"] == "Zoé"]
    expect(gm.stage.locator(".fighter .life")).to_have_text(["PV 40 / 40", f"PV {left} / 40"])
    expect_same_log(api, gm, ysane, zoe)


def test_an_arthurian_trial_is_passed_together(gather):
    api, gm, aubrin, zoe = gather("arthurian")
    gm.press("Open a trial")
    gm.submit("Confirm", {"Name": "Le pont", "Difficulty": 5})
    aubrin.press("Act", aubrin.prompts)
    aubrin.submit("Roll", {"Gift": "Prouesse", "Specialty": "Équitation", "Destrier": True}, dice="4 6")
    expect(zoe.stage.locator(".gauge")).to_have_text("Succès 4 / 5")

    zoe.press("Sacrifice", zoe.prompts)
    zoe.submit("Confirm", {"Gift": "Combat", "Levels": 1})
    expect(zoe.sheet.get_by_role("button", name="Combat")).to_have_text("Combat 1 of 2")
    expect(gm.stage.locator(".gauge")).to_have_count(0)
    expect_same_log(api, gm, aubrin, zoe)


def test_the_omnivers_track_moves_until_the_gm_narrates_a_reaction(gather):
    api, gm, isaure, zoe = gather("omnivers")
    isaure.press("Harmonie", isaure.sheet)
    isaure.submit("Roll", {"Funambule": True, "Disposable Module": "Style", "Difficulty": 14}, dice="8 9")
    expect(zoe.stage.locator(".track .here")).to_have_text("1")

    gm.press("Offer a disposable Module")
    gm.submit("Confirm", {"Character": "Zoé", "Disposable Module": "Assurance"})
    zoe.press("Accept the Module", zoe.prompts)
    expect(zoe.prompt).to_contain_text("goes on Zoé’s next roll")
    zoe.press("Conviction", zoe.sheet)
    zoe.submit("Roll", dice="6 2")
    gm.press("Narrate the reaction", gm.prompts)
    gm.submit("Confirm", {"Text": "Une amarre cède."})

    with isaure.in_log():
        expect(isaure.log.first).to_contain_text("Une amarre cède.")
    expect(isaure.stage.locator(".track .here")).to_have_text("0")
    expect_same_log(api, gm, isaure, zoe)


def test_aventures_rescues_a_test_and_fights_a_round(gather):
    api, gm, ysoline, zoe = gather("aventures")
    ysoline.press("Physique", ysoline.sheet)
    ysoline.submit("Roll", {"Skill": "Escrime"}, dice="88")
    ysoline.press("Adventure dice", ysoline.stage)
    ysoline.submit("Roll", dice="5")
    expect(zoe.stage.locator(".gauge .value")).to_have_text(["3 / 4", "1 / 4"])

    zoe.press("Change posture")
    zoe.submit("Confirm", {"Posture": "Defensive"})
    gm.press("Start a combat")
    gm.submit("Confirm")
    ysoline.page.get_by_role("button", name="Épée bâtarde").click()
    ysoline.submit("Roll", dice="41")
    expect(zoe.prompts.locator(".primary")).to_have_text(["Parry 60%", "Dodge 60%"])
    zoe.go("Backstage")
    zoe.page.get_by_label("I roll real dice").check()
    zoe.press("Dodge", zoe.prompts)
    zoe.submit("Roll", dice="80")
    ysoline.press("Roll damage", ysoline.prompts)

    expect(ysoline.prompts).to_be_empty()
    assert len(sent(api, "aventures.damage")) == 1
    [sheet] = [c["sheet"] for c in api.state()["characters"].values() if c["name"] == "Zoé"]
    expect(gm.card("Zoé").locator(".life")).to_have_text(f"PV {sheet['pv']} / {sheet['pv_max']}")
    expect_same_log(api, gm, ysoline, zoe)


@pytest.mark.parametrize("game", GAMES.systems.values(), ids=GAMES.systems)
def test_every_command_has_a_form_with_a_field_for_each_argument(party, game):
    table = party(game.key)
    gm = table.gm
    for command in (kind for kind in game.commands if kind.role != "server" and kind.type != game.screen.defined_by):
        gm.button("All actions").dispatch_event("click")
        gm.button(command.caption.en, gm.dialog).dispatch_event("click")
        expect(gm.dialog.locator("form")).to_be_visible()
        fields = table.api.request("POST", "form", json={"type": command.type}).json()["arguments"]
        assert {field["name"].partition(".")[0] for field in fields} == command.model_fields.keys() - {
            "inputs",
            "follow_up",
        }
        for field in (field for field in fields if field["asked"]):
            label = "Who rolls?" if "line" in field else field["label"]
            expect(gm.dialog.locator("label, legend").filter(has_text=label).first, command.type).to_be_attached()
        gm.page.keyboard.press("Escape")
