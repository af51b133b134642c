"""A session's or a scene's title reaches players, whoever sees the entry."""

import pytest


@pytest.mark.parametrize("type", ["session.start", "scene.start"])
@pytest.mark.parametrize("visibility", ["public", "private", "blind"])
def test_the_preview_of_a_secret_start_says_that_its_title_reaches_players(table, type, visibility):
    notices = table.preview(type, {"title": "La trahison"}, visibility=visibility).get("notices", ())
    assert ("Even in secret, this title will reach every player." in notices) == (visibility != "public")
