import pytest

from greffier_domain.refusals import Refused
from greffier_domain.support.names import find_key, fold, require_distinct
from greffier_domain.text import same

KNOWN = ["Épée d’Œil", "Arc"]


@pytest.mark.parametrize("spelling", ["Épée d’Œil", "EPEE D'OEIL", "e\u0301pe\u0301e d’œil", " épée\u00a0 d'oeil "])
def test_a_name_matches_whatever_its_case_accents_or_unicode_form(spelling):
    assert find_key(KNOWN, spelling, same("Weapon")) == "Épée d’Œil"


@pytest.mark.parametrize(("name", "hint"), [("Arcs", " Did you mean “Arc”?"), ("Fléau", "")])
def test_an_unknown_name_suggests_only_a_near_one(name, hint):
    with pytest.raises(Refused) as raised:
        find_key(KNOWN, name, same("Weapon"))
    assert raised.value.detail("en") == f"Weapon: “{name}” is not on the sheet.{hint}"


def test_names_sort_as_in_a_dictionary():
    assert sorted(["Zoé", "Eudes", "Élodie"], key=fold) == ["Élodie", "Eudes", "Zoé"]


def test_two_spellings_of_one_name_cannot_share_a_list():
    with pytest.raises(Refused, match="“epee” is listed twice"):
        require_distinct(["Épée", "Arc", "epee"])
