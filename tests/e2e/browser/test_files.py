"""Files that come back to the site: a corrected roster, and a campaign from another server."""

import re

from playwright.sync_api import expect

from tests.e2e.browser.seats import PHONE
from tests.server.rosters.test_csv import BOB
from tests.server.rosters.test_routes import sheets
from tests.serving import ADMIN_KEY


def test_a_roster_is_corrected_chosen_again_and_updates_by_name_once_its_differences_are_shown(party, tmp_path):
    table = party("aube")
    gm, roster, name = table.gm, tmp_path / "roster.csv", table.names[0]
    before = table.api.state()["characters"][table.characters[0]]["sheet"]
    stats = ";".join(str(before[stat]) for stat in ("vigueur", "intelligence", "volonte", "pv_max"))

    def choose(habilete):
        rows = f"{name};{habilete};{stats};\nZoé;1;{stats};Eudes"
        roster.write_text(f"nom;habilete;vigueur;intelligence;volonte;pv;joueur\n{rows}", "mac-roman")
        with gm.page.expect_file_chooser() as chooser:
            gm.field("File").click()
        chooser.value.set_files(roster)

    gm.go("Backstage")
    gm.press("Import a file")
    choose("beaucoup")
    gm.press("Zoé (Mac)")
    expect(gm.dialog.get_by_role("alert")).to_contain_text("beaucoup")
    choose(7)
    gm.press("Zoé (Mac)")
    gm.press("Update them instead")
    expect(gm.dialog.locator(".changes tr")).to_have_text([name, f"Habileté {before['habilete']} → 7"])
    expect(gm.dialog.get_by_role("term")).to_have_text(["Zoé (Eudes)"])
    roster.write_text("Saved again since the preview.", "utf-8")
    gm.submit("Import")
    found = {each["name"]: each["sheet"]["habilete"] for each in table.api.state()["characters"].values()}
    assert (found[name], found["Zoé"], len(found)) == (7, 1, 3)


def test_a_refused_file_is_told_once_until_it_is_corrected_and_then_reads_as_a_table(party, tmp_path):
    gm, roster = party("aube").gm, tmp_path / "roster.csv"
    row = "nom;habilete;vigueur;intelligence;volonte;pv;armes\nZoe;{};2;3;4;5;Sabre (8)"
    gm.go("Backstage")
    gm.press("Import a file")
    roster.write_text(row.format("beaucoup"), "utf-8")
    pick(gm, "File", roster)
    expect(gm.dialog.get_by_role("alert")).to_contain_text("beaucoup")
    gm.press("Import", gm.dialog)
    expect(gm.dialog.locator(".buttons").get_by_role("alert")).to_contain_text("beaucoup")
    expect(gm.dialog.get_by_role("alert")).to_have_count(1)
    roster.write_text(row.format(1), "utf-8")
    pick(gm, "File", roster)
    expect(gm.dialog.locator(".numbers li").first).to_have_text("Habileté 1")
    expect(gm.dialog.get_by_role("row").last.locator("th, td")).to_have_text(["Weapons", "Sabre Damage 8"])
    expect(gm.dialog.get_by_role("alert")).to_have_count(0)


def pick(seat, label, path):
    with seat.page.expect_file_chooser() as chooser:
        seat.field(label).click()
    chooser.value.set_files(path)


def test_a_doubtful_roster_is_settled_by_taps_on_a_french_phone_and_nothing_is_stored_before(party, tmp_path):
    table, roster = party("aube"), tmp_path / "roster.csv"
    rows = "nom;habilete;vigueur;intelligence;volonte;pv;PF;Armmes;Devise\rHélène;1;2;3;4;5;n/a;Sabre (8);Tenir\r"
    roster.write_bytes(rows.encode("mac-roman"))
    gm, before = table.seat(table.api, **PHONE, locale="fr-FR"), table.api.entries()
    gm.go("Coulisses")
    gm.press("Importer un fichier")
    pick(gm, "Fichier", roster)
    gm.press("Hélène (Mac)")
    gm.press("Mettre 0")
    gm.press("Importer", gm.dialog)
    expect(gm.dialog.get_by_role("alert")).to_have_text("Faites d’abord les choix ci-dessus.")
    assert table.api.entries() == before
    gm.press("Ignorer", gm.dialog.get_by_role("group", name="Armmes"))
    gm.press("Changer", gm.dialog.locator(".chosen", has_text="Armmes"))
    gm.dialog.get_by_role("button", name=re.compile(r"Lire comme «\sArmes")).click()
    expect(gm.dialog.get_by_role("group")).to_have_count(1)
    gm.dialog.get_by_role("group").get_by_role("combobox").select_option(label="Lire comme « Notes »")
    expect(gm.dialog.get_by_role("term")).to_have_text(["Hélène"])
    gm.submit("Importer")
    assert sheets(table.api)["Hélène"] == {**BOB, "weapons": [{"name": "Sabre", "damage": 8}], "notes": "Tenir"}


def test_an_update_whose_preview_play_has_overtaken_is_shown_again_before_it_is_stored(party, tmp_path):
    table, roster = party("aube"), tmp_path / "roster.csv"
    gm, name = table.gm, table.names[0]
    roster.write_text(f"Nom;Vigueur\n{name};7", "utf-8")
    gm.go("Backstage")
    gm.press("Import a file")
    gm.fill({"Update characters of the same name": True})
    pick(gm, "File", roster)
    expect(gm.dialog).to_contain_text("→ 7")
    table.api.play("character.edit", {"character": table.characters[0], "patch": {"vigueur": 99}})
    gm.press("Import", gm.dialog)
    expect(gm.dialog.get_by_role("alert")).to_contain_text("nothing was imported")
    expect(gm.dialog.locator(".changes tr")).to_have_text([name, "Vigueur 99 → 7"])
    assert sheets(table.api)[name]["vigueur"] == 99
    gm.submit("Import")
    assert sheets(table.api)[name]["vigueur"] == 7


def test_rules_from_a_mac_open_once_their_accents_are_chosen(party, tmp_path):
    gm, file = party("custom").gm, tmp_path / "rules.json"
    file.write_bytes('{"title": "Épopée", "stats": [{"name": "Force"}]}'.encode("mac-roman"))
    gm.press("Edit the rules")
    gm.press("Start from another game or a file")
    gm.page.locator(".start input[type=file]").set_input_files(file)
    gm.press("Épopée (Mac)")
    expect(gm.page.get_by_label("Name of the game")).to_have_value("Épopée")


def test_the_host_imports_a_campaign_and_its_gm_enters(visit, sqlite_server, tmp_path):
    gm, file = sqlite_server.campaign("ardri"), tmp_path / "campaign.jsonl"
    gm.play("note", {"text": "Avant le déménagement"})
    exported = gm.request("GET", "export").content
    sqlite_server.http.delete(f"/api/v1/campaigns/{gm.campaign}", headers={"Authorization": f"Bearer {ADMIN_KEY}"})
    host = visit(f"{sqlite_server.url}/#admin={ADMIN_KEY}", **PHONE)

    def send(content):
        file.write_bytes(content)
        host.page.get_by_label("Campaign file").set_input_files(file)
        host.press("Import the campaign")

    send(exported[:-9])
    expect(host.page.get_by_role("alert")).to_contain_text("fails verification at entry 2")
    send(exported)
    host.page.get_by_role("link", name="Enter as MJ").scroll_into_view_if_needed()
    host.page.get_by_role("link", name="Enter as MJ").click()
    host.go("Log")
    expect(host.entry(2)).to_contain_text("Avant le déménagement")
