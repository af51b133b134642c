"""The host's page tells of the backups, and of what needs the host."""

from pathlib import Path

from playwright.sync_api import expect

from greffier_server.storage.engine.database import EVENTS
from tests.administering import stage
from tests.e2e.browser.seats import PHONE, SCROLLS_SIDEWAYS
from tests.serving import ADMIN_KEY, Server, eventually
from tests.spoiling import entry, follow, spoil


def test_the_host_sees_a_failed_backup_then_a_good_one_then_the_command_that_mends_damage(visit, new_store):
    campaign = stage(store := new_store("sqlite")).campaign
    (folder := Path(store).parent / "backups").write_text("A file is in the way.")
    with Server(store) as server:
        eventually(lambda: "could not be backed up" in server.output())
        page = visit(f"{server.url}/#admin={ADMIN_KEY}", **PHONE).page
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
        assert "Nothing was lost" in follow(f" {alert.locator('code').inner_text()}")
