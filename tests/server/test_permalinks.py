import base64
import hashlib
import re

import pytest

from greffier_domain import limits
from tests.pastes import Page


@pytest.fixture
def gm(sqlite_server):
    return sqlite_server.campaign("aube", permalinks=True, entered_dice=True)


def fetch(member, path, **params):
    """As a stranger, with no token."""
    return member.server.http.get(f"/c/{member.campaign}/{path}", params={"lang": "en", **params})


def page(member, path, **params):
    reply = fetch(member, path, **params)
    assert reply.status_code == 200, reply.text
    return Page(reply.text)


def roll(member, label="Try", **envelope):
    return member.play("roll", {"notation": "d20", "label": label}, **envelope)


def test_the_best_of_three_rolls_shows_the_other_two(server):
    gm = server.campaign("aube", permalinks=True)
    ana, bob = gm.invite("Ana"), gm.invite("Bob")
    tries = [roll(ana), roll(bob), roll(ana), roll(bob, visibility="private"), roll(ana)][::2]
    shown = page(ana, f"e/{tries[1]['seq']}")
    assert shown.texts("strong", "verdict")[1:] == [f"total {each['result']['total']}" for each in tries]
    assert shown.texts("p", "aside")[-1] == (
        "All their public rolls from entry 1 to entry 8. That stretch also has 1 hidden entry, counting every member’s."
    )


def test_the_page_does_not_tell_whose_a_hidden_entry_is(sqlite_server):
    def neighbours_when_hidden_by(name):
        gm = sqlite_server.campaign("aube", permalinks=True, entered_dice=True)
        members = {name: gm.invite(name) for name in ("Ana", "Bob")}
        roll(members[name], visibility="private")
        shown = page(gm, f"e/{roll(members['Ana'], dice=[20])['seq']}")
        return shown.tags, shown.texts("p")

    assert neighbours_when_hidden_by("Ana") == neighbours_when_hidden_by("Bob")


def test_the_neighbours_stop_at_the_limit_and_the_page_says_where(gm):
    seqs = [roll(gm)["seq"] for _ in range(2 * limits.NEIGHBOUR_ROLLS + 3)]
    shown = page(gm, f"e/{seqs[limits.NEIGHBOUR_ROLLS + 1]}")
    assert [text for text in shown.texts("a") if text.startswith("#")][1:] == [f"#{seq}" for seq in seqs[1:-1]]
    assert shown.texts("p", "aside")[-1] == f"All their public rolls from entry {seqs[1]} to entry {seqs[-2]}."


def test_the_page_holds_all_that_the_proof_needs(gm):
    entry = roll(gm)
    proof, receipt = entry["proof"], f"{entry['seq']}:{entry['hash']}"
    expected = [proof["commitment"], proof["seed"], gm.campaign, entry["command"]["id"], receipt]
    assert page(gm, f"e/{entry['seq']}").texts("code") == expected


def correct(gm, entry, notation):
    return gm.play("correct", {"entry": entry["seq"], "reason": "Oops", "args": {"notation": notation}})


def test_a_correction_gives_the_proof_of_each_entry_that_drew_its_dice(gm):
    first = roll(gm)
    added = correct(gm, correct(gm, first, "d20+1"), "d20+d6")
    last = correct(gm, added, "d20+d6+1")
    shown = page(gm, f"e/{last['seq']}")
    assert shown.texts("h2")[:3] == ["The proof", *(f"Dice kept from entry {each['seq']}" for each in (first, added))]
    assert shown.texts("code") == [f"{last['seq']}:{last['hash']}"] + [
        fact
        for each in (first, added)
        for fact in (each["proof"]["commitment"], each["proof"]["seed"], gm.campaign, each["command"]["id"])
    ]


def test_a_revealed_correction_keeps_the_proof_of_a_hidden_roll_hidden(gm):
    corrected = correct(gm, roll(gm, visibility="blind"), "d20+1")
    gm.play("reveal", {"entry": corrected["seq"]})
    shown = page(gm, f"e/{corrected['seq']}")
    assert (shown.texts("p", "caution"), shown.texts("dt")) == (
        ["That entry is hidden, and so is its proof."],
        ["Dice", "Receipt"],
    )


