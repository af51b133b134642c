import hashlib
import hmac
from collections import Counter

import pytest

from greffier_domain.dice import ServerDice
from greffier_domain.support import proof


@pytest.mark.parametrize(("shown", "face"), [("00+0", 100), ("00+2", 2), ("90+0", 90), ("40 + 2", 42), ("42", 42)])
def test_percentile_dice_are_read_as_they_lie(table, shown, face):
    entry = table.play("roll", {"notation": "d%"}, dice=[shown])
    assert entry["dice"] == [{"sides": 100, "face": face, "purpose": "roll", "source": "entered"}]


@pytest.mark.parametrize(
    ("notation", "dice", "detail"),
    [
        ("2d6", [3], "dice: 1 die entered, but the rules also draw a d6 (free roll)."),
        ("2d6", [1, 2, 3], "dice: 3 dice entered, but this roll takes 2."),
        ("2d6", [1, 7], "dice: die 2 is a d6 and cannot show 7."),
        ("d%", [0], "dice: die 1 is a d100 and cannot show 0."),
        ("d%", ["45+2"], "dice: die 1 is a d100 and cannot show 45+2."),
        ("d20", ["10+2"], "dice: die 1 is a d20 and cannot show 10+2."),
        ("d6", [True], "dice.0: must be the face of a die."),
        ("d6", [2.0], "dice.0: must be the face of a die."),
    ],
)
def test_a_wrong_count_or_face_is_refused_and_stores_nothing(table, notation, dice, detail):
    before = table.world
    assert table.refused("roll", {"notation": notation}, dice=dice).detail("en") == detail
    assert table.world == before


def test_players_enter_dice_only_with_the_option_and_get_no_proof(table):
    assert table.refused("roll", {"notation": "d6"}, by="ana", dice=[6]).code == "entered_dice_off"
    table.play("campaign.configure", {"options": {"entered_dice": True}})
    seeds = table.world.seeds
    entry = table.play("roll", {"notation": "d6"}, by="ana", dice=[6])
    assert entry["text"] == "ana — d6: 6 → total 6 (dice entered by hand)"
    assert "proof" not in entry
    assert table.world.seeds == seeds


def test_a_roll_reveals_the_committed_seed_and_anyone_can_derive_its_dice(table):
    commitment, _ = table.world.seeds["ana"]
    entry = table.play("roll", {"notation": "12d20"}, by="ana", id="chosen")
    seed = bytes.fromhex(entry["proof"]["seed"])
    stream = b"".join(
        hmac.digest(seed, f"greffier-dice-v1\n{table.id}\nchosen\n{i}".encode(), "sha256") for i in (0, 1)
    )
    assert hashlib.sha256(seed).hexdigest() == commitment != entry["next_commitment"]
    assert [die["face"] for die in entry["dice"]] == [
        int.from_bytes(stream[i : i + 4]) % 20 + 1 for i in range(0, 48, 4)
    ]


def test_words_past_the_last_whole_multiple_are_skipped():
    fair = 2**32 - 2**32 % 100
    words = iter([fair, 2**32 - 1, fair - 1, 0])
    assert [proof.face(words, 100), proof.face(words, 100)] == [100, 1]


# The bounds are the 0.1% and 99.9% points of chi-squared, so dice that are too even fail as well.
@pytest.mark.parametrize(("sides", "low", "high"), [(6, 0.21, 20.52), (12, 1.83, 31.26), (100, 61.14, 148.23)])
def test_the_dice_of_one_seed_are_uniform_across_commands(sides, low, high):
    rolls = (ServerDice.seeded(bytes(32), "campaign", str(n)).roll_many(10, sides, "roll") for n in range(3000))
    seen = Counter(face for faces in rolls for face in faces)
    expected = seen.total() / sides
    assert sorted(seen) == list(range(1, sides + 1))
    assert low < sum((count - expected) ** 2 / expected for count in seen.values()) < high
