"""What costly inputs make the rules do, counted in calls. `benchmarks/holds.py` times them."""

import sys
import unicodedata
from contextlib import contextmanager, suppress
from fractions import Fraction
from itertools import count
from math import comb
from random import Random

import pytest

from greffier_domain import limits
from greffier_domain.notation import checking, counting, expression, read
from greffier_domain.notation.pools import Condition, faces_of
from greffier_domain.notation.syntax import COMPARISONS
from greffier_domain.refusals import Refused
from greffier_domain.support import unicode
from greffier_domain.support.names import forget_names, nearest
from greffier_domain.support.pacing import PACE
from greffier_projections.views.moves import moves_view
from tests import costly
from tests.games.aventures.fighter import SHEET
from tests.tabletop import GM, Tabletop

CALLS_AT_A_STRETCH = 60_000
"""A call takes a fraction of a microsecond."""


class Work:
    """Calls in all, and the most between two points at which the work gives way."""

    def __init__(self):
        self.calls = self.longest = self._last = 0

    def count(self, frame, event, arg):
        self.calls += event in ("call", "c_call")

    def give_way(self):
        self.longest, self._last = max(self.longest, self.calls - self._last), self.calls


@contextmanager
def paced_by(pace):
    pacing = PACE.set(pace)
    try:
        yield
    finally:
        PACE.reset(pacing)


def work_of(action, *args):
    work = Work()
    with paced_by(work.give_way):
        sys.setprofile(work.count)
        try:
            action(*args)
        finally:
            sys.setprofile(None)
    work.give_way()
    return work


def table_with_conditions(number):
    table = Tabletop("custom")
    outcomes = [{"name": f"Band {rank}", "when": f"@total<=1d100!+{rank}"} for rank in range(number)]
    test = {"name": "Test", "roll": "1d100", "outcomes": [*outcomes, {"name": "Otherwise"}]}
    table.play("custom.define", {"game": {"title": "Bands", "tests": [test]}})
    return table, {"character": table.create("Hero", {}), "test": "Test"}


@pytest.mark.parametrize("title", costly.worst_inputs())
def test_the_worst_inputs_give_way_all_along(title):
    recipe = costly.worst_inputs()[title]
    table, stretches, results = Tabletop(costly.game_of(recipe)), [], []

    def play(type, args):
        results.append(None)
        with suppress(Refused):
            results[-1] = table.play(type, args)["result"]
            table.moves()

    def send(type, args):
        stretches.append(work_of(play, type, args).longest)
        return results[-1]

    forget_names()
    costly.play(recipe, send)
    assert max(stretches) < CALLS_AT_A_STRETCH


@pytest.mark.parametrize("modifiers", ["r1", "ro<3", "!", "!>=90kh1", "r1r2r3!!"])
def test_checking_a_notation_costs_no_more_for_more_faces(modifiers):
    read(f"d200{modifiers}+d200{modifiers}")
    few, many = (
        work_of(read, "+".join([f"d{sides}{modifiers}".replace("90", f"{sides}")] * 9)) for sides in (100, 999)
    )
    assert many.calls <= few.calls * 1.05


def test_a_roll_costs_in_step_with_the_conditions_of_its_test():
    def first_roll(conditions):
        table, args = table_with_conditions(conditions)
        forget_names()
        return work_of(table.play, "custom.test", args).calls

    assert first_roll(49) < 7 * first_roll(7)


def test_a_second_roll_does_not_work_out_the_bounds_of_its_formulas_again(monkeypatch):
    table, args = table_with_conditions(49)
    table.play("custom.test", args)
    measured = []
    monkeypatch.setattr(expression, "measure", lambda *given: measured.append(given) or checking.measure(*given))
    table.play("custom.test", args)
    read("3d7+@nowhere").given({"nowhere": 1})
    assert [phrase.place.text for phrase, _ in measured] == ["3d7+@nowhere"]


def test_a_suggestion_compares_only_a_few_long_names_closely():
    rng = Random(0)
    wanted, *names = ("".join(rng.choices("ab", k=limits.NAME_CHARS)) for _ in range(limits.CHARACTERS))
    assert work_of(nearest, wanted, names).calls < 1_000 * len(names)
    assert nearest("Mordret", [*names, "Mordred"]) == "Mordred"


