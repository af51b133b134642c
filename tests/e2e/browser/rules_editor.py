"""Finding one's way in the rules editor."""

import json

from tests.e2e.browser.seats import AXE_FINDINGS, SCROLLS_SIDEWAYS


def check(seat, axe):
    seat.page.evaluate(axe)
    assert (seat.page.evaluate(AXE_FINDINGS), seat.page.evaluate(SCROLLS_SIDEWAYS)) == ([], [])


def unfold(seat, chapter, *names):
    """Opens parts within one another, by their names or by some words of their sentences."""
    seat.press(chapter, seat.dialog.locator(".chapters"))
    part = seat.dialog
    for name in names:
        words = {"has": seat.page.get_by_text(name, exact=True)} if name[0].isupper() else {"has_text": name}
        head = part.locator(".item-head").filter(**words).last
        if head.get_attribute("aria-expanded") == "false":
            head.click()
        part = seat.dialog.locator(".item.open").last
    return part


def load(seat, game):
    file = {"name": "a.json", "mimeType": "text/plain", "buffer": json.dumps(game).encode()}
    seat.dialog.locator("[type=file]").set_input_files(file)


def save(seat):
    with seat.page.expect_download() as saving:
        seat.press("Save as a file")
    return json.loads(saving.value.path().read_text("utf-8"))
