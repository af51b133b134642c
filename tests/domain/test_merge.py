from copy import deepcopy

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from greffier_domain.support.merge import diff, merge
from greffier_domain.support.names import fold

KEYS = st.sampled_from("abc")
LEAVES = st.integers(2, 4) | st.booleans() | st.lists(st.integers(0, 1), max_size=2)
OBJECTS = st.dictionaries(KEYS, st.recursive(LEAVES, lambda inner: st.dictionaries(KEYS, inner), max_leaves=6))


# RFC 7396, appendix A.
@pytest.mark.parametrize(
    ("target", "patch", "merged"),
    [
        ({"a": "b"}, {"a": "c"}, {"a": "c"}),
        ({"a": "b"}, {"b": "c"}, {"a": "b", "b": "c"}),
        ({"a": "b", "b": "c"}, {"a": None}, {"b": "c"}),
        ({"a": ["b"]}, {"a": "c"}, {"a": "c"}),
        ({"a": {"b": "c"}}, {"a": {"b": "d", "c": None}}, {"a": {"b": "d"}}),
        ({"a": [{"b": "c"}]}, {"a": [1]}, {"a": [1]}),
        ({"e": None}, {"a": 1}, {"e": None, "a": 1}),
        ({}, {"a": {"bb": {"ccc": None}}}, {"a": {"bb": {}}}),
    ],
)
def test_a_patch_merges_as_the_rfc_says(target, patch, merged):
    assert merge(target, patch) == merged


def test_a_folded_key_keeps_the_spelling_of_the_target():
    assert merge({"dons": {"Épée": 1, "Foi": 2}}, {"DONS": {"epee": 3, "foi": None}}, fold) == {"dons": {"Épée": 3}}


@settings(derandomize=True, database=None, deadline=None)
@given(OBJECTS, OBJECTS)
def test_a_diff_turns_one_object_into_the_other_and_changes_neither(before, after):
    copies = deepcopy((before, after))
    assert merge(before, diff(before, after)) == after
    assert diff(after, after) == {}
    assert (before, after) == copies
