"""The page on which players read the rules that their GM has written."""

from playwright.sync_api import expect

from greffier_games.custom.ready.pregens import GAME

ROLLS = {
    "2d20kh+@stat-@modifier": "Roll 2d20 (keep the highest) + the stat \N{MINUS SIGN} the modifier.",
    "4d6dl1": "Roll 4d6 (drop the lowest).",
    "4dF+@adresse/10": "Roll 4 Fate dice + Adresse ÷ 10.",
    "@force d10!cs>=8": (
        "Roll as many d10 as Force (a die that shows its highest face adds another; count those that show 8 or more)."
    ),
    "max(1, d%-@opponent.pv.max)": "Roll the greater of 1 and 1d100 \N{MINUS SIGN} the opponent’s maximum PV.",
}
CHANGES = {
    "-1d4": "The character loses 1d4 PV.",
    "2": "The character gains 2 PV.",
    "-(@total+1)": "The character loses PV equal to the result + 1.",
    "-1d8+@force": "The character’s PV changes by \N{MINUS SIGN}1d8 + Force.",
}


def reading(party, tests, **device):
    table = party("custom")
    table.api.play("custom.define", {"game": {**GAME, "tests": tests}})
    seat = table.seat(table.members[0], **device)
    seat.page.get_by_role("button", name=GAME["title"]).click()
    return seat.dialog


def test_dice_are_told_in_words(party):
    tests = [{"name": f"Jet {rank}", "roll": roll, "outcomes": [{"name": "Fait"}]} for rank, roll in enumerate(ROLLS)]
    expect(reading(party, tests).locator("h4 + p")).to_have_text(list(ROLLS.values()))


def test_a_change_is_called_a_loss_only_if_all_of_it_is_one(party):
    outcome = {"name": "Fait", "effects": [{"gauge": "PV", "change": change} for change in CHANGES]}
    page = reading(party, [{"name": "Jet", "roll": "d6", "outcomes": [outcome]}])
    expect(page.locator("li span")).to_have_text(list(CHANGES.values()))


def test_stats_gauges_and_conditions_read_as_french(party):
    page = reading(party, GAME["tests"][:1], locale="fr-FR")
    expect(page.get_by_role("term")).to_have_text(["Force, Adresse, Volonté", "Esquive", "PV", "Raison"])
    expect(page.get_by_role("definition")).to_have_text(
        ["De 0 à 100 · 50 par défaut", "Vaut Adresse ÷ 2", "De 0 à Force ÷ 5", "De 0 à Volonté"]
    )
    expect(page.get_by_role("listitem")).to_have_text(
        [
            "Critique Si le résultat vaut au plus 5.",
            "Réussite Sinon, si le résultat vaut au plus la caractéristique + le modificateur.",
            "Échec Dans les autres cas.",
        ]
    )
