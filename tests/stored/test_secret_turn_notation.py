"""Under version 3 of the core, entry 5 is a blind roll of the turn order with 1d6+7, and entry 6 uses that notation."""

from pathlib import Path

from greffier_domain.journal.entry import Entry
from tests.audits import audited
from tests.installed import GAMES
from tests.tabletop import Tabletop

FILE = (Path(__file__).parent / "v2-secret-turn-notation.jsonl").read_bytes()
EDIT, PUBLIC_ROLL = 4, 6


def test_a_roll_that_used_a_secret_notation_verifies_and_outlasts_an_earlier_undo():
    table = Tabletop("aventures")
    table.journal = table._new_journal(GAMES)
    for line in FILE.splitlines()[1:]:
        table.journal.append(Entry.from_line(line, GAMES))
    told = table.entry(PUBLIC_ROLL)["text"]
    assert told == "Alix — Turn order (1d6+7): 4 → total 11 (dice entered by hand)"
    assert table.amend("undo", EDIT)["result"]["undone"] == [EDIT]
    assert table.entry(PUBLIC_ROLL)["text"] == told
    assert audited(table.export().read())[1].older == []
