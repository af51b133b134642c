"""The arguments of a test, in a game that its GM defines."""

from tests.games.custom.skirmish import GAME


async def test_what_a_test_does_not_use_is_not_suggested_and_is_refused_with_the_cause(club):
    await club.tie("custom")
    club.api.play("custom.define", {"game": GAME})
    hero = club.api.create("custom", "Brienne", {"stats": {"Might": 3}})
    assert await club.gm.complete("custom test", test="Climb", stat="") == ["Might", "Guard", "HP"]
    assert await club.gm.complete("custom test", stat="") == ["Might", "Guard", "HP"]
    assert await club.gm.complete("custom test", test="Shove", stat="") == []
    assert await club.gm.complete("custom test", test="Climb", opponent="") == []
    entries = club.api.entries()
    answer = await club.gm.slash("custom test", test="Shove", opponent=hero, modifier=2)
    assert "this would change nothing, since no formula of “Shove” names" in answer.messages[-1].content
    assert club.api.entries() == entries
