"""The server stores a signature only if it holds, and asks a player's device to witness the rolls of staff."""

import io
from concurrent.futures import ThreadPoolExecutor

import pytest

from greffier_domain import limits
from greffier_projections.audit.campaign_file import CampaignFile
from greffier_projections.audit.own_audit import OwnAudit
from tests.serving import Server, greffier
from tests.signing import D100, Device
from tests.stores import verified


@pytest.fixture
def gm(sqlite_server):
    return sqlite_server.campaign("aube", permalinks=True)


@pytest.fixture
def ana(gm):
    return gm.invite("Ana")


@pytest.fixture
def meanwhile():
    with ThreadPoolExecutor() as threads:
        yield threads.submit


def is_sound(member):
    return len(verified(member.server.database, member.campaign)) == member.get("me")["seq"]


def witnessed(staff, witness, socket, meanwhile, *args, **envelope):
    rolling = meanwhile(staff.play, *args, **envelope)
    socket.send(witness.answer(socket.receive("sign")["request"]))
    return rolling.result()


def test_each_roll_has_the_word_that_it_has_earned(server, meanwhile):
    gm = server.campaign("aube")
    staff, phone = Device(gm), Device(ana := gm.invite("Ana"))
    alone = staff.play()
    with phone.offer() as socket:
        rolls = {
            "witnessed": witnessed(staff, phone, socket, meanwhile),
            "signed": phone.play(),
            "server": gm.play("roll", D100),
            "entered": staff.play(dice=[7]),
        }
    assert {word: entry["assurance"] for word, entry in rolls.items()} == {word: word for word in rolls}
    assert (alone["assurance"], "assurance" in phone.play("note", {"text": "Hello"})) == ("signed", False)
    witness = rolls["witnessed"]["witness"]
    assert (witness["member"], witness["name"], witness["fingerprint"]) == (ana.id, "Ana", phone.fingerprint)
    shares = {each["name"]: each["rolls"] for each in gm.get("statistics")["members"]}
    assert shares["MJ"] == {word: {"count": 1, "share": 0.25} for word in rolls}
    assert shares["Ana"]["signed"] == {"count": 1, "share": 1}
    assert is_sound(gm)


def changed(name, value):
    return lambda sealed: sealed | {"signature": sealed["signature"] | {name: value}}


def with_the_order_added(sealed):
    """The same signature to a lax verifier, which would give a host a second set of dice."""
    value = bytes.fromhex(sealed["signature"]["value"])
    scalar = int.from_bytes(value[32:], "little") + 2**252 + 27742317777372353535851937790883648493
    return changed("value", (value[:32] + scalar.to_bytes(32, "little")).hex())(sealed)


SPOILED = {
    "another value": (changed("value", "0" * 128), 403, "bad_signature"),
    "a twin of the value": (with_the_order_added, 403, "bad_signature"),
    "another salt": (changed("salt", "0" * 32), 403, "bad_signature"),
    "another head": (changed("head", f"1:{'0' * 64}"), 403, "bad_signature"),
    "sent anew": (changed("resent", 1), 403, "bad_signature"),
    "a key that signs anything": (
        lambda sealed: changed("key", "01" + "0" * 62)(changed("value", "01" + "0" * 126)(sealed)),
        403,
        "bad_signature",
    ),
    "another id": (lambda sealed: sealed | {"id": "gives-100"}, 403, "bad_signature"),
    "other args": (lambda sealed: sealed | {"args": {"notation": "1d4"}}, 403, "bad_signature"),
    "another visibility": (lambda sealed: sealed | {"visibility": "blind"}, 403, "bad_signature"),
    "another commitment": (lambda sealed: sealed | {"commitment": "0" * 64}, 403, "bad_signature"),
    "no commitment": (lambda sealed: sealed | {"commitment": None}, 422, "missing_field"),
    "a short value": (changed("value", "abc"), 422, "wrong_type"),
    "a rank of its own": (changed("rank", 1), 422, "unknown_field"),
    "a text": (lambda sealed: sealed | {"signature": "trust me"}, 422, "wrong_type"),
}


