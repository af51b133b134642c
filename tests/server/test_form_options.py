"""What `POST C/form` asks for, offers and opens with."""

import pytest

from greffier_domain import limits
from tests.games.aventures.fighter import SHEET
from tests.installed import GAMES
from tests.server.test_lean import add_crowd


def reply_to(member, type, args=None, **more):
    return member.request("POST", "form", json={"type": type, "args": args or {}, **more})


def form(member, type, args=None, **more):
    reply = reply_to(member, type, args, **more)
    assert reply.status_code == 200, reply.text
    return {field["name"]: field for field in reply.json()["arguments"]}


def labels(field):
    return [option["label"] for option in field["options"]]


def test_a_list_follows_the_arguments_before_it_and_a_choice_that_no_longer_fits_is_dropped(sqlite_server):
    gm = sqlite_server.campaign("ardri")
    ana = gm.invite("Ana")
    talents = [{"name": "Escalade", "domain": "corps", "level": 1}, {"name": "Estoc", "domain": "epee", "level": 1}]
    hero = ana.create("ardri", "Ysolde", {"force": 4, "esprit": 5, "intention": 6, "talents": talents})
    gm.create("ardri", "Brigand")

    blank = form(ana, "ardri.act")
    assert (labels(blank["character"]), blank["character"]["value"]) == (["Ysolde"], hero)
    assert labels(blank["adversary"]) == ["Brigand"]
    assert "automatic" not in blank
    assert blank["murphy"]["asked"] is False
    assert [name for name, field in blank.items() if field.get("rare")] == ["opponent", "other", "stressed"]

    talent = form(ana, "ardri.act", {"domain": "epee", "talent": "Escalade"})["talent"]
    assert (labels(talent), talent.get("value")) == (["Estoc"], None)


def test_what_the_rules_refuse_is_left_out_and_an_amount_stops_where_they_do(sqlite_server):
    gm = sqlite_server.campaign("arthurian")
    knight = gm.create("arthurian")
    gifts = gm.state()["characters"][knight]["sheet"]["gifts"]
    trial = gm.play("arthurian.open_trial", {"name": "Le gué", "difficulty": 9})["result"]["trial"]
    gm.play("arthurian.lose_gift", {"character": knight, "gift": "arts", "levels": gifts["arts"]})
    args, only = {"character": knight, "trial": trial}, ["gift", "levels"]

    fields = form(gm, "arthurian.sacrifice", args, only=only)
    assert [option["value"] for option in fields["gift"]["options"]] == [gift for gift in gifts if gift != "arts"]
    assert fields["levels"]["maximum"] == gifts[fields["gift"]["value"]]
    unfiltered = form(gm, "arthurian.sacrifice", args, only=only, unfiltered=True)
    assert len(unfiltered["gift"]["options"]) == len(gifts)

    gm.play("arthurian.close_trial", {"trial": trial})
    gone = reply_to(gm, "arthurian.sacrifice", args, only=only)
    assert (gone.status_code, gone.json()["code"]) == (409, "no_longer_in_play")
    assert trial not in gone.text


def test_a_player_learns_nothing_of_hidden_sheets_aliases_or_offstage_characters(sqlite_server):
    gm = sqlite_server.campaign("aventures")
    ana = gm.invite("Ana")
    hero = ana.create("aventures", "Alix", SHEET)
    spy = gm.create("aventures", "Mordred", SHEET | {"skills": [{"name": "Poison", "bonus": 5}]}, alias="A stranger")
    lurker = gm.create("aventures", "Lurker", SHEET, offstage=True)

    assert labels(form(ana, "aventures.attack")["opponent"]) == ["A stranger"]
    assert labels(form(gm, "aventures.attack", {"character": hero})["opponent"]) == ["Lurker", "Mordred"]
    assert "Poison" in reply_to(gm, "aventures.test", {"character": spy}, only=["skill"]).text
    assert "Poison" not in reply_to(ana, "aventures.test", {"character": spy}, only=["skill"]).text
    unknown, offstage = (reply_to(ana, "aventures.test", {"character": id}, only=[]) for id in ("0" * 16, lurker))
    assert unknown.json() == offstage.json()
    assert reply_to(ana, "correct", {"entry": 3}).status_code == 403


