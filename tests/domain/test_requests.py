import pytest

from tests.games.offers import offers, tap

ARDRI = {"force": 5, "esprit": 5, "intention": 5}


def ask(table, type, args, **envelope):
    entry = table.play("request", {"command": {"type": type, "args": args}}, **envelope)
    return {"request": entry["result"]["request"]}


def ask_test(table, character, **envelope):
    return ask(table, "aventures.test", {"character": character, "stat": "social", "modifier": -10}, **envelope)


@pytest.fixture
def group(table):
    """A coordination asked of Ana and Bob, who enter their dice."""
    table.play("campaign.configure", {"options": {"entered_dice": True}})
    pair = [table.create(name, ARDRI, system="ardri", by=name) for name in ("ana", "bob")]
    return ask(table, "ardri.coordinate", {"rolls": [{"character": c, "domain": "foi"} for c in pair]})


def waiting(table):
    state = table.state()
    return [[state["characters"][c]["name"] for c in request["waiting"]] for request in state["requests"].values()]


def test_only_the_player_asked_answers_once_with_the_gms_modifiers(table, a):
    request = ask_test(table, a)
    assert table.refused("answer", request, by="bob").code == "not_asked"
    assert table.refused("answer", {**request, "args": {"modifier": 50}}, by="ana").code == "gm_only"
    assert table.preview("answer", request, by="ana")["odds"]["success"] == 0.4
    assert table.play("answer", request, by="ana")["result"]["target"] == 40
    assert table.refused("answer", request, by="ana").code == "request_not_open"


def test_a_player_adds_a_choice_that_the_gm_left_open(table, a):
    table.play("character.edit", {"character": a, "patch": {"skills": [{"name": "Charme", "bonus": 15}]}})
    assert table.play("answer", {**ask_test(table, a), "args": {"skill": "charme"}}, by="ana")["result"]["target"] == 55


@pytest.mark.parametrize(
    ("type", "args", "code"),
    [
        ("undo", {"entry": 2, "reason": "x"}, "not_requestable"),
        ("scene.start", {"title": "x"}, "not_requestable"),
        ("member.remove", {"member": "bob"}, "not_requestable"),
        ("member.join", {"name": "x", "seat": "gm"}, "unknown_command"),
        ("aventures.test", {"character": "nobody", "stat": "social"}, "unknown_character"),
    ],
)
def test_only_what_a_player_could_answer_can_be_asked(table, type, args, code):
    assert table.refused("request", {"command": {"type": type, "args": args}}).code == code


def test_a_withdrawn_request_cannot_be_answered(table, a):
    request = ask_test(table, a)
    table.play("request.cancel", request)
    assert table.refused("answer", request, by="ana").code == "request_not_open"


@pytest.mark.parametrize(("visibility", "readers"), [("private", ["gm", "ana"]), ("blind", ["gm"])])
def test_an_answer_inherits_the_visibility_of_its_request(table, a, visibility, readers):
    request = ask_test(table, a, visibility=visibility)
    assert [member for member in ("ana", "bob", "eye") if table.state(member)["requests"]] == ["ana"]
    seq = table.play("answer", request, by="ana")["seq"]
    assert [member for member in ("gm", "ana", "bob", "eye") if "dice" in table.entry(seq, member)] == readers


def test_an_undone_answer_is_asked_again_and_an_undone_request_takes_its_answer(table, a):
    request = ask_test(table, a)
    asked = table.world.seq
    table.amend("undo", table.play("answer", request, by="ana")["seq"])
    assert waiting(table) == [["Alix"]]
    again = table.play("answer", request, by="ana")["seq"]
    assert table.amend("undo", asked)["result"] == {"undone": [asked, again]}
    assert waiting(table) == []


def test_correcting_an_answer_changes_the_command_that_was_asked(table, a):
    seq = table.play("answer", ask_test(table, a), dice=[45])["seq"]
    result = table.amend("correct", seq, args={"modifier": 0})["result"]
    assert result == {"target": 50, "success": True, "critical": False, "undone": [seq]}


