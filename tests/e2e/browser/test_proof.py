"""The table catches a host that lies, never accuses an honest one, and calls verified only what it has checked."""

import json
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.e2e.browser.seats import AXE_FINDINGS, PHONE
from tests.installed import GAMES
from tests.lying import LIES, REWRITINGS, swapping, with_another_seed
from tests.random_play import random_commands, seat_with_secrets
from tests.serving import Server, greffier

D100 = {"notation": "1d100"}
SIGNED = "The signatures match, and these dice follow from them."
VERIFIED, WEAKER = "Verified: your browser gets the same dice.", "These dice follow from the seed."
SEND = """async (order) => (await import(document.querySelector("script[type=module]").src))
    .send(order).catch(({ code }) => ({ code }))"""


@pytest.fixture
def gm(sqlite_server):
    return sqlite_server.campaign("aube")


@pytest.fixture
def ana(gm):
    return gm.invite("Ana")


@pytest.fixture
def sit(visit):
    def sit(link, **device):
        seat = visit(link, **device)
        if device == PHONE:
            seat.go("Log")
        expect(seat.log.first).to_be_attached()
        expect(seat.log.first).to_contain_text("signs from")
        return seat

    return sit


def alarm(seat):
    return seat.page.locator("[role=alert][data-alarm]")


def press_roll(seat):
    seat.press("Roll dice")
    seat.fill({"Dice": "1d100"})
    seat.press("Roll", seat.dialog)


def send(seat, type="roll", args=D100, **envelope):
    """As the table's own forms do. It gives the entry, or the code of what went wrong."""
    return seat.page.evaluate(SEND, {"type": type, "args": args, **envelope})


def verdicts(seat, seq):
    seat.press("Proof of the roll", seat.entry(seq))
    told = seat.dialog.locator("h3, .notice, .error")
    expect(told.first).to_be_visible()
    texts = told.evaluate_all("all => all.map(each => (each.querySelector('p') ?? each).textContent)")
    seat.press("Close", seat.dialog)
    return texts


def assert_no_alarm(seat, member):
    expect(seat.entry(member.get("me")["seq"])).to_be_attached()
    expect(alarm(seat)).to_have_count(0)


@pytest.mark.parametrize("lie", LIES)
def test_a_lie_raises_an_alarm_after_one_id(sit, host, ana, lie):
    kind, host.answer = LIES[lie]
    seat = sit(host.link(ana))
    press_roll(seat)
    expect(alarm(seat)).to_have_attribute("data-alarm", kind)
    expect(seat.page.get_by_role("dialog")).to_have_count(0)
    assert len(host.commands) == 1


def test_dice_from_a_seed_that_was_not_announced_raise_an_alarm(sit, host, ana):
    host.answer = with_another_seed(ana.campaign)
    press_roll(seat := sit(host.link(ana)))
    expect(alarm(seat)).to_have_attribute("data-alarm", "dice")


def test_a_blind_roll_and_entered_dice_are_checked_too(sit, host, gm, ana):
    _, load = LIES["a loaded die"]
    host.answer = lambda command, play: (load if "dice" in command else swapping(id="gives-1"))(command, play)
    player, staff = sit(host.link(ana)), sit(host.link(gm))
    send(player, visibility="blind")
    send(staff, dice=[7])
    expect(alarm(player)).to_have_attribute("data-alarm", "command")
    expect(alarm(staff)).to_have_attribute("data-alarm", "dice")


def test_an_alarm_gives_its_evidence_and_stays_through_a_reload_until_it_is_dismissed(sit, host, ana, axe):
    _, host.answer = LIES["another id"]
    phone = sit(host.link(ana), **PHONE)
    press_roll(phone)
    expect(alarm(phone)).to_be_visible()
    assert verdicts(phone, ana.entries()[-1]["seq"]) == [WEAKER]
    phone.page.reload()
    expect(alarm(phone).locator("p")).to_have_text(
        "Alarm. The server recorded another action than the one that you sent. "
        "Whoever hosts it may be choosing your results. Tell the table."
    )
    phone.page.evaluate(axe)
    assert phone.page.evaluate(AXE_FINDINGS) == []

    with phone.page.expect_download() as download:
        phone.press("Save the evidence")
    [evidence] = json.loads(file := Path(download.value.path()).read_text("utf-8"))
    assert ([evidence["sent"]], evidence["entry"], ana.token in file) == (host.commands, ana.entries()[-1], False)

    phone.press("Dismiss")
    expect(alarm(phone)).to_have_count(0)
    phone.page.reload()
    phone.go("Log")
    assert_no_alarm(phone, ana)