def test_entered_dice_get_a_caution_and_no_proof(gm):
    shown = page(gm, f"e/{roll(gm, dice=[20])['seq']}")
    assert shown.texts("p", "caution") == [
        "Dice were entered by hand: Greffier wrote them down, but cannot vouch for them."
    ]
    assert shown.texts("dt") == ["Dice", "Receipt"]


def test_the_page_shows_the_status_of_today(gm):
    seq = roll(gm)["seq"]
    assert page(gm, f"e/{seq}").texts("p", "status") == ["This entry still stands."]
    gm.play("reroll", {"entry": seq, "reason": "cocked"}, dice=[3])
    shown = page(gm, f"e/{seq}")
    assert shown.texts("p", "status") == ["This entry no longer counts."]
    assert shown.texts("p", "fate")[0].endswith("(cocked), replaced by entry 3: total 3")
    assert f"{gm.server.url}/c/{gm.campaign}/e/3" in shown.links


def test_whatever_is_not_published_gets_the_same_page(gm):
    public, private = roll(gm)["seq"], roll(gm, visibility="private")["seq"]
    fighters = [gm.create("aube", name) for name in "AB"]
    duel = gm.play("aube.start_duel", {"characters": fighters}, visibility="blind")["result"]["duel"]
    replies = [fetch(gm, path) for path in (f"e/{private}", "e/99", "e/0", "d/none", f"d/{duel}")]
    gm.play("campaign.configure", {"options": {"permalinks": False}})
    replies.append(fetch(gm, f"e/{public}"))
    assert {(reply.status_code, reply.text) for reply in replies} == {(404, replies[0].text)}
    assert Page(replies[0].text).texts("h1") == ["Nothing to read here"]
    assert gm.server.http.get("/c/none/e/1").status_code == 404


def test_a_revealed_roll_has_a_page(gm):
    seq = roll(gm, visibility="blind")["seq"]
    gm.play("reveal", {"entry": seq})
    assert page(gm, f"e/{seq}").texts("li") == [
        "server’s word",
        "revealed afterwards: 1 hidden roll by its author in that session",
    ]


def test_a_duels_page_keeps_hidden_sheets_and_hidden_moves_out(gm):
    shadow, hero = gm.create("aube", "Ombre", hidden=True), gm.create("aube", "Ysane")
    start = gm.play("aube.start_duel", {"characters": [shadow, hero], "first": shadow})
    duel = start["result"]["duel"]
    gm.play("aube.attack", {"duel": duel, "character": shadow, "weapon": "Sabre laser"}, dice=[42])
    gm.play("aube.defend", {"duel": duel, "character": hero, "defence": "esquiver"}, dice=[30], visibility="blind")
    shown = page(gm, f"d/{duel}")
    assert shown.texts("p", "roll") == ["Ombre — Attack (Habileté) 42 success"]
    assert shown.texts("p", "status") == ["The duel is under way: Ysane to move."]
    undo = {"entry": start["seq"], "reason": "never mind"}
    gm.play("undo", {**undo, "drop": gm.preview("undo", undo)["drop"]})
    assert page(gm, f"d/{duel}").texts("p", "status") == ["This duel was undone."]


def test_the_page_is_in_the_readers_language_or_else_the_campaigns(gm):
    path = f"/c/{gm.campaign}/e/{roll(gm)['seq']}"
    pages = [Page(gm.server.http.get(path, headers=headers).text) for headers in ({}, {"Accept-Language": "en-GB"})]
    assert [each.texts("h1") for each in pages] == [["Jet n° 2"], ["Roll 2"]]
    assert pages[0].links[-2:] == [f"{gm.server.url}/c/{gm.campaign}", "?lang=en"]


def test_the_policy_admits_only_the_pages_own_style_and_script(gm):
    reply = fetch(gm, f"e/{roll(gm, '<script>alert(1)</script><style>')['seq']}")
    [style], [script] = (re.findall(rf"<{tag}>(.*?)</{tag}>", reply.text, re.DOTALL) for tag in ("style", "script"))
    style, script = (base64.b64encode(hashlib.sha256(source.encode()).digest()).decode() for source in (style, script))
    assert reply.headers["content-security-policy"] == (
        f"default-src 'none'; style-src 'sha256-{style}'; script-src 'sha256-{script}'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    )
