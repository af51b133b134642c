"""A player notices what concerns them, and nothing else."""

import pytest
from playwright.sync_api import expect

from tests.e2e.browser.seats import AXE_FINDINGS, PHONE, SCROLLS_SIDEWAYS
from tests.serving import Server

# The real calls, counted. The page's clock moves only when a test moves it.
LISTENING = """
    window.heard = { notes: 0, buzzes: 0, awake: 0, now: 0 };
    performance.now = () => heard.now;
    const start = OscillatorNode.prototype.start;
    OscillatorNode.prototype.start = function (...args) { heard.notes++; start.apply(this, args); };
    const resume = AudioContext.prototype.resume;
    AudioContext.prototype.resume = function () { window.sound = this; return resume.call(this); };
    navigator.vibrate = () => ++heard.buzzes;
    (navigator.wakeLock ?? {}).request = async () => (heard.awake++, { release: async () => heard.awake-- });
"""
HIDE = """(hidden) => {
    Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
}"""


class Listener:
    """The first player's phone, on which they have tapped once."""

    def __init__(self, table, **device):
        self.table, self.member = table, table.members[0]
        self.seat = table.seat(self.member, prepare=lambda page: page.add_init_script(LISTENING), **device or PHONE)
        self.page = self.seat.page
        self.line = self.page.get_by_role("complementary", name="For you")
        self.count = self.page.get_by_role("navigation").locator(".count")
        self.seat.go("Sheet")
        self.until("window.sound?.state === 'running'")
        self.settle()

    def until(self, condition):
        self.page.wait_for_function(f"() => {condition}")

    def settle(self):
        """Waits until everything played so far has reached it."""
        words = f"Tick {self.table.api.get('me')['seq']}"
        self.table.api.play("note", {"text": words})
        expect(self.page.locator(".herald").last).to_contain_text(words)

    def buzzes(self):
        self.settle()
        return self.page.evaluate("heard.buzzes")

    def let_time_pass(self):
        self.page.evaluate("heard.now += 60_000")

    def whisper(self, text):
        return self.table.api.play("note", {"text": text}, visibility="private", to=[self.member.id])


@pytest.fixture
def phone(party):
    return Listener(party("ardri"))


def ask_for_a_roll(table, character):
    asked = {"type": "ardri.act", "args": {"character": character, "domain": "nature"}}
    return table.api.play("request", {"command": asked})


def test_a_whisper_shows_on_the_sheet_and_counts_until_the_log_is_opened(phone, axe):
    phone.whisper("La porte est piégée")
    phone.whisper("<b>Il ment</b>")
    expect(phone.line).to_contain_text("MJ whispers to you <b>Il ment</b>")
    expect(phone.count).to_have_text("2")
    expect(phone.page).to_have_title("(2) Test · Greffier")
    assert phone.page.evaluate("[heard.notes, heard.buzzes]") == [2, 1]
    phone.page.evaluate(axe)
    assert (phone.page.evaluate(AXE_FINDINGS), phone.page.evaluate(SCROLLS_SIDEWAYS)) == ([], [])

    phone.line.get_by_role("button", name="whispers to you").click()
    expect(phone.seat.log.first).to_contain_text("Il ment")
    expect(phone.page).to_have_title("Test · Greffier")
    expect(phone.line).to_have_count(0)
    phone.page.reload()
    expect(phone.seat.sheet).to_be_visible()
    phone.whisper("Encore un mot")
    expect(phone.count).to_have_text("1")


def test_nothing_calls_a_player_for_their_own_entries_or_for_other_peoples_business(phone):
    table, other = phone.table, phone.table.members[1]
    phone.member.play("note", {"text": "Je fouille"}, visibility="private", to=[other.id])
    table.api.play("note", {"text": "Pour Eudes"}, visibility="private", to=[other.id])
    table.api.play("undo", {"entry": other.play("roll", {"notation": "d6"})["seq"], "reason": "Trop tôt"})
    ask_for_a_roll(table, table.characters[1])
    assert phone.buzzes() == 0
    assert (phone.line.count(), phone.count.count(), phone.page.title()) == (0, 0, "Test · Greffier")


def test_a_gm_is_called_by_a_whisper_to_them_and_not_by_one_between_players(party):
    table = party("ardri")
    (one, other), page = table.members, table.gm.page
    page.evaluate(HIDE, True)
    one.play("note", {"text": "Entre nous"}, visibility="private", to=[other.id])
    other.play("note", {"text": "Je la trahis"}, visibility="private")
    expect(page.locator(".alert-line")).to_contain_text("Eudes whispers to you Je la trahis")
    expect(page).to_have_title("(1) Test · Greffier")
    page.evaluate(HIDE, False)
    expect(page).to_have_title("Test · Greffier")


