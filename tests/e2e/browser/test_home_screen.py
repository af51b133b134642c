"""The table as an installed app: offline, across an upgrade, and what is left on a device."""

import json
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.e2e.browser.seats import AXE_FINDINGS, PHONE, SCROLLS_SIDEWAYS
from tests.e2e.test_proxies import proxy
from tests.serving import ADMIN_KEY, FreshServer, Server, eventually

SERVER = Path(__file__).parents[3] / "server"
APP = {**PHONE, "service_workers": "allow"}
HELD = """async () => {
    const cached = [];
    for (const name of await caches.keys()) {
        const cache = await caches.open(name);
        for (const request of await cache.keys()) cached.push(request.url, await (await cache.match(request)).text());
    }
    const workers = (await navigator.serviceWorker.getRegistrations()).length;
    return { device: { ...localStorage }, tab: { ...sessionStorage }, cached, workers };
}"""
NOTHING = {"device": {}, "tab": {}, "cached": [], "workers": 0}
VERSION = "document.querySelector('meta[name=version]').content"


@pytest.fixture
def server(tmp_path):
    with Server(tmp_path / "store.sqlite3") as started:
        yield started


def install(table, member=None):
    seat = table.seat(member or table.members[0], **APP)
    seat.page.wait_for_function("() => navigator.serviceWorker.controller")
    return seat


def held(seat):
    return json.dumps(seat.page.evaluate(HELD), ensure_ascii=False)


def expect_offline(seat):
    expect(seat.page.get_by_role("status")).to_contain_text("Offline, and read-only")


def test_the_icon_opens_its_own_seat_and_the_manifest_holds_no_token(party, visit):
    table = party("ardri")
    player, seat = table.members[0], install(table)
    found = seat.page.context.new_cdp_session(seat.page).send("Page.getAppManifest")
    assert (found["errors"], player.token in json.dumps(found)) == ([], False)
    start = found["manifest"]["startUrl"]

    seat.page.goto(table.api.link)
    expect(seat.page.get_by_role("banner")).to_contain_text("MJ")
    app = seat.page.context.new_page()
    app.goto(start)
    expect(app.get_by_role("banner")).to_contain_text("Élodie")

    # iOS gives an installed app an empty storage.
    bare = visit(start, **PHONE)
    bare.page.get_by_label("Your link").fill("https://example.org/c/another#token=abc")
    bare.press("Open the table")
    expect(bare.page.get_by_label("Your link")).to_have_accessible_description("That is not a link to this table.")
    bare.page.get_by_label("Your link").fill(player.link)
    bare.press("Open the table")
    expect(bare.sheet).to_contain_text(table.names[0])
    bare.page.goto(start)
    expect(bare.sheet).to_contain_text(table.names[0])


def test_offline_it_opens_on_the_last_sheet_and_comes_back_by_itself(party, server, axe):
    table = party("aventures", server)
    seat = install(table)
    seat.go("Log")
    table.api.play("character.edit", {"character": table.characters[0], "patch": {"pv": 3}})
    table.api.play("extra.set", {"character": table.characters[0], "name": "Flèches", "value": 17})
    table.api.play("condition.set", {"character": table.characters[0], "name": "Sonnée", "rounds": 2})
    eventually(lambda: "Sonnée" in held(seat))
    server.stop()
    # The browser's own cache must not be what serves it.
    seat.page.context.new_cdp_session(seat.page).send("Network.clearBrowserCache")

    for address in (f"{server.url}/", table.members[0].link):
        seat.page.goto(address)
        expect_offline(seat)
        expect(seat.sheet.locator(".gauge", has_text="PV")).to_have_text("PV 3 / 11")
        expect(seat.sheet).to_contain_text("Flèches 17")
        expect(seat.sheet).to_contain_text("Sonnée · 2 rounds")
        expect(seat.sheet.get_by_role("button")).to_have_count(0)
    seat.page.evaluate(axe)
    assert (seat.page.evaluate(AXE_FINDINGS), seat.page.evaluate(SCROLLS_SIDEWAYS)) == ([], [])

    server.start()
    expect(seat.page.get_by_role("navigation")).to_be_visible()


def test_a_server_that_is_only_slow_gets_the_kept_sheet_shown_until_it_answers(party, server):
    table = party("ardri", server)
    seat = install(table)
    server.process.send_signal(signal.SIGSTOP)
    try:
        seat.page.reload()
        expect_offline(seat)
        expect(seat.sheet).to_contain_text(table.names[0])
    finally:
        server.process.send_signal(signal.SIGCONT)
    expect(seat.page.get_by_role("navigation")).to_be_visible()


