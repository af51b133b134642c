import pytest

from greffier_domain.refusals import Refused
from greffier_projections.rosters.reading import read_roster
from greffier_projections.rosters.roster import Roster
from tests.installed import GAMES


@pytest.fixture(scope="session")
def read():
    """A file's sheets by name, and its warnings; or why it is refused; or its questions, with their answers."""

    def read(content, system="aube", encoding=None, choose=()):
        try:
            raw = content.encode() if isinstance(content, str) else content
            roster = read_roster(raw, Roster(GAMES.system(system), chosen=choose), encoding)
        except Refused as refused:
            assert refused.detail("fr") != refused.detail("en")  # noqa: PT017
            return refused.detail("en")
        if roster.questions:
            assert all(text.fr != text.en for text, *_ in roster.questions)
            return {text.en: {each.value: each.label.en for each in choices} for text, choices, _ in roster.questions}
        return {each.name: each.sheet for each in roster.characters}, [warning.en for warning in roster.warnings]

    return read