def test_an_answer_asks_only_for_what_its_request_leaves_to_the_player(sqlite_server):
    gm = sqlite_server.campaign("aventures")
    ana, bob = gm.invite("Ana"), gm.invite("Bob")
    hero = ana.create("aventures", "Alix", SHEET | {"skills": [{"name": "Sprint", "bonus": 5}]})
    command = {"type": "aventures.test", "args": {"character": hero, "stat": "physique"}}
    request = gm.play("request", {"command": command})["result"]["request"]

    fields = form(ana, "answer", {"request": request})
    assert {name: labels(field) for name, field in fields.items()} == {"skill": ["Sprint"]}
    assert reply_to(bob, "answer", {"request": request}).json()["code"] == "not_asked"
    gm.play("request.cancel", {"request": request})
    assert reply_to(ana, "answer", {"request": request}).json()["detail"] == "This request is closed."


def test_a_correction_opens_on_its_entry_and_offers_what_there_was_on_that_day(sqlite_server):
    gm = sqlite_server.campaign("aventures")
    hero = gm.create("aventures", "Alix", SHEET | {"skills": [{"name": "Sprint", "bonus": 5}]})
    command = {"type": "aventures.test", "args": {"character": hero, "stat": "social", "modifier": 10}}
    request = gm.play("request", {"command": command})["result"]["request"]
    seq = gm.play("answer", {"request": request})["seq"]
    gm.play("character.edit", {"character": hero, "patch": {"skills": [{"name": "Flight", "bonus": 5}]}})
    corrected = gm.play("correct", {"entry": seq, "reason": "A slip", "args": {"modifier": 20}})["seq"]

    fields = form(gm, "correct", {"entry": corrected})
    assert "character" not in fields
    assert (fields["stat"]["value"], fields["modifier"]["value"]) == ("social", 20)
    assert labels(fields["skill"]) == ["Sprint"]


def test_a_crowd_is_searched_and_nobody_is_challenged_by_default(sqlite_server):
    gm = sqlite_server.campaign("aube")
    ana = gm.invite("Ana")
    own = ana.create("aube", "Ana’s")
    add_crowd(gm, limits.FORM_OPTIONS)
    stranger = gm.create("aube", "Zéphyrine")

    fields = form(ana, "aube.start_duel")
    assert (fields["characters.0"]["asked"], fields["characters.0"]["value"]) == (False, own)
    whom = fields["characters.1"]
    assert (whom["label"], whom.get("value")) == ("Whom do you challenge?", None)
    assert (len(whom["options"]), whom["found"]) == (limits.FORM_OPTIONS_FOUND, limits.FORM_OPTIONS + 1)

    assert labels(form(ana, "aube.start_duel", search={"characters.1": "zephy"})["characters.1"]) == ["Zéphyrine"]
    picked = form(ana, "aube.start_duel", {"characters": [own, stranger]})
    assert picked["characters.1"]["value"] == stranger
    assert labels(picked["first"]) == ["Ana’s", "Zéphyrine"]


def test_a_group_roll_has_the_fields_of_each_line_and_its_prompt_says_its_kind(sqlite_server):
    gm = sqlite_server.campaign("ardri")
    ana = gm.invite("Ana")
    talents = [{"name": "Escalade", "domain": "corps", "level": 1}]
    sheet = {"force": 4, "esprit": 5, "intention": 6}
    pair = [ana.create("ardri", "Ysolde", sheet | {"talents": talents}), gm.create("ardri", "Brigand", sheet)]
    args = {"rolls": [{"character": id, "domain": "corps"} for id in pair]}

    rolls = form(gm, "ardri.compete", args)["rolls"]
    assert labels(rolls) == ["Brigand", "Ysolde"]
    assert [labels(field) for line in rolls["lines"] for field in line if field["name"] == "talent"] == [
        ["Escalade"],
        [],
    ]
    gm.play("request", {"command": {"type": "ardri.compete", "args": args}})
    assert [move["prompt"] for move in ana.get("waiting")["moves"]] == ["The GM asks: Competition · Corps"]


