"""People at the browser table. They find controls by role and by name, as a screen reader would."""

import re
from contextlib import ExitStack, contextmanager
from functools import cached_property

from playwright.sync_api import expect

from tests.installed import GAMES
from tests.serving import eventually

PATIENCE_MS = 30_000
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True}
DESK = {"viewport": {"width": 1280, "height": 800}}
AXE_FINDINGS = """async () => (await axe.run({ resultTypes: ["violations"] })).violations
    .filter(({ impact }) => impact !== "minor")
    .map(({ id, nodes }) => `${id}: ${nodes.map((node) => node.html).join(" ")}`)"""
SCROLLS_SIDEWAYS = """() => [...document.querySelectorAll("html, .pane, .pages, .prompts, dialog")]
    .filter((box) => box.scrollWidth > box.clientWidth).map((box) => box.className || box.tagName)"""
OWN_KEY = "member => JSON.parse(localStorage.getItem(`greffier.keys.${member}`))?.key"

expect.set_options(timeout=PATIENCE_MS)


class Seat:
    def __init__(self, chromium, link, prepare=None, **device):
        # A service worker would hide requests from `page.route`. Its own tests allow it.
        usual = {"locale": "en-GB", "reduced_motion": "reduce", "service_workers": "block", **DESK}
        context = chromium.new_context(**usual | device)
        context.set_default_timeout(PATIENCE_MS)
        self.page, self.faults = context.new_page(), []
        self.page.on("pageerror", lambda error: self.faults.append(error.stack))
        self.page.on("console", lambda said: "Content Security Policy" in said.text and self.faults.append(said.text))
        if prepare:
            prepare(self.page)
        self.page.goto(link)
        self.dialog = self.page.get_by_role("dialog").last
        self.prompts = self.page.locator(".prompts")
        self.prompt = self.prompts.locator("h3")
        self.sheet = self.page.locator(".sheet:not(.card)")
        self.stage = self.page.locator(".stage")
        self.log = self.page.locator(".entries .entry")

    def button(self, name, within=None):
        """The one whose name begins so: a value or a chance may follow."""
        return (within or self.page).get_by_role("button", name=re.compile(rf"^{re.escape(name)}(\s[^a-z]*)?$"))

    def press(self, name, within=None):
        self.button(name, within).click()

    def go(self, tab):
        self.press(tab, self.page.get_by_role("navigation"))

    def field(self, label):
        return self.dialog.get_by_label(label, exact=True)

    def unfolded(self, label):
        """A field, with the fold that it may be in opened."""
        control = self.field(label)
        control.evaluate("control => control.closest('details')?.setAttribute('open', '')")
        return control

    def fill(self, fields):
        for label, value in fields.items():
            control = self.unfolded(label)
            if value is True:
                control.check()
            elif control.evaluate("control => control.tagName") == "SELECT":
                control.select_option(label=value)
            else:
                control.fill(str(value))

    def submit(self, name, fields=None, *, dice=None, seen_by=None):
        """Fill the open form, send it, and wait until the server has accepted it."""
        self.fill(fields or {})
        if dice or seen_by:
            self.fill({"Real dice, in order": dice} if dice else {"Who sees it": seen_by})
        self.press(name, self.dialog)
        expect(self.page.locator("dialog form")).to_have_count(0)

    def unfold(self, section):
        """Open a section of a sheet's form."""
        self.dialog.locator("summary", has=self.page.get_by_text(section, exact=True)).click()

    def create(self, name):
        """Make a character with nothing but a name, by way of the recap if its game has several steps."""
        self.press("Create a character")
        self.fill({"Character’s name": name})
        if self.dialog.locator(".trail").count():
            self.press("Recap")
        self.submit("Create")

    def card(self, name):
        return self.page.locator(".card", has=self.page.get_by_role("heading", name=name))

    def entry(self, seq):
        return self.page.locator(f'.entries .entry[data-key="{seq}"]')

    def hear(self, seq):
        """Wait until that entry has arrived, whichever tab is open."""
        self.page.wait_for_function("seq => document.querySelector('.log')?.dataset.head >= seq", arg=seq)

    def enrolled(self, member):
        """Wait until this browser's device is in the log, which comes just after its first screen."""
        key = self.page.wait_for_function(OWN_KEY, arg=member.id).json_value()
        self.hear(eventually(lambda: key in str((me := member.get("me"))["devices"]) and me["seq"]))
        return self

    @contextmanager
    def in_log(self):
        """A phone draws its log only while that tab is open."""
        tabs = self.page.locator(".tabs")
        left = tabs.locator("[aria-current]").element_handle()
        if self.page.viewport_size["width"] < DESK["viewport"]["width"]:
            tabs.locator("button", has=self.page.locator(".icon-log")).dispatch_event("click")
        yield
        left.dispatch_event("click")

    def act_on(self, seq, action):
        self.press(f"Actions on entry {seq}")
        self.press(action, self.dialog)

    def seqs(self):
        return self.log.evaluate_all("entries => entries.map(entry => Number(entry.dataset.key))")

    def clipboard(self):
        """Read by pasting, which needs no permission."""
        page = self.page.context.new_page()
        page.set_content("<textarea></textarea>")
        page.locator("textarea").press("ControlOrMeta+v")
        return page.locator("textarea").input_value()


class Party:
    """Its browsers open when they are first used. `api` is the GM over HTTP, and `members` are the players."""

    def __init__(self, visit, server, game, **options):
        self.visit, self.api = visit, server.campaign(game, **options)
        self.members = [self.api.invite(name) for name in ("Élodie", "Eudes")]
        define_rules(self.api, game)
        pregens = GAMES.system(game).pregens[:2]
        self.names = [pregen.name for pregen in pregens]
        self.characters = [m.create(game, p.name, p.sheet) for m, p in zip(self.members, pregens, strict=True)]

    def seat(self, member, **device):
        seat = self.visit(member.link, **device)
        expect(seat.page.locator(".tabs")).to_be_visible()
        if "viewport" not in device:
            expect(seat.log.first).to_be_attached()
        return seat if member.get("me")["role"] == "spectator" else seat.enrolled(member)

    @cached_property
    def gm(self):
        return self.seat(self.api)

    @cached_property
    def first(self):
        return self.seat(self.members[0], **PHONE)

    @cached_property
    def second(self):
        return self.seat(self.members[1], **PHONE)


def define_rules(api, game):
    """A game that its GM defines gets the rules of its demo, which its ready characters follow."""
    system = GAMES.system(game)
    for move in system.demo:
        if move.type == system.screen.defined_by:
            api.play(move.type, move.args)


def sent(member, *types):
    """The journal's commands of those types, as (type, args)."""
    commands = [entry["command"] for entry in member.entries()]
    return [(command["type"], command["args"]) for command in commands if command["type"] in types]


def expect_same_log(api, *seats):
    """Every screen ends up with the whole journal, told and struck out alike."""
    entries = api.entries()
    with ExitStack() as logs:
        for seat in seats:
            logs.enter_context(seat.in_log())
            expect(seat.log).to_have_count(len(entries))
            expect(seat.page.locator(".entry.undone")).to_have_count(sum(e["status"] == "undone" for e in entries))
            assert seat.seqs() == [entry["seq"] for entry in reversed(entries)]
        eventually(lambda: len({tuple(seat.log.all_text_contents()) for seat in seats}) == 1)
