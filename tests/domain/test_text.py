import pytest

from greffier_domain.text import Text, same

WORDS = {"epee": Text("Épée", "Sword")}


@pytest.mark.parametrize(
    ("template", "value", "fr", "en"),
    [
        ("{x}", "id1", "Alix", "Alix"),
        ("{x}", ["id1", 2], "Alix, 2", "Alix, 2"),
        ("{x}", [["id1", "B"], ["C"]], "Alix = B, C", "Alix = B, C"),
        ("{x}", {"epee": 2, "arc": 1}, "arc 1, Épée 2", "arc 1, Sword 2"),
        ("{x}", Text("dés", "dice"), "dés", "dice"),
        ("{x}", "epee", "epee", "epee"),
        ("{x:word}", "epee", "Épée", "Sword"),
        ("{x:word}", "arc", "arc", "arc"),
        ("{x:+}", 0, "+0", "+0"),
        ("{x:one|many}", 0, "one", "many"),
        ("{x:one|many}", 1, "one", "one"),
        ("{x:one|many}", ["a", "b"], "many", "many"),
        ("[{x:yes|no}]", False, "no", "no"),
        ("a[ {x}]", 0, "a 0", "a 0"),
        ("a[ {x}]", None, "a", "a"),
        ("a[ {x}]", [], "a", "a"),
        ("a[{x:?} b]", 0, "a", "a"),
        ("a[{x:?} b]", True, "a b", "a b"),
        ("a[ {x} {missing}]", 1, "a", "a"),
        ("{x}", {"a": None, "b": [], "c": 0}, "a —, b —, c 0", "a —, b —, c 0"),
        ("{x}", "{x} [b] {y:word}", "{x} [b] {y:word}", "{x} [b] {y:word}"),
    ],
)
def test_a_template_is_filled_in_each_language(template, value, fr, en):
    assert [same(template).fill(language, {"x": value}, WORDS, {"id1": "Alix"}) for language in ("fr", "en")] == [
        fr,
        en,
    ]