@pytest.mark.parametrize("how", SPOILED)
def test_a_bad_signature_is_refused_and_stores_nothing(ana, how):
    (spoil, *refusal), phone = SPOILED[how], Device(ana)
    sealed, before = phone.sealed(), ana.get("me")
    reply = phone.post(spoil(sealed))
    with ana.socket() as socket:
        socket.send({"type": "command", "command": spoil(sealed)})
        assert (
            [reply.status_code, reply.json()["code"]]
            == refusal
            == [*map(socket.receive("error").get, ("status", "code"))]
        )
    assert ana.get("me") == before
    assert phone.post(sealed).json()["entry"]["assurance"] == "signed"


def test_a_signature_serves_only_its_member_and_its_campaign(sqlite_server, gm, ana):
    phone, others = Device(ana), [gm.invite("Bob"), sqlite_server.campaign("aube")]
    for other in others:
        other.request("POST", "devices", json={"key": phone.key})
    sealed = phone.sealed()
    assert {other.request("POST", "commands", json=sealed).json()["code"] for other in others} == {"bad_signature"}


@pytest.mark.parametrize("command", [("roll", D100), ("erase", {"entry": 3, "reason": "No"})])
def test_a_device_that_is_not_enrolled_or_names_another_past_is_refused(gm, command):
    staff, stranger = Device(gm), Device(gm, enrolled=False)
    note, head = staff.play("note", {"text": "Hello"}), staff.head
    pasts = [{"head": f"2:{'0' * 64}"}, {"head": f"99:{'0' * 64}"}, {"follows": f"{note['seq']}:{'0' * 32}"}]
    replies = [stranger.post(stranger.sealed(*command)), *(staff.post(staff.sealed(*command, past)) for past in pasts)]
    assert [reply.json()["code"] for reply in replies] == ["unknown_device", *["unknown_head"] * 3]
    assert staff.head == head


def test_a_head_may_be_old_or_not_yet_known_to_this_process(store):
    with Server(store) as first, Server(store) as second:
        gm = first.campaign("aube")
        staff = Device(gm)
        old, roll = staff.head, staff.play()
        past = {"head": old, "follows": f"{roll['seq']}:{roll['signature']['value'][:32]}"}
        for signing in (past, None, None):
            staff.member = gm
            gm.play("note", {"text": "Hello"})
            sealed, staff.member = staff.sealed(signing=signing), gm.on(second)
            assert staff.post(sealed).json()["entry"]["assurance"] == "signed"
        assert is_sound(gm)


def test_a_key_is_enrolled_once_and_the_oldest_of_too_many_goes(ana):
    devices = [Device(ana) for _ in range(limits.DEVICES_PER_MEMBER + 1)]
    before = ana.get("me")
    assert ana.request("POST", "devices", json={"key": devices[-1].key}).json() == before
    assert before["devices"] == [
        {"key": each.key, "fingerprint": each.fingerprint, "rank": rank, "relinked": False}
        for rank, each in enumerate(devices[1:], 2)
    ]
    sealed = devices[0].sealed()
    assert devices[0].post(sealed).json()["code"] == "unknown_device"
    ana.request("POST", "devices", json={"key": devices[0].key})
    assert devices[0].post(sealed).json()["entry"]["signature"]["rank"] == len(devices) + 1
    assert ana.request("POST", "devices", json={"key": "é" * 64}).status_code == 422


