import pytest

from tests.games.offers import offers, tap
from tests.tabletop import Tabletop


@pytest.fixture
def table():
    return Tabletop("omnivers", options={"entered_dice": True})


@pytest.fixture
def hero(table):
    return table.create("Iris", {"dominant": "harmonie"}, by=table.join("ana"))


def test_an_offered_module_is_accepted_or_declined(table, hero):
    table.play("omnivers.offer", {"character": hero, "disposable": "style", "note": "Le lustre"})
    assert offers(table, "ana") == [
        ("The GM offers Iris the disposable Module Style (Le lustre)", ["Accept the Module", "Decline the Module"])
    ]
    tap(table, "ana", "Accept the Module")
    assert offers(table, "ana") == [
        ("The disposable Module Style goes on Iris’s next roll", ["Action roll", "Decline the Module"])
    ]
    assert (tap(table, "ana", "Action roll", 4, 12, substrate="harmonie")["result"]["score"], table.moves("ana")) == (
        9,
        [],
    )


def test_a_second_offer_says_that_it_replaces_the_first(table, hero):
    table.play("omnivers.offer", {"character": hero, "disposable": "style"})
    preview = table.preview("omnivers.offer", {"character": hero, "disposable": "assurance"})
    assert preview["notices"] == ["Beware: the earlier offer (Style) is withdrawn."]


def test_each_reaction_is_a_move_of_its_own(table, hero):
    for track in (0, 4):
        table.play("omnivers.set_track", {"track": track})
        table.play("omnivers.provoke", {"character": hero, "substrate": "harmonie", "disposable": "style"}, dice=[1])
    latest, oldest = offers(table, "gm")
    assert oldest == (
        "The Omnivers reacts (infime), provoked by Iris: a hitch, soon forgotten",
        ["Narrate the reaction", "Told aloud"],
    )
    tap(table, "gm", "Told aloud", rank=1)
    assert (offers(table, "gm"), offers(table, "ana")) == ([latest], [])
