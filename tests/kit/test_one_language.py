"""A game may be written in one language. Greffier's own texts and games may not."""

import ast
import re
from pathlib import Path

import pytest

from greffier_domain.refusals import malformed
from greffier_kit import LAWS, Playtest, Tabletop
from greffier_kit.laws import wording
from tests import tightrope
from tests.installed import GAMES
from tests.kit.test_broken_games import WITH_THE_PAGES_MOVES, moves

ROOT = Path(__file__).parents[2]
TRANSLATED = re.findall(r'(Text\("[^"]*", ("[^"]*")\))', tightrope.source(*WITH_THE_PAGES_MOVES))
IN_ENGLISH = [*WITH_THE_PAGES_MOVES, *((both, f"Text({english})") for both, english in TRANSLATED)]


def playtest(*changes, stored="unused"):
    return Playtest(tightrope.load(*IN_ENGLISH, *changes).SYSTEM, moves, stored=stored, seeds=1)


@pytest.fixture(scope="module")
def sound(tmp_path_factory):
    return playtest(stored=tmp_path_factory.mktemp("stored"))


@pytest.mark.parametrize(("language", "against"), [("fr", " : 6 contre 2"), ("en", ": 6 against 2")])
def test_every_reader_gets_the_games_one_language(language, against):
    table = Tabletop(tightrope.load(*IN_ENGLISH).SYSTEM)
    table.join("ana")
    walker = {"character": table.create("Zoé", {"poise": 2}, by="ana")}
    (move,) = table.moves("ana", language)
    assert (move["prompt"], move["choices"][0]["label"]) == ("Zoé is on the rope", "Take a step")
    entry = table.play("tightrope.walk", walker, dice=[6], language=language)
    assert entry["text"].startswith(f"Zoé — A step on the rope{against} → slips")
    assert entry["effects"] == ["Zoé loses 2 poise"]
    assert table.refused("tightrope.walk", walker).detail(language) == "With no poise left there is no walking."
    edit = table.play("character.edit", {**walker, "patch": {"poise": 3}}, language=language)
    assert edit["text"].endswith("Poise → 3")


def test_the_refusal_of_an_argument_may_have_one_language_too():
    refused = malformed("odd", "{count} is odd.")(count=3).at("steps")
    assert (refused.detail("fr"), refused.detail("en")) == ("steps : 3 is odd.", "steps: 3 is odd.")


@pytest.mark.parametrize("law", LAWS)
def test_such_a_game_obeys_the_law(sound, law):
    law(sound)


@pytest.mark.parametrize(
    ("law", "change", "message"),
    [
        (wording.every_field_and_choice_has_a_label, ('"poise": Text("Poise"), ', ""), "no label for “poise”"),
        (wording.every_entry_reads_as_one_whole_line, ('same("[{poise}]")', 'Text("{poise}")'), "a spectator reads"),
        (wording.every_refusal_is_translated, ('Text("Poise")', 'Text("Aplomb", "Poise")'), "“fallen” reads the same"),
    ],
)
def test_the_laws_of_wording_still_find_its_faults(law, change, message):
    with pytest.raises(AssertionError, match=message):
        law(playtest(change))


def test_the_laws_hold_every_bundled_game_to_both_languages():
    assert [key for key, game in GAMES.systems.items() if not wording.is_translated(game)] == []


def test_no_text_of_greffier_or_of_its_games_has_one_language():
    arguments = {"Text": 2, "malformed": 3}
    packages = ("domain", "projections", "server/greffier_server")
    found = [
        f"{path.relative_to(ROOT)}:{call.lineno}"
        for package in packages
        for path in (ROOT / package).rglob("*.py")
        for call in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(call, ast.Call)
        and (name := getattr(call.func, "id", getattr(call.func, "attr", ""))) in arguments
        and len(call.args) + len(call.keywords) < arguments[name]
        and not any(isinstance(each, ast.Starred) for each in call.args)
    ]
    assert found == []