@pytest.mark.parametrize("sign", COMPARISONS)
@pytest.mark.parametrize(("kind", "sides"), [("plain", 6), ("fate", 3), ("digits", 66)])
def test_faces_as_bits_are_those_that_meet_the_condition(sign, kind, sides):
    faces = faces_of(kind, sides)
    for number in range(-3, 70):
        expected = sum(1 << rank for rank, face in enumerate(faces) if COMPARISONS[sign](face, number))
        assert Condition(sign, number).among(faces) == expected


@pytest.mark.parametrize(("sides", "explosion", "stop"), [(6, ">=2", Fraction(1, 6)), (10, ">=4", Fraction(3, 10))])
def test_exploding_dice_are_refused_exactly_where_the_binomial_tail_passes_the_limit(sides, explosion, stop):
    throws = limits.DICE_PER_ENTRY
    tail, first_refused = Fraction(0), 0
    while tail <= Fraction(1, limits.RUNAWAY_ONE_IN):
        tail += comb(throws, first_refused) * stop**first_refused * (1 - stop) ** (throws - first_refused)
        first_refused += 1
    read(f"{first_refused - 1}d{sides}!{explosion}")
    with pytest.raises(Refused) as refused:
        read(f"{first_refused}d{sides}!{explosion}")
    assert refused.value.code == "unsafe_notation"


def test_a_product_in_pieces_is_the_product():
    rng = Random(0)
    for bits in [(900_000, 900_000), (1_000_000, 300), (0, 500_000)]:
        left, right = map(rng.getrandbits, bits)
        assert counting._product(left, right) == left * right


def test_thousands_of_accents_are_put_in_order_as_unicode_says_but_a_few_at_a_time(monkeypatch):
    normalize, unsorted = unicodedata.normalize, []

    def noting(form, text):
        unsorted.append(0 if unicodedata.is_normalized("NFD", text) else len(text))
        return normalize(form, text)

    rng = Random(0)
    texts = ["".join(rng.choices("aéﬁ한 \u0f73" + "\u0301\u0316\u0323\u0345" * rate, k=3_000)) for rate in (1, 500)]
    expected = [(normalize("NFC", text), normalize("NFKD", text)) for text in texts]
    monkeypatch.setattr(unicodedata, "normalize", noting)
    assert [(unicode.composed(text), unicode._decomposed("NFKD", text)) for text in texts] == expected
    assert 0 < max(unsorted) < 300


class Stopped(BaseException):
    pass


def stopped_everywhere(work, *args):
    """Each try is stopped one point later than the last. Gives the result, and how often it was stopped."""
    stops = 0

    def stop():
        if next(points) == stops:
            raise Stopped

    while True:
        points = count()
        with paced_by(stop), suppress(Stopped):
            return work(*args), stops
        stops += 1


def test_moves_are_the_same_wherever_their_working_out_is_stopped():
    def fight():
        table = Tabletop("aventures")
        hero, foe = table.create("Hero", SHEET, owner=table.join("ana")), table.create("Foe", SHEET)
        yield table
        table.play("aventures.start_combat", {"initiative": [hero]})
        yield table
        table.play("request", {"command": {"type": "roll", "args": {"notation": "d6"}}})
        yield table
        table.play("aventures.attack", {"character": hero, "opponent": foe}, dice=[20])
        yield table

    steady, shaken = fight(), fight()
    steady_moves, tracker = next(steady).tracker(), next(shaken).tracker()
    for calm, table in zip(steady, shaken, strict=True):
        entry = table.stored(table.world.seq)
        members, stops = stopped_everywhere(tracker.follow, entry, table.world)
        assert (members, stops > 1) == (steady_moves.follow(calm.stored(entry.seq), calm.world), True)
        for member in (GM, "ana"):
            told, _ = stopped_everywhere(moves_view, tracker, table.viewer(member), "en")
            assert told == moves_view(steady_moves, calm.viewer(member), "en")
