"""A club's host makes an organiser, who runs campaigns from a phone until they are revoked."""

from playwright.sync_api import expect

from tests.e2e.browser.seats import AXE_FINDINGS, PHONE, SCROLLS_SIDEWAYS
from tests.organising import Founder, fill
from tests.serving import ADMIN_KEY, Member, Server
from tests.tabletop import Tabletop

NAME = "<i>Odile</i>"


def test_an_organiser_from_their_first_link_to_their_revocation(visit, new_store, axe):
    with Server(new_store("sqlite"), backups="off") as server:
        host = visit(f"{server.url}/#admin={ADMIN_KEY}")
        host.press("Add an organiser")
        host.submit("Make their link", {"Name": NAME, "Campaigns": 1, "Storage, in MiB": 1})
        expect(host.dialog.get_by_alt_text("QR code of the link")).to_be_visible()
        lost = host.field("Link").input_value()
        host.press("Close")

        phone = visit(lost, prepare=lambda page: page.add_init_script(axe), **PHONE)
        expect(phone.page.get_by_role("heading", name=NAME)).to_be_visible()
        expect(phone.page.get_by_role("heading", name="Backups")).to_have_count(0)
        phone.page.get_by_label("Campaign name").fill("Brumes")
        phone.page.locator(".game", has_text="Ardri").click()
        phone.press("Create the campaign")
        expect(phone.page.locator(".tabs")).to_be_visible()

        odile = Founder(server, lost.partition("#organiser=")[2])
        [seat] = phone.page.evaluate("JSON.parse(localStorage['greffier.seats'])")
        fill(odile, gm := Member(server, seat["campaign"], seat["member"], seat["token"], {}), "low")
        phone.page.evaluate("sessionStorage.clear()")  # As in a new tab.
        phone.page.reload()
        phone.page.locator(".notice", has_text="nearly full").get_by_role("link").click()
        expect(phone.page.get_by_role("status")).to_contain_text("Your storage is nearly full")
        expect(phone.page.locator(".share").first).to_have_text("Campaigns 1 of 1")
        expect(phone.page.locator(".hosted")).to_contain_text("Brumes")
        expect(phone.button("Create the campaign")).to_have_count(0)
        assert (phone.page.evaluate(SCROLLS_SIDEWAYS), phone.page.evaluate(AXE_FINDINGS)) == ([], [])

        host.press("Change")
        host.submit("Save", {"Campaigns": 2})
        expect(host.page.get_by_text("Campaigns: 1 of 2")).to_be_visible()
        expect(host.page.get_by_text(f"Organised by {NAME}")).to_be_visible()
        host.press("New link")
        host.submit("New link")
        phone.page.reload()
        expect(phone.page.get_by_role("alert").filter(visible=True)).to_contain_text("revoked or replaced")
        phone.page.get_by_label("Admin key").fill(host.field("Link").input_value())
        phone.press("Continue")
        expect(phone.button("Create the campaign")).to_be_visible()
        file = {"name": "a.jsonl", "mimeType": "text/plain", "buffer": Tabletop("ardri").export().read()}
        phone.page.get_by_label("Campaign file").set_input_files(file)
        phone.press("Import the campaign")
        expect(phone.page.locator(".share").first).to_have_text("Campaigns 2 of 2")
        expect(phone.page.get_by_role("link", name="Enter as MJ")).to_be_visible()
        phone.page.goto(lost)  # An old link does not make it forget the new one.
        phone.press("Forget this link", phone.page.locator(".panel", has_text="revoked or replaced"))
        expect(phone.page.get_by_role("heading", name=NAME)).to_be_visible()

        host.press("Close")
        host.press("Revoke")
        host.submit("Revoke")
        expect(host.page.get_by_text(NAME)).to_have_count(0)
        expect(host.page.locator(".hosted")).to_contain_text("Brumes")
        phone.page.reload()
        expect(phone.page.get_by_role("alert").filter(visible=True)).to_contain_text("revoked or replaced")
        gm.play("roll", {"notation": "d6"})