def test_correcting_a_request_carries_its_answer_over(table, a):
    seq = table.play("answer", ask_test(table, a), dice=[45])["seq"]
    carried = table.amend("correct", seq - 1, args={"command": {"args": {"modifier": 0}}})["carried"]
    assert [(step["seq"], step["result"]) for step in carried] == [
        (seq, {"target": 50, "success": True, "critical": False})
    ]


def test_a_group_roll_concludes_after_its_last_answer(table, group):
    table.play("answer", group, by="bob", dice=[1, 2, 9])
    assert table.refused("answer", group, by="bob").code == "already_answered"
    assert table.refused("request.conclude", group).code == "still_waiting"
    assert waiting(table) == [["ana"]]
    table.play("answer", group, by="ana", dice=[1, 8, 9])
    assert table.entry(table.world.seq, "eye")["result"] == {"hits": 3, "needed": 3, "success": True}
    assert waiting(table) == []


def test_a_groups_outcome_is_as_hidden_as_its_most_hidden_answer(table, group):
    table.play("answer", group, by="ana", visibility="blind")
    table.play("answer", group, by="bob")
    assert [table.entry(table.world.seq, member).get("hidden") for member in ("gm", "ana", "bob")] == [None, True, True]


def test_undoing_one_answer_of_a_group_leaves_the_other(table, group):
    first = table.play("answer", group, by="ana", dice=[1, 8, 9])["seq"]
    table.play("answer", group, by="bob", dice=[1, 2, 9])
    assert table.amend("undo", first)["result"] == {"undone": [first, first + 2]}
    assert waiting(table) == [["ana"]]
    table.play("answer", group, by="ana", dice=[7, 8, 9])
    assert table.entry(table.world.seq)["result"] == {"hits": 2, "needed": 3, "success": False}


def test_correcting_one_answer_of_a_group_carries_the_outcome_over(table, group):
    first = table.play("answer", group, by="ana", dice=[6, 8, 9])["seq"]
    table.play("answer", group, by="bob", dice=[1, 2, 9])
    carried = table.amend("correct", first, args={"advantages": 1})["carried"]
    assert [(step["seq"], step["result"]) for step in carried] == [
        (first + 2, {"hits": 3, "needed": 3, "success": True})
    ]


def test_rerolling_one_answer_of_a_group_carries_its_conclusion_over(table, group):
    first = table.play("answer", group, by="ana", dice=[7, 8, 9])["seq"]
    conclusion = table.play("answer", group, by="bob", dice=[1, 2, 9])["seq"] + 1
    assert table.amend("reroll", first, dice=[1, 2, 4])["seq"] == table.world.seq
    assert table.entry(conclusion)["result"] == {"hits": 5, "needed": 3, "success": True}


def test_a_group_roll_survives_the_retirement_of_one_who_has_answered(table, group):
    table.play("answer", group, by="ana", dice=[1, 8, 9])
    table.play("character.retire", {"character": table.state()["requests"][group["request"]]["characters"][0]})
    table.play("answer", group, by="bob", dice=[1, 2, 9])
    assert table.entry(table.world.seq)["result"] == {"hits": 3, "needed": 3, "success": True}


def test_undoing_one_of_a_gms_answers_leaves_the_other_with_its_character(table, group):
    first = table.play("answer", group, dice=[1, 8, 9])["seq"]
    table.play("answer", group, dice=[1, 2, 9])
    assert table.amend("undo", first)["result"] == {"undone": [first, first + 2]}
    assert table.amend("reroll", first + 1)["rolls"][0]["name"] == "bob"
    assert waiting(table) == [["ana"]]


def test_a_gm_who_names_nobody_answers_for_their_own_character_first(table):
    pair = [table.create(name, ARDRI, system="ardri", by=name) for name in ("ana", "gm")]
    table.play("answer", ask(table, "ardri.compete", {"rolls": [{"character": c, "domain": "foi"} for c in pair]}))
    assert waiting(table) == [["ana"]]


