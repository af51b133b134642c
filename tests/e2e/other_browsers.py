"""The main evening in WebKit and in Firefox, which Playwright drives only in builds of its own. `.ci/browsers` runs it.

A player joins, rolls and contests. The GM undoes the roll, the player reloads, and copies another roll for a forum.
Controls are found by role and by name, as the browser itself computes them.
"""

import re
import shutil
import sys
import tempfile
import time
import traceback
from contextlib import ExitStack
from pathlib import Path

from selenium import webdriver
from selenium.common.exceptions import WebDriverException
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys

from tests.serving import FreshServer

PATIENCE_SECONDS = 45
FIREFOX_QUIET = {
    "app.normandy.enabled": False,
    "app.update.disabledForTesting": True,
    "browser.region.network.url": "",
    "browser.region.update.enabled": False,
    "browser.safebrowsing.downloads.enabled": False,
    "browser.safebrowsing.malware.enabled": False,
    "browser.safebrowsing.phishing.enabled": False,
    "datareporting.healthreport.uploadEnabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "dom.push.connection.enabled": False,
    "extensions.getAddons.cache.enabled": False,
    "extensions.systemAddon.update.enabled": False,
    "extensions.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    # Every address here is 127.0.0.1. Whatever the lines above have missed cannot find its host.
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.trr.mode": 5,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
    "toolkit.telemetry.enabled": False,
}
# Asking the browser for a role and a name takes a round trip, so only likely controls are tried.
LIKELY = """const [words] = arguments, within = [...document.querySelectorAll("dialog[open]")].pop() ?? document;
const says = (node) => `${node.getAttribute("aria-label")} ${node.textContent}`.includes(words);
return [...within.querySelectorAll("a, button, input, textarea")]
    .filter((control) => control.getClientRects().length && [control, ...(control.labels ?? [])].some(says));"""
WATCH_FAULTS = """window.faults = [];
addEventListener("error", (event) => faults.push(event.message));
addEventListener("unhandledrejection", (event) => faults.push(String(event.reason)));
addEventListener("securitypolicyviolation", (event) => faults.push(event.violatedDirective));"""
ADD_A_BOX = """const box = document.body.appendChild(document.createElement("textarea"));
Object.assign(box.style, { position: "fixed", top: 0, zIndex: 99 });
return box;"""


def webkit(width):
    options = webdriver.WebKitGTKOptions()
    options.binary_location = str(next(Path("/usr/lib").glob("*/webkit2gtk-4.*/MiniBrowser")))
    options.add_argument("--automation")
    # With the driver's path, Selenium downloads nothing.
    driver = webdriver.WebKitGTK(options, webdriver.WebKitGTKService(shutil.which("WebKitWebDriver")))
    driver.set_window_size(width, 850)
    return driver


def firefox(width):
    options = webdriver.FirefoxOptions()
    options.binary_location = shutil.which("firefox-esr") or shutil.which("firefox")
    options.add_argument("-headless")
    options.enable_bidi = True
    for name, value in FIREFOX_QUIET.items():
        options.set_preference(name, value)
    driver = webdriver.Firefox(options, webdriver.FirefoxService(shutil.which("geckodriver")))
    driver.browsing_context.set_viewport(context=driver.current_window_handle, viewport={"width": width, "height": 740})
    return driver


def until(check, what):
    """A control may be redrawn or still be moving when it is first tried."""
    deadline, failure = time.monotonic() + PATIENCE_SECONDS, None
    while time.monotonic() < deadline:
        try:
            if found := check():
                return found
        except WebDriverException as error:
            failure = error
        time.sleep(0.1)
    raise AssertionError(f"never came: {what}") from failure


