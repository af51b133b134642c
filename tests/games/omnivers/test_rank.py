import pytest

from tests.tabletop import Tabletop

# For each dominant Substrat and action, the ranks of Style, Héroïsme and Assurance: by the examples, then as written.
RANKS = [
    ("harmonie", "harmonie", (5, 4, 4), (5, 3, 3)),
    ("harmonie", "controle", (4, 4, 3), (4, 4, 3)),
    ("harmonie", "conviction", (4, 3, 4), (4, 3, 4)),
    ("controle", "harmonie", (4, 4, 3), (4, 4, 3)),
    ("controle", "controle", (4, 5, 4), (3, 5, 3)),
    ("controle", "conviction", (3, 4, 4), (3, 4, 4)),
    ("conviction", "harmonie", (4, 3, 4), (4, 3, 4)),
    ("conviction", "controle", (3, 4, 4), (3, 4, 4)),
    ("conviction", "conviction", (4, 4, 5), (3, 3, 5)),
]


@pytest.mark.parametrize(("dominant", "action", "by_examples", "as_written"), RANKS)
def test_every_rank_under_both_readings(dominant, action, by_examples, as_written):
    def ranks(rule):
        table = Tabletop("omnivers", options={"omnivers": {"rank_rule": rule}})
        args = {"character": table.create("A", {"dominant": dominant}), "substrate": action}
        return tuple(
            table.play("omnivers.provoke", {**args, "disposable": disposable}, dice=[12])["result"]["rank"]
            for disposable in ("style", "heroisme", "assurance")
        )

    assert (ranks("examples"), ranks("as_written")) == (by_examples, as_written)