def test_a_player_keeps_a_choice_that_the_gm_fixed_in_their_part_of_a_group(table):
    ana, bob = [table.create(name, {**ARDRI, "murphy": [1, 2]}, system="ardri", by=name) for name in ("ana", "bob")]
    rolls = [{"character": ana, "domain": "foi", "murphy": 1}, {"character": bob, "domain": "foi"}]
    choosing = {**ask(table, "ardri.coordinate", {"rolls": rolls}), "args": {"murphy": 2}}
    assert table.refused("answer", choosing, by="ana").code == "gm_only"
    table.play("answer", choosing, by="bob")
    assert waiting(table) == [["ana"]]


@pytest.mark.parametrize("asked", [False, True])
def test_correcting_to_a_characteristic_takes_the_domain_away(table, asked):
    character = table.create("Keevan", {**ARDRI, "domains": {"corps": 2}}, system="ardri")
    args = {"character": character, "domain": "corps"}
    roll = table.play("answer", ask(table, "ardri.act", args)) if asked else table.play("ardri.act", args)
    assert table.amend("correct", roll["seq"], args={"characteristic": "force"})["result"]["threshold"] == 5


D6 = {"notation": "1d6"}


@pytest.mark.parametrize("visibility", ["public", "private", "blind"])
def test_a_request_that_names_nobody_waits_for_each_player_once(table, visibility):
    request = ask(table, "roll", D6, visibility=visibility)
    asked = [("The GM asks: Roll dice · 1d6", ["Roll"])]
    assert [offers(table, by) for by in ("ana", "bob", "eye", "gm")] == [asked, asked, [], []]
    tap(table, "ana", "Roll")
    assert [offers(table, by) for by in ("ana", "bob")] == [[], asked]
    assert table.refused("answer", request, by="ana").code == "already_answered"
    tap(table, "bob", "Roll")
    assert table.state()["requests"] == {}


def test_a_private_request_that_names_nobody_waits_for_its_addressees_alone(table):
    ask(table, "roll", D6, visibility="private", to=["bob"])
    assert [len(table.moves(by)) for by in ("ana", "bob")] == [0, 1]


def test_a_request_that_is_not_for_everyone_closes_at_the_first_answer(table):
    table.play("request", {"command": {"type": "roll", "args": D6}, "everyone": False})
    tap(table, "bob", "Roll")
    assert (table.moves("ana"), table.state()["requests"]) == ([], {})


def test_undoing_one_players_answer_asks_that_player_alone_again(table):
    ask(table, "roll", D6)
    first, _ = tap(table, "ana", "Roll"), tap(table, "bob", "Roll")
    assert table.amend("undo", first["seq"])["result"] == {"undone": [first["seq"]]}
    assert [len(table.moves(by)) for by in ("ana", "bob")] == [1, 0]


def test_a_request_lapses_with_its_character_and_comes_back_with_it(table, a):
    request = ask_test(table, a)
    assert table.refused("request.lapse", request).code == "still_answerable"
    assert table.preview("character.retire", {"character": a})["notices"] == ["The request to Alix will lapse: Test."]
    retired = table.play("character.retire", {"character": a})["seq"]
    lapse = "The request to a retired character lapses, as it can no longer be answered: Test"
    assert (table.entry(retired + 1, "ana")["text"], table.state()["requests"]) == (lapse, {})
    assert table.amend("undo", retired)["result"] == {"undone": [retired, retired + 1]}
    assert waiting(table) == [["Alix"]]


def test_a_request_that_is_only_refused_for_now_waits(table, a):
    ask_test(table, a)
    table.play("aventures.wound", {"character": a, "pv": 10})
    assert (waiting(table), table.moves("ana")) == ([["Alix"]], [])
    table.play("aventures.heal", {"character": a, "pv": 1})
    assert offers(table, "ana") == [("The GM asks: Test · Social · Modifier -10", ["Roll"])]


def test_a_contest_is_a_move_for_the_gm(table):
    roll = table.play("roll", D6, by="ana")["seq"]
    table.play("contest", {"entry": roll, "reason": "Dé cassé"}, by="bob")
    assert offers(table, "gm") == [(f"bob contests entry {roll}: Dé cassé", ["Uphold", "Undo"])]
    tap(table, "gm", "Uphold", reason="Il était à plat")
    assert table.moves() == []