@pytest.mark.parametrize("rewriting", REWRITINGS)
def test_an_honest_reply_does_not_cover_for_another_entry_in_the_stream(sit, host, ana, rewriting):
    host.log = REWRITINGS[rewriting]
    press_roll(seat := sit(host.link(ana)))
    expect(alarm(seat)).to_have_attribute("data-alarm", re.compile("replaced"))
    assert VERIFIED not in verdicts(seat, ana.entries()[-1]["seq"])


def test_the_stream_is_checked_when_it_comes_after_the_reply_too(sit, ana):
    held = []

    def relay(socket):
        def pass_on(message):
            held.append((socket, message)) if '"1d100"' in message else socket.send(message)

        socket.connect_to_server().on_message(pass_on)

    seat = sit(ana.link, prepare=lambda page: page.route_web_socket("**/ws", relay))
    send(seat)
    while not held:
        seat.page.wait_for_timeout(20)
    [(socket, message)] = held
    socket.send(message.replace('"1d100"', '"1d100-50"'))
    expect(alarm(seat)).to_have_attribute("data-alarm", "replaced")


@pytest.mark.parametrize(
    ("change", "kind"), [({"hash": "0" * 64}, "history"), ({"command": {"id": "1", "type": "roll"}}, "replaced")]
)
def test_a_roll_that_is_later_stored_otherwise_is_noticed_at_the_next_visit(sit, host, ana, change, kind):
    seat = sit(host.link(ana))
    seq = send(seat)["seq"]
    assert verdicts(seat, seq) == [VERIFIED]
    host.log = lambda entry: entry | change if entry["seq"] == seq else entry
    seat.page.reload()
    expect(alarm(seat)).to_have_attribute("data-alarm", kind)


def test_refusing_a_roll_does_not_bring_other_dice(sit, host, ana):
    host.answer = lambda command, play: {"status": 429, "code": "too_fast", "detail": "Try again."}
    press_roll(seat := sit(host.link(ana)))
    expect(seat.dialog.get_by_role("alert")).to_have_text("Try again.")
    del host.answer
    seat.submit("Roll")
    assert [command["id"] for command in host.commands] == [ana.entries()[-1]["command"]["id"]] * 2


def test_a_host_that_rolls_in_a_members_name_gets_three_tries_and_leaves_a_line_for_each(sit, host, ana):
    host.answer = lambda command, play: ana.play("roll", D100, visibility="blind") and play(command)
    press_roll(seat := sit(host.link(ana)))
    expect(seat.dialog.get_by_role("alert")).to_contain_text("Dice are being rolled in your name from another device")
    expect(seat.page.locator(".entry.secret")).to_have_count(3)
    assert (len(host.ids), len({command["commitment"] for command in host.commands})) == (3, 3)


def test_only_a_roll_that_this_browser_sent_under_its_first_id_is_verified(sit, host, gm, ana):
    seat = sit(host.link(ana))
    rolls = {"own": send(seat), "revealed": send(seat, visibility="blind"), "someone else's": gm.play("roll", D100)}
    gm.play("reveal", {"entry": rolls["revealed"]["seq"]})
    rolls["id 1, no commitment"] = ana.play("roll", D100, id="1")
    expect(seat.entry(rolls["id 1, no commitment"]["seq"])).to_be_attached()
    rolls["after another device"] = send(seat)

    def roll_elsewhere_first(command, play):
        del host.answer
        ana.play("roll", D100, visibility="blind")
        return play(command)

    host.answer = roll_elsewhere_first
    rolls["sent anew"] = send(seat)
    expect(seat.page.locator(".herald")).to_contain_text("Your action is being sent anew.")
    seat.page.reload()
    assert {name: verdicts(seat, entry["seq"]) for name, entry in rolls.items()} == {
        "own": [VERIFIED],
        "revealed": [VERIFIED],
        "someone else's": [WEAKER],
        "id 1, no commitment": [WEAKER],
        "after another device": [VERIFIED],
        "sent anew": [SIGNED],
    }
    assert verdicts(sit(ana.link), rolls["own"]["seq"]) == [SIGNED]
    assert_no_alarm(seat, ana)


