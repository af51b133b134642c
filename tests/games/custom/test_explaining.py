"""What the editor is told of a draft, and the schema that serves those who write a file."""

import re

import jsonschema_rs
import pytest

from greffier_games.custom.library import LIBRARY, starters
from greffier_games.custom.ready.whole import written
from greffier_games.custom.sheets.sheet import Rules
from tests.tabletop import Tabletop

READY = ("fantasy", "horror", "heist")
HIT = {"name": "Hit", "when": "@total >= 10", "success": True}
GAME = {
    "title": "Mist",
    "stats": [{"name": "Might", "default": 2}],
    "gauges": [{"name": "HP", "max": 20}],
    "tests": [
        {
            "name": "Strike",
            "roll": "1d20+@might",
            "outcomes": [
                HIT | {"effects": [{"gauge": "HP", "on": "opponent", "lose": "1d8+@might"}]},
                {"name": "Miss"},
            ],
        }
    ],
}


def explained(language="en", **request):
    return LIBRARY.explain(Rules(), request, language)


def with_outcomes(*outcomes):
    return GAME | {"tests": [GAME["tests"][0] | {"outcomes": list(outcomes)}]}


def test_a_rule_is_read_back_in_either_language():
    place = "tests.0.outcomes.0"
    said = {language: explained(language, game=GAME)["sentences"] for language in ("en", "fr")}
    assert [
        said[language][path].replace("\xa0", " ") for language in said for path in (place, f"{place}.effects.0")
    ] == [
        "If the total ≥ 10: Hit, a success.",
        "The target loses 1d8 + Might HP.",
        "Si le total ≥ 10 : « Hit » (réussite).",
        "La cible perd 1d8 + Might en HP.",
    ]


@pytest.mark.parametrize("language", ["fr", "en"])
@pytest.mark.parametrize("key", READY)
def test_a_ready_game_reads_back_with_no_formula_left_and_no_caution(key, language):
    view = explained(language, game=written(key, language)["game"])
    assert (len(view["sentences"]) > 50, view["cautions"], view.get("fault")) == (True, [], None)
    assert [each for each in view["sentences"].values() if re.search(r"[@{}]|True|False", each)] == []


def test_a_trial_gives_the_range_of_each_effect():
    trial = explained(game=GAME, trial={"sheet": {"stats": {"Might": 4}}, "terms": {"test": "Strike"}})["trial"]
    assert trial["ranges"] == [{"field": "tests.0.outcomes.0.effects.0", "text": "the target loses 5 to 12 HP"}]
    assert trial["odds"].success * 20 == 15


@pytest.mark.parametrize(
    ("game", "fields"),
    [
        (with_outcomes({"name": "Hit", "effects": [{"gauge": "HP", "change": "-1d8+@might"}]}), ["0.effects.0.change"]),
        (
            with_outcomes(HIT | {"when": "1d6 > 4"}, {"name": "Graze", "when": "1d6 > 2"}, {"name": "Miss"}),
            ["0.when", "1.when"],
        ),
        (with_outcomes(HIT, {"name": "Great", "when": "@total >= 15"}, {"name": "Miss"}), ["1.when"]),
        (with_outcomes({"name": "Great", "when": "@total >= 15"}, HIT, {"name": "Miss"}), []),
        (
            with_outcomes(
                HIT | {"when": "@total >= @might"}, {"name": "Great", "when": "@total >= @might+4"}, {"name": "Miss"}
            ),
            ["1.when"],
        ),
    ],
)
def test_what_is_seldom_meant_is_pointed_out(game, fields):
    assert [each["field"] for each in explained(game=game)["cautions"]] == [f"tests.0.outcomes.{f}" for f in fields]


def test_a_draft_with_a_fault_is_still_read_back():
    view = explained(game=with_outcomes(HIT | {"when": "@totl > 9"}, {"name": "Miss"}))
    assert (view["fault"]["field"], view["sentences"]["gauges.0"][:11]) == ("tests.0.outcomes.0.when", "HP: a gauge")


@pytest.mark.parametrize("key", READY)
def test_a_ready_game_has_the_same_odds_in_french(key):
    def odds(language):
        data = written(key, language)
        sheet = data["pregens"][0]["sheet"]
        first = {name: next(iter(items)) for name, items in sheet.get("lists", {}).items()}
        skill = {
            spec["name"]: first[spec["among"][0]]
            for spec in data["game"]["tests"][0].get("inputs", ())
            if spec.get("among", [0])[0] in first
        }
        terms = (
            {"test": each["name"], "item": first.get(each.get("list")), "inputs": skill}
            for each in data["game"]["tests"]
        )
        trials = ({"sheet": sheet, "terms": each} for each in terms)
        rules = Rules(game=data["game"])
        found = (LIBRARY.explain(rules, {"trial": trial}, language)["trial"].get("odds") for trial in trials)
        return [each and (each.success, sorted(each.outcomes.values())) for each in found]

    assert (english := odds("en")) == odds("fr")
    assert sum(map(bool, english)) >= 3


def test_the_schema_takes_every_starter_and_no_misspelt_field(sqlite_server):
    validator = jsonschema_rs.Draft202012Validator(
        schema := sqlite_server.http.get("/api/v1/systems/custom/schema").json()
    )
    jsonschema_rs.meta.validate(schema)
    table = Tabletop("custom")
    for starter in starters("fr"):
        table.play("custom.define", {"game": starter.game})
        validator.validate(starter.game | {"$schema": "schema.json"})
        validator.validate(table.state()["systems"]["custom"]["game"])
    assert not validator.is_valid(GAME | {"gauges": [{"name": "HP", "maximum": 20}]})


def test_players_may_read_the_rules_in_words_and_only_the_gm_renames(sqlite_server):
    gm = sqlite_server.campaign("custom")
    gm.play("custom.define", {"game": GAME})
    ana = gm.invite("Ana")
    assert ana.request("POST", "systems/custom/explanation", json={}).json()["sentences"]["stats.0"].startswith("Might")
    tried = gm.request("POST", "systems/custom/explanation", json={"trial": {"terms": {"test": "Strike"}}}).json()
    assert tried["trial"]["odds"]["success"] == 13 / 20
    renaming = {"game": GAME, "field": "stats.0", "name": "Brawn"}
    assert (
        gm.request("POST", "systems/custom/renaming", json=renaming).json()["game"]["tests"][0]["roll"] == "1d20+@brawn"
    )
    assert ana.request("POST", "systems/custom/renaming", json=renaming).status_code == 403
