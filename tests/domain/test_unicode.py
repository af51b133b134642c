"""No verdict depends on the Unicode tables of the Python that gives it."""

import re
import sys
import unicodedata
from hashlib import sha256
from importlib import import_module
from pathlib import Path

import pytest

import greffier_domain
from greffier_domain import notation
from greffier_domain.refusals import Refused
from greffier_domain.support import unicode
from greffier_domain.values import fold, tidied
from tests.audits import audited, fault, forged

OUTLINED_2D6 = "\U0001ccf2\U0001ccd9\U0001ccf6"
KIRAT_RAI_E, KIRAT_RAI_AI = "\U00016d67", "\U00016d68"
"""From Unicode 16, two of the first compose into the second."""


def test_every_character_reads_as_it_does_on_python_3_11():
    planes = (*range(0xD800), *range(0xE000, 0x33500), *range(0xE0000, 0xE0200))
    text = "".join(f"E{chr(code)}\u0323" for code in planes)
    digests = [sha256(read(text).encode()).hexdigest()[:16] for read in (tidied, unicode.bare, unicode.as_typed)]
    assert digests == ["7b375fe843243d0c", "1dd7bea8e2595ceb", "6deb5dd0294f37c1"]


@pytest.mark.skipif(unicodedata.unidata_version != "14.0.0", reason="Only Python 3.11 has the tables to compare with")
def test_the_frozen_tables_are_those_of_unicode_14():
    everything = "".join(map(chr, range(sys.maxunicode + 1)))
    assert unicode._KNOWN.sub("", everything[:0x33500]) == "".join(
        c for c in everything[:0x33500] if unicodedata.category(c) == "Cn"
    )
    assert set(unicode.SPACES) == set(filter(str.isspace, everything))


@pytest.mark.parametrize("newer", ["\U00010d50", "\U0001e030", "\U0001e08f", "\ua7cb", KIRAT_RAI_E * 2, "🩷"])
def test_a_newer_character_stands_for_itself(newer):
    assert (fold(f"É{newer}"), tidied(f" E\u0301{newer}")) == (f"e{newer}", f"É{newer}")


def test_notation_takes_the_variant_digits_that_any_python_took_and_no_others():
    assert [notation.read(text).maximum for text in (OUTLINED_2D6, "𝟐𝐝𝟔")] == [12, 12]
    for digit in ("٦", "\U00011f56", "\U00010d46"):
        with pytest.raises(Refused, match="at character 2"):
            notation.read(f"2d{digit}")


IN_ASCII = {"lines.py", "numbers.py", "table_dice.py"}


def test_only_one_module_of_the_domain_consults_pythons_tables():
    consults = re.compile(
        r"unicodedata|\.casefold\(|\.is(alnum|alpha|decimal|digit|lower|numeric|printable|space|upper)\("
        r"|\\[dsDSW]|re\.I\b|IGNORECASE"
    )
    sources = Path(greffier_domain.__file__).parents[1].rglob("*.py")
    found = {source.name for source in sources if consults.search(source.read_text("utf-8"))}
    # A template is read into a definition before any command, so no audit reads it again.
    assert found - IN_ASCII == {"unicode.py", "unicode_ranges.py", "dicelette.py", "dicelette_formulas.py"}
    modules = [import_module(f"greffier_domain.pasted_tables.{Path(name).stem}") for name in IN_ASCII]
    patterns = [each for module in modules for each in vars(module).values() if isinstance(each, re.Pattern)]
    needing = [each for each in patterns if each.flags & re.IGNORECASE or consults.search(each.pattern)]
    assert {bool(each.flags & re.ASCII) for each in needing} == {True}


@pytest.mark.parametrize(
    ("typed", "format", "is_sound"), [(KIRAT_RAI_E * 2, 1, True), (KIRAT_RAI_E * 2, 2, False), ("🩷", 1, False)]
)
def test_an_entry_of_format_1_may_have_been_read_by_a_newer_python(table, typed, format, is_sound):
    seq = table.play("roll", {"notation": "d6", "label": typed})["seq"]

    def as_on_python_3_14(entries):
        entries[seq]["events"][0]["data"]["label"] = KIRAT_RAI_AI
        if format == 1:
            del entries[1]["versions"]
            for entry in entries.values():
                entry["rules_version"] = 1

    file = forged(table.export().read(), as_on_python_3_14)
    assert (audited(file)[1].older if is_sound else [fault(file).seq]) == [seq]