def test_a_roll_by_a_link_that_the_gm_issued_names_another_device(gm, ana):
    own = Device(ana).play()
    ana.token = gm.request("POST", f"members/{ana.id}/token").json()["token"]
    laptop = Device(ana)
    roll = laptop.play()
    assert [own["signature"].keys() & {"rank", "relinked"}, roll["signature"]["rank"]] == [set(), 2]
    assert gm.get(f"entries/{roll['seq'] - 1}")["entry"]["text"] == (
        f"Ana signs from another device, number 2 ({laptop.fingerprint}), "
        "which came through a link that a GM or the host issued"
    )
    assert gm.request("GET", "log").text.splitlines()[-1].endswith("[signed] [device 2, new link]")
    told = gm.get(f"entries/{roll['seq']}/assurance")
    assert told == {
        "assurance": "signed",
        "word": "signed",
        "text": "Ana signed this roll from their device, so nobody could choose the dice, unless Ana also has access "
        f"to the server. Ana signed from their device 2 ({laptop.fingerprint}), which came through a link that a GM "
        "or the host issued: ask them whether it is theirs.",
    }
    page = gm.server.http.get(f"/c/{gm.campaign}/e/{roll['seq']}", params={"lang": "en"}).text
    shown, _, folded = page.partition("<details")
    assert (told["text"] in shown, roll["proof"]["seed"] in shown, roll["proof"]["seed"] in folded) == (
        True,
        False,
        True,
    )


def test_a_revealed_roll_says_how_many_hidden_ones_its_author_made_in_that_session(gm, ana):
    gm.play("roll", D100, visibility="blind")
    gm.play("session.start", {"title": "Tonight"})
    tries = [gm.play("roll", D100, visibility=("blind", "private")[n % 2])["seq"] for n in range(8)]
    gm.play("roll", D100)
    gm.play("note", {"text": "Hmm"}, visibility="blind")
    ana.play("roll", D100, visibility="blind")
    gm.play("session.start", {"title": "Tomorrow"})
    gm.play("roll", D100, visibility="blind")
    reveal = gm.play("reveal", {"entry": tries[4]})
    assert reveal["text"] == f"MJ reveals entry {tries[4]}, whose author made 8 hidden rolls in that session"
    assert ana.get(f"entries/{tries[4]}")["entry"]["hidden_rolls"] == 8
    assert "[revealed afterwards: 8 hidden rolls by its author in that session]" in ana.request("GET", "log").text
    assert is_sound(gm)


def test_a_correction_is_no_surer_than_the_dice_that_it_keeps(gm, ana, meanwhile):
    def correction(roll, notation):
        return "correct", {"entry": roll["seq"], "reason": "Oops", "args": {"notation": notation}}

    staff, phone = Device(gm), Device(ana)
    with phone.offer() as socket:
        of_a_script = witnessed(staff, phone, socket, meanwhile, *correction(ana.play("roll", D100), "1d100+1d6"))
        of_a_player = gm.play(*correction(phone.play(), "1d100+1"))
        of_staff = staff.play(*correction(witnessed(staff, phone, socket, meanwhile), "1d100+1"))
        with_a_new_die = gm.play(*correction(of_staff, "1d100+1d6"))
        reroll = witnessed(staff, phone, socket, meanwhile, "reroll", {"entry": of_a_script["seq"], "reason": "Cocked"})
    words = [each["assurance"] for each in (of_a_script, of_a_player, of_staff, with_a_new_die, reroll)]
    assert (words, is_sound(gm)) == (["server", "signed", "witnessed", "server", "witnessed"], True)


def test_only_a_signed_roll_by_staff_is_witnessed_and_only_by_another_member_who_plays(gm, ana):
    staff, phone, bob = Device(gm), Device(ana), Device(gm.invite("Bob"))
    bot = gm.on(gm.server)
    added = gm.request("POST", "bots", json={"name": "Oracle"}).json()
    bot.id, bot.token = added["id"], added["token"]
    unfit = [Device(gm.invite("Mod", "moderator")), Device(gm), Device(gm.invite("Eve"), enrolled=False)]
    sockets = [device.offer() for device in (phone, *unfit)]
    entries = [bob.play(), gm.play("roll", D100), staff.play("note", {"text": "Hello"}), staff.play(dice=[3])]
    entries.append(Device(bot).play(on_behalf_of=ana.id))
    assert staff.post(staff.sealed(args={"notation": "1d"})).status_code == 422
    assert ["witness" in entry for entry in entries] == [False] * 5
    for socket in sockets:
        with socket:
            socket.send({"type": "ping"})
            assert socket.receive("sign", "error")["type"] == "error"