def test_a_correction_shows_the_proof_of_the_dice_that_it_kept_however_many_corrections_ago(sit, gm, ana):
    def correct(entry, notation):
        return gm.play("correct", {"entry": entry["seq"], "reason": "Oops", "args": {"notation": notation}})

    seat = sit(ana.link)
    roll = send(seat)
    kept = correct(roll, "1d100+1")
    added = correct(kept, "1d100+1d6")
    both = correct(added, "1d100+1d6+1")
    first = [f"Dice kept from entry {roll['seq']}", VERIFIED]
    assert verdicts(seat, kept["seq"]) == first
    assert verdicts(seat, added["seq"]) == [*first, "New dice", WEAKER]
    assert verdicts(seat, both["seq"]) == [*first, f"Dice kept from entry {added['seq']}", WEAKER]


def test_kept_dice_have_no_proof_if_their_entry_is_hidden_or_has_others(sit, host, gm, ana):
    rolls = [gm.play("roll", D100, visibility=visibility)["seq"] for visibility in ("blind", "public")]
    args = {"reason": "Oops", "args": {"notation": "1d100+1"}}
    hidden, loaded = (gm.play("correct", {"entry": seq, **args})["seq"] for seq in rolls)
    gm.play("reveal", {"entry": hidden})
    host.log = lambda entry: REWRITINGS["another die"](entry) if entry["seq"] == loaded else entry
    seat = sit(host.link(ana))
    assert [verdicts(seat, seq)[1:] for seq in (hidden, loaded)] == [
        ["That entry is hidden from you, and so is its proof: your browser could check nothing."],
        ["This proof does not match the dice shown."],
    ]


@pytest.mark.parametrize("is_streamed", [True, False], ids=["live", "stream stalled"])
def test_two_tabs_and_a_second_device_raise_no_alarm(sit, host, ana, is_streamed):
    seat, phone = sit(host.link(ana)), sit(ana.link, **PHONE)
    tab = seat.page.context.new_page()
    tab.goto(host.link(ana))
    expect(tab.locator(".entry").first).to_be_attached()
    if not is_streamed:
        host.log = lambda entry: None
    for visibility in ("public", "private", "blind"):
        for page in (seat.page, tab, phone.page):
            assert "seq" in page.evaluate(SEND, {"type": "roll", "args": D100, "visibility": visibility})
    seat.page.reload()
    assert (len(ana.entries()), alarm(phone).count()) == (4 + 9, 0)
    assert_no_alarm(seat, ana)


def test_numbered_names_masked_words_and_dice_as_they_lie_raise_no_alarm(sit, gm, ana):
    long, sheet = "É" * 120, GAMES.system("aube").pregens[0].sheet
    gm.create("aube", long)
    gm.play("campaign.configure", {"options": {"entered_dice": True}})
    gm.play("mask", {"entry": ana.play("roll", D100 | {"label": "Zut alors"})["seq"], "reason": "Rude"})
    seat = sit(ana.link)
    renamed = send(seat, "member.rename", {"member": ana.id, "name": " MJ "})
    created = send(seat, "character.create", {"name": long, "system": "aube", "sheet": sheet})
    masked = send(seat, args=D100 | {"label": "Zut alors"})
    entered = send(seat, args={"notation": "d100+2dF"}, dice=["00+0", -1, "+"])
    assert [entry["command"]["args"]["name"] for entry in (renamed, created)] == ["MJ (2)", "É" * 116 + " (2)"]
    assert (masked["command"]["args"]["label"], entered["result"]["total"]) == ("[…]", 100)
    assert_no_alarm(seat, ana)


