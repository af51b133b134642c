import pytest

from tests.hosting import Machine


@pytest.fixture
def machine(tmp_path):
    return Machine(tmp_path / "machine")
