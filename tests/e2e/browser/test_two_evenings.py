"""From opening the app to playing online, and back the next evening at another address, with a browser alone.

`GREFFIER_TEST_APP` names a packaged app to play them with. By default they run `greffier app`.
"""

import os
import re
import signal
import subprocess
import tempfile
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from tests.e2e.browser.seats import PHONE
from tests.forking import Fork
from tests.hosting import Machine
from tests.serving import environment, free_port


@pytest.fixture
def machine(tmp_path):
    return Machine(tmp_path / "machine")


@pytest.fixture
def click(machine, tmp_path):
    env = environment(database=tmp_path / "data/greffier.sqlite3", port=free_port()) | machine.environment
    with ExitStack() as stack:

        def open_app():
            output, packaged = stack.enter_context(tempfile.NamedTemporaryFile()), os.environ.get("GREFFIER_TEST_APP")
            options = {"env": env, "stdout": output, "stderr": output}
            process = subprocess.Popen([packaged], **options) if packaged else Fork(["app"], **options)
            stack.callback(process.send_signal, signal.SIGTERM)
            return process

        yield open_app


def invite_on(gm):
    expect(gm.dialog.get_by_text("You are online.")).to_be_visible()
    expect(gm.field("Invite link")).to_have_value(re.compile(f"^{gm.dialog.locator('.way.on small').inner_text()}/c/"))
    return gm.field("Invite link").input_value()


def take_seat_back(phone, gm, invite):
    phone.page.goto(invite)
    phone.press("I already have a seat")
    phone.press("Élodie")
    expect(gm.dialog.get_by_role("complementary")).to_contain_text(phone.page.locator(".seat-code").inner_text())
    gm.press("Accept", gm.dialog)
    expect(phone.sheet).to_contain_text("Maëlle")


def roll(phone, gm, dice):
    phone.go("Log")
    phone.press("Roll dice")
    phone.submit("Roll", {"Dice": dice})
    expect(gm.log.filter(has_text=dice)).to_have_count(1)


def test_a_gm_goes_online_and_the_next_evening_their_player_is_back_in_three_taps(click, machine, visit):
    app = click()
    gm = visit(machine.opened(1))
    gm.page.get_by_label("Campaign name").fill("Les Tourbières")
    gm.page.get_by_role("checkbox", name="Omnivers").check()
    gm.press("Create the campaign")
    expect(gm.dialog).to_contain_text("This link opens on this computer only.")
    gm.press("Go online", gm.dialog)
    expect(gm.dialog.get_by_role("link", name="Download cloudflared")).to_be_visible()
    machine.install_cloudflared()
    gm.press("It is installed")

    phone = visit(first := invite_on(gm), ignore_https_errors=True, **PHONE)
    gm.press("Close", gm.dialog)
    phone.page.get_by_label("Your name").fill("Élodie")
    phone.press("Join the table")
    phone.create("Maëlle")
    machine.set_network("down")
    expect(gm.page.get_by_text("The link to the internet has dropped")).to_be_visible()
    machine.set_network("up")
    expect(gm.page.get_by_text("The link to the internet has dropped")).to_have_count(0)
    roll(phone, gm, "3d12")

    assert click().wait(60) == 0
    gm.page.goto(machine.opened(2))
    gm.press("Quit Greffier")
    gm.press("Confirm")
    expect(gm.page.get_by_text("Greffier has stopped")).to_be_visible()
    assert (app.wait(30), machine.tunnels_alive()) == (0, 0)

    click()
    gm.page.goto(machine.opened(3))
    gm.press("Go online")
    gm.page.get_by_role("link", name="Open Les Tourbières").click()
    gm.press("Invite")
    second = invite_on(gm)
    assert second != first
    take_seat_back(phone, gm, second)
    gm.press("Close", gm.dialog)
    roll(phone, gm, "5d8")

    machine.set_network("crash")
    gm.press("Show the invite")
    assert invite_on(gm) not in (first, second)
    for seat in (gm, phone):
        expect(seat.page.locator("[data-alarm], .device-news")).to_have_count(0)