def test_a_move_that_follows_from_ones_own_entry_makes_no_call(party):
    table = party("ardri")
    first, second = (table.members[0].play("roll", {"notation": "d6"})["seq"] for _ in range(2))
    gm = table.gm
    table.api.play("contest", {"entry": first, "reason": "Un doute"})
    expect(gm.prompts).to_contain_text("Un doute")
    assert gm.page.locator(".alert-line").count() == 0
    table.api.play("uphold", {"entry": first, "reason": "Il tient"})
    table.members[1].play("contest", {"entry": second, "reason": "Un autre"})
    expect(gm.page.locator(".alert-line")).to_have_text("Your move")


def test_a_run_of_moves_chimes_once_and_a_turn_is_a_move(phone):
    table, hero = phone.table, phone.table.characters[0]
    for _ in range(4):
        ask_for_a_roll(table, hero)
    expect(phone.line).to_have_text(f"Your move: {table.names[0]}")
    expect(phone.page).to_have_title("(4) Test · Greffier")
    assert phone.buzzes() == 1

    phone.let_time_pass()
    table.api.play("turns.add", {"character": hero})
    assert phone.buzzes() == 1
    table.api.play("turns.next")
    phone.until("heard.buzzes === 2")
    expect(phone.page).to_have_title("(5) Test · Greffier")


@pytest.mark.parametrize(
    ("is_contested", "ruling", "told"),
    [
        (True, "uphold", "Your contest is turned down"),
        (True, "undo", "Your contest is accepted"),
        (False, "undo", "Your action is undone"),
        (False, "reroll", "Your roll is rolled again"),
    ],
)
def test_a_ruling_on_a_players_roll_or_contest_is_told_with_its_reason(phone, is_contested, ruling, told):
    roller = phone.table.members[1] if is_contested else phone.member
    seq = roller.play("roll", {"notation": "d6"})["seq"]
    if is_contested:
        phone.member.play("contest", {"entry": seq, "reason": "Dé cassé"})
    phone.table.api.play(ruling, {"entry": seq, "reason": "J’ai vu le dé"})
    expect(phone.line).to_contain_text(f"{told} J’ai vu le dé")
    expect(phone.count).to_have_text("1")


def test_whispers_count_whether_the_link_was_down_or_the_page_closed(party, tmp_path):
    with Server(tmp_path / "store.sqlite3") as server, Server(server.database) as other:
        phone = Listener(party("ardri", server))
        gm = phone.table.api.on(other)
        server.stop()
        expect(phone.page.locator(".status")).to_contain_text("Offline")
        gm.play("note", {"text": "Pendant la panne"}, visibility="private", to=[phone.member.id])
        server.start()
        expect(phone.line).to_contain_text("Pendant la panne")

        phone.page.goto("about:blank")
        phone.whisper("Pendant la nuit")
        for _ in range(60):
            gm.play("note", {"text": "Du bruit"})
        phone.page.goto(f"{server.url}/c/{gm.campaign}")
        expect(phone.line).to_contain_text("Pendant la nuit")
        expect(phone.count).to_have_text("2")


def test_erased_words_leave_the_line(phone):
    seq = phone.whisper("Une adresse privée")["seq"]
    expect(phone.line).to_contain_text("Une adresse privée")
    phone.table.api.play("erase", {"entry": seq, "reason": "Vie réelle"})
    expect(phone.page.locator("body")).not_to_contain_text("Une adresse privée")


def test_a_replay_is_silent_and_what_came_meanwhile_shows_after_it(phone):
    phone.whisper("Avant")
    phone.line.get_by_role("button", name="whispers to you").click()
    phone.let_time_pass()
    phone.seat.go("Archives")
    phone.page.get_by_role("button", name="Replay").first.click()
    expect(phone.page.locator(".timeline")).to_be_visible()
    phone.whisper("Pendant")
    expect(phone.count).to_have_text("1")
    assert (phone.line.count(), phone.page.evaluate("heard.buzzes")) == (0, 1)
    phone.seat.press("Back to live")
    expect(phone.line).to_contain_text("Pendant")


def test_the_chime_and_the_vibration_are_turned_off_and_the_screen_is_kept_on(phone):
    page = phone.page
    phone.seat.go("Backstage")
    page.get_by_label("Play a chime").uncheck()
    page.get_by_label("Vibrate").uncheck()
    phone.whisper("Sans un bruit")
    expect(phone.line).to_contain_text("Sans un bruit")
    assert page.evaluate("[heard.notes, heard.buzzes, heard.awake]") == [0, 0, 0]

    page.get_by_label("Keep the screen on").check()
    page.reload()
    phone.until("heard.awake === 1")
    page.evaluate(HIDE, True)
    phone.until("heard.awake === 0")
    page.evaluate(HIDE, False)
    phone.until("heard.awake === 1")
    phone.seat.go("Backstage")
    expect(page.get_by_label("Play a chime")).not_to_be_checked()
    page.get_by_label("Keep the screen on").uncheck()
    phone.until("heard.awake === 0")
