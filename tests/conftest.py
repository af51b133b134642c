import gc
import os
import tempfile

import pytest
from hypothesis import settings

from tests import postgres
from tests.lying import Host
from tests.serving import shared_servers

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

STORES = ["sqlite", "postgresql"]
SLOWEST = (
    *("games/test_laws", "server/test_restoring", "server/test_models_behind", "server/test_read_models", "stored"),
    *("simulation", "server/test_fuzzing", "server/test_large_entries", "kit", "e2e", "projections", "server"),
    *("games/custom/test_laws_of_definitions", "discord", "test_soak", "packages"),
)

gc.set_threshold(20_000)  # As the server does. At the default, collecting takes a seventh of a game's laws.


def pytest_collection_modifyitems(items):
    """The longest files go first, so that no worker is left alone with one at the end."""
    items.sort(key=lambda item: [not item.nodeid.startswith(f"tests/{path}") for path in SLOWEST])
    gc.freeze()


def pytest_configure(config):
    """Clients keep their keys in the data folder, which must not be the developer's."""
    folder = tempfile.TemporaryDirectory(prefix="greffier-devices-")
    config.add_cleanup(folder.cleanup)
    os.environ["GREFFIER_DEVICES"] = folder.name


def missing(how_to_get_it):
    """Skip a test whose tool is not installed. In CI nothing may be skipped."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(how_to_get_it)


@pytest.fixture(scope="session")
def postgres_binaries():
    return postgres.find_binaries() or missing(postgres.HOW_TO_GET_IT)


@pytest.fixture(scope="session")
def postgres_url(request):
    if url := os.environ.get("GREFFIER_TEST_POSTGRES"):
        yield url
    else:
        # Each test leaves a database behind, and autovacuum would start a process for every one, every minute.
        with postgres.Cluster(request.getfixturevalue("postgres_binaries"), autovacuum="off") as cluster:
            yield cluster.url


@pytest.fixture(scope="session")
def new_store(request, tmp_path_factory):
    """Makes an empty store of either kind, and gives its `--database` value."""
    made = []

    def make(kind):
        if kind == "sqlite":
            return str(tmp_path_factory.mktemp("store") / "greffier.sqlite3")
        url = request.getfixturevalue("postgres_url")
        made.append((url, postgres.new_database(url)))
        return made[-1][1]

    yield make
    for url, database in made if os.environ.get("GREFFIER_TEST_POSTGRES") else ():
        postgres.drop_database(url, database)


@pytest.fixture(params=STORES)
def store(request, new_store):
    return new_store(request.param)


@pytest.fixture(scope="session")
def _servers(new_store):
    with shared_servers(new_store) as server:
        yield server


@pytest.fixture(params=STORES)
def server(request, _servers):
    """A running server on each kind of store, shared by the whole run: make your own campaign on it."""
    return _servers(request.param)


@pytest.fixture(scope="session")
def sqlite_server(_servers):
    """The same, for tests that do not depend on the store."""
    return _servers("sqlite")


@pytest.fixture
def host(sqlite_server):
    """A proxy before that server, which a test can tell to lie."""
    with Host(sqlite_server) as host:
        yield host