class Person:
    def __init__(self, driver, server, link):
        self.driver = driver
        driver.get(f"{server.url}/healthz" if driver.name != "firefox" else server.url)
        driver.execute_script("""localStorage["greffier.language"] = '"en"';""")
        driver.get(link)
        driver.execute_script(WATCH_FAULTS)

    def _use(self, role, name, action):
        """The first whose name begins so: a count may follow."""
        pattern = re.compile(rf"{re.escape(name)}(\s*[^a-z\s].*)?")

        def attempt():
            for control in self.driver.execute_script(LIKELY, name) or ():
                if control.aria_role == role and pattern.fullmatch(control.accessible_name.strip()):
                    action(control)
                    return True
            return False

        until(attempt, f"the {role} “{name}”")

    def press(self, name):
        self._use("button", name, lambda button: button.click())

    def type(self, name, text):
        self._use("textbox", name, lambda box: (box.clear(), box.send_keys(text)))

    def submit(self, name):
        self.press(name)
        until(lambda: not self.driver.find_elements(By.CSS_SELECTOR, "dialog[open] form"), "the form closing")

    def roll(self, notation):
        self.press("Roll dice")
        self.type("Dice", notation)
        self.submit("Roll")

    def sees(self, words, within="body"):
        read = "return [...document.querySelectorAll(arguments[0])].map((node) => node.innerText).join(' ');"
        until(lambda: words in (self.driver.execute_script(read, within) or ""), f"“{words}” in {within}")

    def reload(self):
        """Through the service worker."""
        until(lambda: self.driver.execute_script("return Boolean(navigator.serviceWorker.controller);"), "the worker")
        self.check()
        self.driver.refresh()
        self.driver.execute_script(WATCH_FAULTS)

    def paste(self):
        box = self.driver.execute_script(ADD_A_BOX)
        box.send_keys(Keys.CONTROL, "v", Keys.NULL)
        return until(lambda: box.get_property("value"), "something to paste")

    def check(self):
        assert self.driver.execute_script("return window.faults;") == []
        assert self.driver.execute_script("return document.documentElement.scrollWidth <= innerWidth;")
        assert not self.driver.find_elements(By.CSS_SELECTOR, "[data-alarm]")


def play(player, gm, api):
    player.type("Your name", "Élodie")
    player.press("Join the table")
    player.press("Log")
    player.driver.execute_script(WATCH_FAULTS)
    gm.sees("Élodie", ".entries")

    player.roll("3d6+2")
    [roll] = [entry for entry in api.entries() if entry.get("dice")]
    assert roll["assurance"] == "signed"
    assert (roll["author_name"], roll["command"]["args"]["notation"]) == ("Élodie", "3d6+2")
    entry = f'.entries .entry[data-key="{roll["seq"]}"]'
    for person in (player, gm):
        person.sees(str(roll["result"]["total"]), entry)

    player.press(f"Actions on entry {roll['seq']}")
    player.press("Contest")
    player.type("Reason", "Un dé est tombé")
    player.submit("Contest")
    gm.sees("Un dé est tombé", ".prompts")

    gm.press("Undo")
    gm.type("Reason", "Sous la table")
    gm.submit("Confirm")
    player.sees("Sous la table", f"{entry}.undone")
    assert api.get(f"entries/{roll['seq']}")["entry"]["status"] == "undone"

    player.reload()
    player.press("Log")
    player.sees("Sous la table", f"{entry}.undone")

    player.roll("2d8+1")
    seq = api.entries()[-1]["seq"]
    player.sees("2d8+1", f'.entries .entry[data-key="{seq}"]')
    player.press("Copy for a forum")
    player.sees("Copied", ".toast")
    post = api.request("GET", "log", params={"after": seq - 1, "format": "bbcode", "lang": "fr", "tz": "UTC"}).text
    assert player.paste().strip() == post.strip()
    for person in (player, gm):
        person.check()


def evening(launch, server, shots):
    api = server.campaign("ardri")
    with ExitStack() as stack:
        phone, desk = (stack.enter_context(launch(width)) for width in (360, 1280))
        try:
            gm = Person(desk, server, api.link)
            play(Person(phone, server, f"{server.url}/c/{api.campaign}#invite={api.invites['player']}"), gm, api)
        except Exception:
            shots.mkdir(parents=True, exist_ok=True)
            for name, driver in (("player", phone), ("gm", desk)):
                driver.save_screenshot(shots / f"{launch.__name__}-{name}.png")
            raise


def main(names):
    engines = {"webkit": webkit, "firefox": firefox}
    if unknown := set(names) - set(engines):
        return f"browsers: choose among {', '.join(engines)}, not {', '.join(unknown)}"
    shots, failed = Path(tempfile.gettempdir(), "greffier-browsers"), []
    with tempfile.TemporaryDirectory() as folder, FreshServer(Path(folder, "evening.sqlite3")) as server:
        for name in names or engines:
            started = time.monotonic()
            try:
                evening(engines[name], server, shots)
                print(f"browsers: the evening was played in {name} ({time.monotonic() - started:.0f} s)")
            except Exception:
                traceback.print_exc()
                failed.append(name)
    return f"browsers: failed in {', '.join(failed)}. Screenshots are in {shots}" if failed else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
