import pytest

from tests.games.offers import choice, offers, options, tap
from tests.tabletop import Tabletop

SHEET = {"gifts": {"arts": 3, "combat": 4}, "vertus": {"loyaute": 2, "devoir": 4}}
STEPS = ["Act", "Sacrifice", "Rush"]


class Court(Tabletop):
    def __init__(self, **rulings):
        super().__init__("arthurian", options={"entered_dice": True, "arthurian": rulings})
        self.yvain, self.enide = (
            self.create(name, SHEET, by=self.join(by)) for name, by in (("Yvain", "ana"), ("Énide", "bob"))
        )

    def open(self, kind, **args):
        return self.play(f"arthurian.open_{kind}", {"name": "Le gué", **args})["result"]["trial"]

    def ask(self, type, **args):
        request = self.play("request", {"command": {"type": type, "args": {"character": self.yvain, **args}}})
        return {"request": request["result"]["request"]}


@pytest.fixture
def court():
    return Court()


def test_an_open_trial_is_offered_to_each_hero_with_their_gifts(court):
    court.open("trial", difficulty=5)
    assert options(court, "ana", "Act") == {"gift": ["Arts", "Combat"]}
    tap(court, "ana", "Act", 3, gift="combat")
    assert [offers(court, by) for by in ("ana", "bob", "gm")] == [
        [("Yvain faces “Le gué”: 3 Succès of 5", [*STEPS, "Give up"])],
        [("Énide faces “Le gué”: 3 Succès of 5", STEPS)],
        [],
    ]


def test_an_opposition_tells_whose_turn_it_is_and_offers_no_rush(court):
    court.open("opposition", character=court.yvain, opponent=court.enide)
    tap(court, "ana", "Act", 3, gift="combat")
    turn = ("“Le gué”: Énide to move (0 Succès against 3)", ["Act", "Sacrifice", "Yield"])
    assert [offers(court, by) for by in ("ana", "bob")] == [[], [turn]]
    [shown] = court.state("ana")["scene"]["systems"]["arthurian"]["oppositions"].values()
    assert shown["turn"] == [court.enide]


def test_a_requested_dilemma_names_its_vertus_and_its_stake(court):
    court.ask("arthurian.dilemma", sacrificed="devoir", upheld="loyaute", levels=2, gift="arts")
    asked = "settle a dilemma, sacrificing Devoir to Loyauté, at a cost of 2 levels; the Gift Arts will improve"
    assert offers(court, "ana") == [(f"The GM asks: {asked}", ["Go ahead"])]


def test_a_request_lapses_with_its_trial(court):
    trial = court.open("trial", difficulty=5)
    court.ask("arthurian.act", gift="combat", trial=trial)
    assert court.moves("ana")[0]["prompt"] == "The GM asks: Action roll · Combat · “Le gué”"
    closed = court.play("arthurian.close_trial", {"trial": trial})["seq"]
    lapse = "The request to Yvain lapses, as it can no longer be answered: Action roll"
    assert (court.entry(closed + 1, "ana")["text"], court.state()["requests"], court.moves("ana")) == (lapse, {}, [])


def test_giving_up_warns_only_the_last_one_at_the_trial(court):
    court.open("trial", difficulty=9)
    for by in ("ana", "bob"):
        tap(court, by, "Act", 1, gift="combat")
    assert "notices" not in choice(court, "ana", "Give up")
    tap(court, "ana", "Give up")
    warning = "Nobody else is at it, so the trial ends in failure for everyone."
    assert choice(court, "bob", "Give up")["notices"] == [warning]
    assert tap(court, "bob", "Give up")["text"] == "Énide gives up; The trial “Le gué” ends in failure"


def test_a_new_scene_warns_of_the_trial_that_it_ends_and_keeps_a_work(court):
    court.open("trial", difficulty=5)
    court.open("work", name="Le lai", difficulty=5, duration="un mois")
    work = court.moves("ana")[1]
    tap(court, "ana", "Act", 2, rank=1, gift="arts")
    lost = "the trial “Le gué” breaks off at 0 Succès of 5"
    assert court.preview("scene.start", {"title": "Après"})["notices"] == [f"Beware: {lost}."]
    assert court.play("scene.start", {"title": "Après"})["text"] == f"Scene: Après; {lost}"
    [move] = court.moves("ana")
    assert (move["id"], move["prompt"], move["optional"]) == (work["id"], "Yvain faces “Le lai”: 2 Succès of 5", True)
    assert options(court, "ana", "Act") == {"gift": ["Arts"]}
    assert (tap(court, "ana", "Act", 3, gift="arts")["result"]["passed"], court.moves("ana")) == (True, [])


@pytest.mark.parametrize(("type", "args"), [("start_quest", {"title": "Deux"}), ("end_quest", {})])
def test_a_scene_privilegiee_ends_with_its_quete(court, type, args):
    court.play("arthurian.start_quest", {"title": "Une"})
    court.play("arthurian.claim_scene", {"character": court.yvain}, by="ana")
    court.play(f"arthurian.{type}", args)
    in_role = {"character": court.yvain, "gift": "combat", "in_role": True}
    assert court.refused("arthurian.act", in_role, by="ana").code == "not_privileged"


@pytest.mark.parametrize("die", ["bonus", "risk"])
def test_under_the_option_only_the_gm_grants_a_score_other_than_3(die):
    strict, lenient = Court(), Court(gm_grants_scores=False)
    act = {"character": strict.yvain, "gift": "combat"}
    assert strict.refused("arthurian.act", act | {die: 6}, by="ana").code == "gm_only"
    assert strict.refused("answer", strict.ask("arthurian.act", **act) | {"args": {die: 6}}, by="ana").code == "gm_only"
    accepted = [
        strict.play("arthurian.act", act | {die: 3}, by="ana", dice=[1, 3]),
        strict.play("answer", strict.ask("arthurian.act", **act, **{die: 6}), by="ana", dice=[1, 6]),
        lenient.play("arthurian.act", act | {"character": lenient.yvain, die: 6}, by="ana", dice=[1, 6]),
    ]
    assert [entry["result"]["successes"] for entry in accepted] == [3, 6, 6]
