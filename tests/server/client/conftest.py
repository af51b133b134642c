import pytest

from tests.relay import Relay


@pytest.fixture
async def relay(sqlite_server):
    async with Relay(sqlite_server) as relay:
        yield relay


@pytest.fixture
def gm(sqlite_server):
    return sqlite_server.campaign("aube")