def test_a_silent_witness_holds_up_no_other_command_and_is_soon_left_alone(gm, ana, meanwhile):
    staff, phone = Device(gm), Device(ana)
    with phone.offer() as socket:
        rolling = meanwhile(staff.play)
        late = socket.receive("sign")["request"]
        note = ana.play("note", {"text": "Hello"})
        assert (rolling.result()["seq"], rolling.result()["assurance"]) == (note["seq"] + 1, "signed")
        assert {staff.play()["assurance"] for _ in range(4)} == {"signed"}
        socket.send(phone.answer(late))
        socket.send({"type": "ping"})
        assert [socket.receive("sign", "error")["type"] for _ in range(3)] == ["sign", "sign", "error"]
        assert witnessed(staff, phone, socket, meanwhile)["assurance"] == "witnessed"
    assert is_sound(gm)


@pytest.mark.parametrize("answer", ["declines", "wrong value", "unknown head"])
def test_a_witness_that_gives_no_sound_signature_is_passed_over(gm, ana, meanwhile, answer):
    staff, second, first = Device(gm), Device(gm.invite("Bob")), Device(ana)
    with first.offer() as of_first, second.offer() as of_second:
        rolling = meanwhile(staff.play)
        request = of_first.receive("sign")["request"]
        spoiled = {"value": "0" * 128} if answer == "wrong value" else {"head": f"1:{'0' * 64}"}
        of_first.send(
            {"type": "signed", "request": request} if answer == "declines" else first.answer(request, **spoiled)
        )
        of_second.send(second.answer(of_second.receive("sign")["request"]))
        assert rolling.result()["witness"]["name"] == "Bob"
    assert is_sound(gm)


def test_a_player_who_stalls_spoils_one_roll_however_often_they_offer_and_whoevers_key_they_enrol(gm, ana, meanwhile):
    staff, phone, eve = Device(gm), Device(ana), Device(gm.invite("Eve"))
    eve.key = phone.key
    eve.member.request("POST", "devices", json={"key": eve.key})
    with eve.offer(), phone.offer() as socket:
        assert staff.play()["assurance"] == "signed"
        for _ in range(3):
            with eve.offer():
                assert witnessed(staff, phone, socket, meanwhile)["assurance"] == "witnessed"


def test_a_signed_command_that_the_server_would_change_beyond_what_an_audit_allows_is_refused(gm):
    staff, adding = Device(gm), {"systems": ["arthurian"]}
    assert staff.post(staff.sealed("campaign.configure", adding | {"defaults": {}})).json()["code"] == "not_as_signed"
    assert ("defaults" in staff.play("campaign.configure", adding)["command"]["args"], is_sound(gm)) == (True, True)


def test_masking_a_text_that_spells_a_key_leaves_that_devices_entries_whole(gm, ana):
    phone, bob = Device(ana), gm.invite("Bob")
    for text in (phone.key, phone.fingerprint):
        gm.play("mask", {"entry": phone.play("note", {"text": text})["seq"], "reason": "Odd"})
    own = bob.request("GET", "export", params={"view": "mine"}).content
    assert len(list(OwnAudit(CampaignFile(io.BytesIO(own)), {}).entries())) == gm.get("me")["seq"]
    assert phone.fingerprint in bob.get("entries/3")["entry"]["text"]


def test_a_stored_command_is_not_given_back_for_a_bad_signature(ana):
    sealed = (phone := Device(ana)).sealed()
    first = phone.post(sealed).json()
    assert (phone.post(sealed).json(), phone.post(changed("value", "0" * 128)(sealed)).status_code) == (first, 403)