def test_whatever_the_server_trims_or_respells_raises_no_alarm(sit, sqlite_server):
    gm = sqlite_server.campaign("ardri")
    ana, sheet = gm.invite("Ana"), GAMES.system("ardri").pregens[1].sheet
    hero, wolf = (
        gm.create("ardri", "Alix", owner=ana.id),
        gm.create("ardri", "Loup", sheet | {"challenge": 2}, hidden=True),
    )
    gm.play("mask", {"entry": ana.play("roll", D100 | {"label": "Zut"})["seq"], "reason": "Rude"})
    seat, names = sit(ana.link), ["Alix\x85", "\x85Alix", "Alix\ufeff", "\ufeffAlix", "\u2003Alix\x1f"]
    entries = [send(seat, "character.create", {"name": name, "system": "ardri", "sheet": sheet}) for name in names]
    given = ["Alix (2)", "Alix (3)", "Alix\ufeff (4)", "\ufeffAlix (5)", "Alix (6)"]
    assert [entry["command"]["args"]["name"] for entry in entries] == given
    args = {"character": hero, "domain": "CORPS", "adversary": wolf, "situation": -1}
    assert send(seat, "ardri.act", args)["command"]["args"] == args
    assert send(seat, args={"notation": "/r 1D6 Zut"})["command"]["args"] == {"notation": "1D6 # […]"}
    assert_no_alarm(seat, ana)


@pytest.mark.parametrize("meanwhile", ["erase", "mask"])
def test_words_taken_down_while_the_reply_is_lost_raise_no_alarm(sit, host, gm, ana, meanwhile):
    def lose_the_first_reply(command, play):
        del host.answer
        gm.play(meanwhile, {"entry": play(command)["entry"]["seq"], "reason": "Rude"})
        return {"status": 503}

    host.answer, seat = lose_the_first_reply, sit(host.link(ana))
    entry = send(seat, args={"notation": "1d100 # Zut", "label": "Flûte"})
    assert ("Flûte" in json.dumps(entry, ensure_ascii=False), len(host.commands), len(host.ids)) == (False, 2, 1)
    assert verdicts(seat, entry["seq"]) == [VERIFIED]
    assert_no_alarm(seat, ana)


@pytest.mark.parametrize("game", GAMES.systems)
def test_random_play_with_hidden_characters_raises_no_alarm(sit, sqlite_server, game):
    gm = sqlite_server.campaign(game)
    ana = seat_with_secrets(gm, game)
    seats = {member.id: sit(member.link) for member in (gm, ana)}
    played = [send(seats[author], **command) for author, command in random_commands(gm, game, 40)]
    assert sum("seq" in entry for entry in played) > 10
    for member in (gm, ana):
        assert_no_alarm(seats[member.id], member)


def test_renewed_seeds_raise_no_alarm_and_a_restored_backup_is_told_as_that(sit, new_store, tmp_path):
    with Server(new_store("sqlite")) as server:
        gm = server.campaign("aube")
        seat = sit(gm.link)
        assert greffier("backup", tmp_path / "saved", database=server.database).returncode == 0
        seat.press("Roll dice")
        seat.fill({"Dice": "1d100"})
        server.stop()
        assert greffier("renew-seeds", database=server.database).returncode == 0
        seat.press("Roll", seat.dialog)
        server.start()
        expect(seat.log).to_have_count(4)
        assert_no_alarm(seat, gm)

        server.stop()
        server.database = new_store("sqlite")
        assert greffier("restore", tmp_path / "saved", database=server.database).returncode == 0
        server.start()
        expect(alarm(seat).locator("p")).to_have_text(
            "The log has changed. Entries that this device had seen are gone from the log. "
            "That happens when the host restores a backup: ask them whether they did."
        )
        seat.press("Dismiss")
        assert verdicts(seat, send(seat)["seq"]) == [VERIFIED]
        assert_no_alarm(seat, gm)