@pytest.mark.parametrize("game", GAMES.systems)
def test_no_value_of_any_argument_breaks_a_form(sqlite_server, game):
    gm = sqlite_server.campaign(game)
    kinds = [kind for kind in (*GAMES.system(game).commands, *GAMES.core.commands) if kind.role != "server"]
    character = gm.create(game) if not GAMES.system(game).screen.defined_by else None
    for kind in kinds:
        for odd in (None, "x", 3, [[], {"character": []}, character], {"a": [1]}):
            reply = reply_to(gm, kind.type, dict.fromkeys(kind.model_fields, odd))
            assert reply.status_code in (200, 404, 409, 422), (kind.type, odd, reply.text)


def test_odds_say_what_they_are_the_odds_of(sqlite_server):
    gm = sqlite_server.campaign("arthurian")
    knight = gm.create("arthurian")
    thrice = gm.preview("roll", {"notation": "3#1d20+5>=15"})["odds"]["headline"]
    assert thrice == {"label": "At least one success in 3 rolls", "chance": pytest.approx(1 - 0.45**3)}

    def odds(difficulty):
        trial = gm.play("arthurian.open_trial", {"name": "Le gué", "difficulty": difficulty})["result"]["trial"]
        return gm.preview("arthurian.act", {"character": knight, "gift": "arts", "trial": trial})["odds"]

    short, long = odds(1), odds(40)
    assert short["headline"] == {"label": "Passing the trial", "chance": short["success"]}
    assert (long["success"], long["headline"]) == (0, {"label": "At least 1 Succès", "chance": short["success"]})


def test_the_fallen_are_not_the_default_target(sqlite_server):
    gm = sqlite_server.campaign("custom")
    gm.play("custom.define", GAMES.system("custom").demo[0].args)
    state = gm.state()["systems"]["custom"]
    test = next(name for name, form in state["forms"]["by_test"].items() if "opponent" in form["asks"])
    hero, fallen, standing = (gm.create("custom", name) for name in ("Hero", "Abel", "Zoé"))
    gm.play("custom.gauge", {"character": fallen, "gauge": state["game"]["gauges"][0]["name"], "change": -99})
    assert gm.state()["characters"][fallen]["down"]
    query = {"type": "custom.test", "args": {"character": hero, "test": test}, "only": ["opponent"]}
    [opponent] = gm.request("POST", "form", json=query).json()["arguments"]
    assert opponent["value"] == standing


def test_a_refusal_uses_words_where_the_command_has_keys_and_ids(sqlite_server):
    gm = sqlite_server.campaign("aventures", "aube")
    ana = gm.invite("Ana")
    hero, gone = ana.create("aventures", "Alix", SHEET), gm.create("aventures", "Goblin", SHEET)
    gm.play("character.retire", {"character": gone})
    pair = [gm.create("aube", name) for name in "AB"]
    gm.play("aube.start_duel", {"characters": pair})
    replies = [
        ana.send("aventures.next_round"),
        ana.send("aventures.attack", {"character": hero, "opponent": gone}),
        ana.send("roll", {"notation": "1d6"}, dice=[6]),
        gm.send("aube.start_duel", {"characters": pair}),
    ]
    assert [reply.json()["detail"] for reply in replies] == [
        "Only a GM may use “Next round”.",
        "This character is not in play.",
        "In this campaign only a GM may enter real dice.",
        "A is already in a duel.",
    ]


def test_an_erased_name_is_offered_in_words(sqlite_server):
    gm = sqlite_server.campaign("arthurian")
    knight, created = gm.create("arthurian"), gm.get("state")["seq"]
    vertu = form(gm, "arthurian.swear_oath")["vertu"]["value"]
    oath = gm.play("arthurian.swear_oath", {"character": knight, "name": "Venger Navet", "vertu": vertu})["seq"]
    for entry in (created, oath):
        gm.play("erase", {"entry": entry, "reason": "Asked for"})
    fields = form(gm, "arthurian.break_oath")
    assert labels(fields["character"]) == ["Nameless character"]
    assert {label[: len("[erased text]")] for label in labels(fields["oath"])} == {"[erased text]"}
