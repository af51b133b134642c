"""The one runner for every game's worked examples, which are data: `<game>/examples.toml`.

An example has a `name`, optional `options` (the game's own), `characters` (name -> sheet) and `steps`. A step
has `type`, `args` and optional `dice`, played by the GM, and then says what must hold:

    result   the whole result
    sheets   name -> the fields of that sheet that matter
    state    a dotted path in the GM's state -> its whole value
    fr, en   the entry's whole text
    refused  the refusal's code

"@Name" stands for a character's id, and "@duel" (or another field of a result) for its latest value.
"""

import tomllib
from functools import reduce
from pathlib import Path

import pytest

from greffier_domain.support.script import Cast
from tests.tabletop import Tabletop

EXAMPLES = [
    pytest.param(path.parent.name, example, id=f"{path.parent.name}: {example['name']}")
    for path in sorted(Path(__file__).parent.glob("*/examples.toml"))
    for example in tomllib.loads(path.read_text(encoding="utf-8"))["example"]
]
CHECKS = {"result", "sheets", "state", "fr", "en", "refused"}


@pytest.mark.parametrize(("game", "example"), EXAMPLES)
def test_the_example_comes_out_as_written(game, example):
    table, cast = Tabletop(game, options={game: example.get("options", {})}), Cast()
    assert any(CHECKS & set(step) for step in example["steps"])
    for name, sheet in example.get("characters", {}).items():
        cast.learn({"name": name}, {"character": table.create(name, sheet)})
    for number, step in enumerate(example["steps"], 1):
        assert set(step) <= {"type", "args", "dice", *CHECKS}
        args, where = cast.resolve(step.get("args", {})), f"step {number}"
        if "refused" in step:
            assert table.refused(step["type"], args, dice=step.get("dice")).code == step["refused"], where
            continue
        entry = table.play(step["type"], args, dice=step.get("dice"))
        cast.learn(args, entry["result"])
        if "result" in step:
            assert entry["result"] == cast.resolve(step["result"]), where
        for name, fields in step.get("sheets", {}).items():
            sheet = table.sheet(cast.resolve(f"@{name}"))
            assert {field: sheet.get(field) for field in fields} == cast.resolve(fields), where
        for path, value in step.get("state", {}).items():
            assert reduce(dict.get, cast.resolve(path.split(".")), table.state()) == cast.resolve(value), where
        for language in {"fr", "en"} & set(step):
            assert table.entry(entry["seq"], language=language)["text"] == step[language], where
