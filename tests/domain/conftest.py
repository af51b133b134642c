import pytest

from tests.games.aventures.fighter import SHEET
from tests.tabletop import Tabletop


@pytest.fixture
def table():
    table = Tabletop("aventures", "ardri")
    table.join("ana")
    table.join("bob")
    table.join("eye", "spectator")
    return table


@pytest.fixture
def sheet():
    return dict(SHEET)


@pytest.fixture
def a(table):
    """Ana's character."""
    return table.create("Alix", SHEET, by="ana")


@pytest.fixture
def b(table):
    """Bob's character."""
    return table.create("Basile", SHEET, by="bob")


@pytest.fixture
def ogre(table):
    return table.create("Ogre", SHEET, hidden=True)
