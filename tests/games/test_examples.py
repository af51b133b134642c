"""Every game's worked examples, which are data: `<game>/examples.toml`."""

from pathlib import Path

import pytest

from greffier_kit import read_examples
from tests.installed import GAMES

EXAMPLES = [
    (path.parent.name, example)
    for path in sorted(Path(__file__).parent.glob("*/examples.toml"))
    for example in read_examples(path)
]


@pytest.mark.parametrize(("game", "example"), EXAMPLES, ids=str)
def test_the_example_comes_out_as_written(game, example):
    example.check(GAMES.system(game))
