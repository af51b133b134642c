"""The host's page tells of the backups, and of what needs the host."""

import re
from pathlib import Path

from playwright.sync_api import expect

from greffier_server.storage.engine.database import EVENTS
from tests.administering import stage
from tests.e2e.browser.seats import AXE_FINDINGS, PHONE, SCROLLS_SIDEWAYS
from tests.serving import ADMIN_KEY, Server, eventually
from tests.spoiling import entry, spoil


def test_the_host_sees_a_failed_backup_then_a_good_one_then_mends_damage(visit, new_store):
    campaign = stage(store := new_store("sqlite")).campaign
    (folder := Path(store).parent / "backups").write_text("A file is in the way.")
    with Server(store) as server:
        eventually(lambda: "could not be backed up" in server.output())
        page = (seat := visit(f"{server.url}/#admin={ADMIN_KEY}", **PHONE)).page
        alert = page.get_by_role("alert").filter(visible=True)
        expect(alert).to_contain_text("The last backup failed. The server keeps trying by itself.")

        server.stop()
        folder.unlink()
        server.start()
        eventually(lambda: "was backed up to" in server.output())
        page.reload()
        expect(page.get_by_text("The latest was made on")).to_be_visible()
        expect(alert).to_have_count(0)

        server.stop()
        spoil(store, EVENTS, entry(campaign, 5))
        server.start()
        eventually(lambda: "greffier restore" in server.output())
        page.reload()
        expect(alert).to_contain_text("Stored data is damaged")
        assert page.evaluate(SCROLLS_SIDEWAYS) == []
        afar = visit(f"http://afar.tunnel.test:{server.port}/#admin={ADMIN_KEY}").page
        expect(afar.get_by_role("alert").locator("code")).to_have_text(
            re.findall(r"greffier restore .+", server.output())[-1]
        )
        expect(afar.get_by_text("are handled on the computer that hosts Greffier")).to_be_visible()
        expect(afar.get_by_role("button", name=re.compile("Mend|online|Quit|Restore"))).to_have_count(0)
        seat.press("Mend it")
        expect(seat.dialog).to_contain_text("Nothing was lost.")
        expect(alert).to_have_count(0)


def test_the_host_takes_a_campaign_back_to_a_backup_and_their_player_follows(visit, new_store, axe):
    with Server(new_store("sqlite")) as server:
        server.http.headers["Connection"] = "close"
        player = (gm := server.campaign("ardri")).invite("Ana")
        phone = visit(server.url, **PHONE)
        phone.page.get_by_label("Link, or admin key").fill(player.link.replace(server.url, "https://earlier.example"))
        phone.press("Continue")
        phone.enrolled(player)
        host = visit(f"{server.url}/#admin={ADMIN_KEY}", **PHONE)
        host.press("Back up now")
        expect(host.page.locator(".toast")).to_be_visible()
        with host.page.expect_download() as coming:
            host.page.get_by_role("button", name="Download").first.click()
        phone.hear(gm.play("note", {"text": "A mistake."})["seq"])

        host.page.locator("input[type=file][hidden]").set_input_files(coming.value.path())
        expect(host.dialog).to_contain_text("That sets 1 entry aside.")
        host.press("Restore", host.dialog)
        expect(host.dialog.get_by_role("alert")).to_have_text("Tick a campaign.")
        host.page.evaluate(axe)
        assert host.page.evaluate(AXE_FINDINGS) + host.page.evaluate(SCROLLS_SIDEWAYS) == []
        host.dialog.get_by_role("checkbox").check()
        host.press("Restore", host.dialog)
        expect(host.dialog).to_contain_text("Test is restored")
        host.press("Close", host.dialog)
        expect(host.page.get_by_text("Set aside by a restore")).to_be_visible()
        assert host.page.evaluate(AXE_FINDINGS) == []
        assert "A mistake." not in str(gm.entries())
        expect(phone.page.locator("[data-alarm=history]")).to_be_visible()