def test_a_device_gets_its_next_request_only_after_the_entry_of_the_last(gm, ana, meanwhile):
    staff, phone = [Device(gm), Device(gm.invite("Mod", "moderator"))], Device(ana)
    with phone.offer() as socket:
        head, told = phone.head, []
        rolls = [meanwhile(device.post, sealed) for device, sealed in [(each, each.sealed()) for each in staff]]
        for _ in range(4):
            told.append((message := socket.receive("sign", "entry"))["type"])
            if message["type"] == "sign":
                socket.send(phone.answer(message["request"], head=head))
        assert [roll.result().json()["entry"]["assurance"] for roll in rolls] == ["witnessed"] * 2
    assert told == ["sign", "entry"] * 2


def test_a_roll_goes_ahead_if_its_witness_leaves_the_campaign_meanwhile(gm, ana, meanwhile):
    staff, phone = Device(gm), Device(ana)
    with phone.offer() as socket:
        rolling = meanwhile(staff.play)
        socket.receive("sign")
        ana.play("member.leave")
        assert (rolling.result()["assurance"], is_sound(gm)) == ("signed", True)


def test_of_a_blind_roll_its_witness_learns_only_that_it_holds_their_signature(gm, ana, meanwhile):
    staff, phone, bob = Device(gm), Device(ana), gm.invite("Bob")
    with phone.offer() as socket, bob.socket() as of_bob:
        of_bob.receive("state")
        roll = witnessed(staff, phone, socket, meanwhile, visibility="blind")
        bare = {"seq": roll["seq"], "hash": roll["hash"], "hidden": True}
        own = {name: value for name, value in roll["witness"].items() if name != "name"}
        assert [each.receive("entry")["entry"] for each in (socket, of_bob)] == [bare | {"witness": own}, bare]
    assert [member.get(f"entries/{roll['seq']}/assurance") for member in (ana, bob)] == [{}, {}]


def test_no_salt_is_shown_and_an_erasure_takes_it_with_the_words_but_leaves_the_signatures(gm, ana, meanwhile):
    staff, phone = Device(gm), Device(ana)
    sealed = [phone.sealed(args=D100 | {"label": "Zut alors"})]
    assert phone.post(sealed[0]).is_success
    sealed.append(phone.sealed("member.rename", {"name": "Admin"}))
    assert phone.post(sealed[1]).json()["entry"]["command"]["args"] == {"name": "Admin (2)"}
    with phone.offer() as socket:
        roll = witnessed(staff, phone, socket, meanwhile)
    secrets_of_hers = ["Zut alors", "Admin", *(each["signature"]["salt"] for each in sealed)]
    assert [salt for salt in secrets_of_hers[2:] if salt in str(gm.entries())] == []
    staff.play("member.erase", {"member": ana.id})
    assert [each for each in secrets_of_hers if each in gm.request("GET", "export").text] == []
    assert [entry["assurance"] for entry in gm.entries() if entry["dice"]] == ["signed", "witnessed"]
    assert gm.get(f"entries/{roll['seq']}")["entry"]["witness"]["name"] == "A former member"
    assert is_sound(gm)


def test_signatures_hold_after_a_move_to_another_server(gm, new_store, tmp_path):
    staff, file = Device(gm), tmp_path / "campaign.jsonl"
    roll = staff.play()
    file.write_bytes(gm.request("GET", "export").content)
    imported = greffier("import", file, database=(store := new_store("sqlite")))
    with Server(store) as server:
        staff.member = moved = gm.on(server)
        moved.token = imported.stdout.partition("#token=")[2].split()[0]
        past = {"follows": f"{roll['seq']}:{roll['signature']['value'][:32]}"}
        assert (staff.play(signing=past)["assurance"], is_sound(moved)) == ("signed", True)