def test_a_gm_keeps_the_last_sheet_that_they_opened(party, server):
    table = party("ardri", server)
    seat = install(table, table.api)
    seat.card(table.names[1]).get_by_role("button", name=table.names[1], exact=True).click()
    expect(seat.sheet).to_contain_text(table.names[1])
    eventually(lambda: table.names[1] in held(seat))
    seat.page.reload()
    table.api.play("character.update", {"character": table.characters[1], "name": "Perrin"})
    eventually(lambda: "Perrin" in held(seat))
    server.stop()
    seat.page.reload()
    expect(seat.sheet).to_contain_text("Perrin")


def nginx_with_a_prefix(folder, port, upstreams):
    paths = "".join(f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    upgrade = "proxy_http_version 1.1; proxy_set_header Upgrade $http_upgrade; proxy_set_header Connection upgrade;"
    places = f"location / {{ return 200; }} location /jeu/ {{ proxy_pass http://{upstreams[0]}/; {upgrade} }}"
    site = f"access_log off; {paths} server {{ listen 127.0.0.1:{port}; {places} }}"
    (folder / "nginx.conf").write_text(f"daemon off; master_process off; pid pid; events {{}} http {{ {site} }}")
    return ["nginx", "-p", folder, "-c", "nginx.conf", "-e", "stderr"]


def test_under_a_proxys_prefix_it_installs_and_stands_in_for_a_bad_gateway(party, server, visit, tmp_path):
    table = party("ardri", server)
    with proxy(nginx_with_a_prefix, tmp_path, [server.port]) as front:
        root = f"{front.url}/jeu/"
        seat = visit(table.members[0].link.replace(f"{server.url}/", root), **APP)
        seat.page.wait_for_function("() => navigator.serviceWorker.controller")
        manifest = seat.page.context.new_cdp_session(seat.page).send("Page.getAppManifest")["manifest"]
        assert (manifest["scope"], manifest["startUrl"].partition("?")[0]) == (root, seat.page.url)
        headers = front.http.get(seat.page.locator("script").evaluate("script => script.src")).headers
        assert (headers["content-encoding"], "immutable" in headers["cache-control"]) == ("gzip", True)
        server.stop()
        seat.page.reload()
        expect_offline(seat)
        expect(seat.sheet).to_contain_text(table.names[0])


@pytest.fixture(scope="module")
def next_release(tmp_path_factory):
    """The server's package, with a bundle built from sources in which the settings have another title."""
    folder = tmp_path_factory.mktemp("next-release")
    left_out = shutil.ignore_patterns("node_modules", "static", "__pycache__", "checks")
    for name in ("greffier_server", "web"):
        shutil.copytree(SERVER / name, folder / name, ignore=left_out)
    (folder / "web/node_modules").symlink_to((SERVER / "web/node_modules").resolve())
    settings = folder / "web/src/device/settings.tsx"
    settings.write_text(settings.read_text("utf-8").replace("This device", "This gadget"), "utf-8")
    subprocess.run([sys.executable, folder / "web/bundle.py"], check=True)
    return folder


@pytest.fixture
def upgradable(tmp_path, monkeypatch, next_release):
    with FreshServer(tmp_path / "store.sqlite3") as server:

        def upgrade():
            server.stop()
            monkeypatch.setenv("PYTHONPATH", str(next_release))
            server.start()
            return server.http.get("/static/version.txt").text

        server.upgrade = upgrade
        yield server


def expect_version(seat, version):
    expect(seat.page.locator("meta[name=version]")).to_have_attribute("content", version)
    seat.go("Backstage")
    expect(seat.page.get_by_role("heading", name="This gadget")).to_be_visible()


def test_after_an_upgrade_no_tab_runs_the_old_code_and_nothing_typed_is_lost(party, upgradable):
    table = party("ardri", upgradable)
    open_tab, closed_tab, typing = install(table), install(table), table.gm
    old = open_tab.page.evaluate(VERSION)
    closed_tab.page.goto("about:blank")
    typing.press("Write a note")
    typing.dialog.get_by_role("textbox").first.fill("Une longue tirade")
    # This one cannot hear of the upgrade, and finds that its chunks are gone.
    deaf = table.visit(
        table.members[1].link, prepare=lambda page: page.route_web_socket("**/ws", lambda _: None), **PHONE
    )
    expect(deaf.page.locator(".tabs")).to_be_visible()

    new = upgradable.upgrade()
    assert new != old
    expect_version(open_tab, new)
    closed_tab.page.goto(table.members[0].link)
    assert closed_tab.page.evaluate(VERSION) == new
    assert deaf.page.evaluate(VERSION) == old
    deaf.go("Backstage")
    expect_version(deaf, new)

    expect(typing.dialog.locator(".herald")).to_contain_text("Greffier has been updated")
    expect(typing.dialog.get_by_role("textbox").first).to_have_value("Une longue tirade")
    typing.dialog.locator("button.primary").click()
    expect_version(typing, new)
    assert table.api.entries()[-1]["command"]["args"]["text"] == "Une longue tirade"

    for seat in (open_tab, closed_tab):
        eventually(lambda seat=seat: seat.page.evaluate("caches.keys()") == [f"greffier {upgradable.url}/ {new}"])
        seat.page.wait_for_function("async () => !(await navigator.serviceWorker.getRegistration()).installing")
    eventually(lambda: "This gadget" in held(closed_tab))
    upgradable.stop()
    closed_tab.page.reload()
    expect_offline(closed_tab)
    assert closed_tab.page.evaluate(VERSION) == new


def leave_traces(table, seat):
    """A roll that the device remembers, and a whisper that it has read."""
    table.api.play("note", {"text": "Psst"}, visibility="private", to=[table.members[0].id])
    seat.go("Log")
    seat.press("Roll dice")
    seat.submit("Roll", {"Dice": "2d6"})
    kinds = {key.split(".")[1] for key in seat.page.evaluate(HELD)["device"]}
    assert kinds >= {"read", "rolls", "seats", "seen", "sheet"}


@pytest.mark.parametrize("way", ["removed", "removed while away", "left", "forgotten", "deleted"])
def test_a_device_keeps_nothing_of_a_seat_that_is_gone(party, way):
    table = party("ardri")
    player, seat = table.members[0], install(table)
    leave_traces(table, seat)
    other_tab = seat.page.context.new_page()
    other_tab.goto("about:blank" if way == "removed while away" else player.link)

    if way == "forgotten":
        expect(other_tab.get_by_role("navigation")).to_be_visible()
        seat.go("Backstage")
        seat.press("Forget on this device")
        seat.dialog.locator("button.primary").click()
    elif way == "left":
        player.play("member.leave")
    elif way == "deleted":
        assert player.server.http.delete(player.path, headers={"Authorization": f"Bearer {ADMIN_KEY}"}).is_success
    elif way == "removed":
        table.api.play("member.remove", {"member": player.id})
    else:
        seat.page.goto("about:blank")
        table.api.play("member.remove", {"member": player.id})
        seat.page.goto(player.server.url)

    for page in (seat.page,) if way == "removed while away" else (seat.page, other_tab):
        expect(page.locator(".landing")).to_be_visible()
        page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
        eventually(lambda page=page: page.evaluate(HELD) == NOTHING)
    if way == "removed while away":
        expect(seat.page.get_by_role("listitem")).to_contain_text("you were removed")


def test_a_removed_member_can_be_invited_again_on_the_same_device(party):
    table = party("ardri")
    seat = install(table)
    seat.page.goto("about:blank")
    table.api.play("member.remove", {"member": table.members[0].id})
    seat.page.goto(table.api.get("invites")["invites"]["player"]["link"])
    seat.page.get_by_label("Your name").fill("Lise")
    seat.press("Join the table")
    expect(seat.page.get_by_role("banner")).to_contain_text("Lise")
    eventually(lambda: table.members[0].id not in held(seat))
    assert "Lise" in held(seat)


def test_another_seat_on_the_same_device_keeps_its_own(party):
    table = party("ardri")
    (gone, stays), seat = table.members, install(table)
    leave_traces(table, seat)
    other_tab = seat.page.context.new_page()
    other_tab.goto(stays.link)
    expect(other_tab.locator(".sheet")).to_contain_text(table.names[1])
    table.api.play("member.remove", {"member": gone.id})
    expect(seat.page.locator(".landing")).to_be_visible()
    left = held(seat)
    assert [each for each in (gone.id, gone.token, "Élodie", table.names[0]) if each in left] == []
    assert (stays.token in left, table.names[1] in left, seat.page.evaluate(HELD)["workers"]) == (True, True, 1)


@pytest.mark.parametrize("command", ["erase", "mask"])
@pytest.mark.parametrize("comes_back_to", ["it never left", "the table", "the home page"])
def test_words_that_are_taken_down_leave_the_device(party, command, comes_back_to):
    table = party("ardri")
    player, words = table.members[0], "Rue des Lilas"
    seq = player.play("character.edit", {"character": table.characters[0], "patch": {"notes": words}})["seq"]
    seat = install(table)
    assert words in held(seat)
    if comes_back_to != "it never left":
        seat.page.goto("about:blank")
    table.api.play(command, {"entry": seq, "reason": "Vie réelle"})
    if comes_back_to != "it never left":
        seat.page.goto(player.link if comes_back_to == "the table" else player.server.url)
    eventually(lambda: words not in (now := held(seat)) and table.names[0] in now)
