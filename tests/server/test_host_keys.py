"""The admin key and the metrics token: where they are shown, what they open, and how they resist guessing."""

import os
import pty
import re
import shlex
import subprocess

import pytest

from greffier_domain import limits
from tests.serving import ADMIN_KEY, GREFFIER, Server, environment, greffier

METRICS_TOKEN = "token-of-the-monitor"


def status(server, path, key=None, **headers):
    return server.http.get(path, headers=headers | ({"Authorization": f"Bearer {key}"} if key else {})).status_code


def key_in(text):
    return re.search(r"/#admin=(\S+)", text)[1]


def test_metrics_need_the_admin_key_or_a_token_that_opens_nothing_else(new_store):
    with Server(new_store("sqlite"), metrics_token=METRICS_TOKEN) as server:
        bearers = [None, "guess", server.campaign("ardri").token, ADMIN_KEY, METRICS_TOKEN]
        assert [status(server, "/metrics", key) for key in bearers] == [401, 401, 401, 200, 200]
        assert status(server, "/api/v1/campaigns", METRICS_TOKEN) == 401
        shown = server.http.get("/metrics", headers={"Authorization": f"Bearer {METRICS_TOKEN}"})
        assert '\ngreffier_refusals_total{status="401"} 4.0\n' in shown.text


def test_a_log_holds_no_admin_key_but_the_command_that_prints_it(tmp_path):
    with Server(tmp_path / "a store.sqlite3", admin_key="") as server:
        [advice] = re.findall(r"run: greffier (.*)", server.output())
        link = greffier(*shlex.split(advice)).stdout
        assert link == f"{server.url}/#admin={key_in(link)}\n"
        assert (status(server, "/api/v1/campaigns", key_in(link)), key_in(link) in server.output()) == (200, False)


def test_a_log_holds_no_password_of_postgresql(new_store):
    url = new_store("postgresql")
    with Server(f"{url}{'&' if '?' in url else '?'}sslpassword=sesame", admin_key="") as server:
        assert "sesame" not in server.output()
        assert "greffier admin-link --database YOUR_POSTGRESQL_URL\n" in server.output()
        link = greffier("admin-link", "--database", server.database).stdout
        assert status(server, "/api/v1/campaigns", key_in(link)) == 200


@pytest.mark.parametrize(("command", "on_terminal"), [("serve", True), ("demo", True), ("demo", False)])
def test_the_admin_key_is_printed_on_a_terminal_alone(command, on_terminal, new_store):
    store = new_store("sqlite")
    reading, writing = pty.openpty() if on_terminal else os.pipe()
    words = [*GREFFIER, command, "--port", "0", "--database", store]
    with subprocess.Popen(words, stdout=writing, env=environment()) as process, os.fdopen(reading) as output:
        os.close(writing)
        try:
            printed = "".join(iter(lambda: next(output), "Press Ctrl+C to stop.\n"))
        finally:
            process.terminate()
    key = key_in(greffier("admin-link", "--database", store).stdout)
    assert (key in printed, "greffier admin-link" in printed) == (on_terminal, not on_terminal)


def test_a_renewed_admin_key_replaces_the_old_one_at_the_next_start(new_store):
    with Server(new_store("sqlite"), admin_key="") as server:
        keys = [key_in(greffier("admin-link", *more, database=server.database).stdout) for more in ([], ["--renew"])]
        server.stop()
        server.start()
        assert [status(server, "/api/v1/campaigns", key) for key in keys] == [401, 200]


def test_no_key_is_made_up_for_a_server_that_has_its_own(sqlite_server):
    store = sqlite_server.database
    unknown, known = (greffier("admin-link", database=store, admin_key=key) for key in ("", ADMIN_KEY))
    renewed = greffier("admin-link", "--renew", database=store, admin_key=ADMIN_KEY)
    assert known.stdout == f"{sqlite_server.url}/#admin={ADMIN_KEY}\n"
    for refused in (unknown, renewed):
        assert (refused.returncode, refused.stdout, "GREFFIER_ADMIN_KEY" in refused.stderr) == (1, "", True)


@pytest.mark.parametrize("setting", ["admin_key", "metrics_token"])
def test_a_short_key_is_refused_at_start(setting, tmp_path):
    done = greffier("serve", "--port", 0, "--database", tmp_path / "store", **{setting: "fifteen-letters"})
    cause = f"greffier: GREFFIER_{setting.upper()}: it must have at least 16 characters, so that nobody can guess it\n"
    assert (done.returncode, done.stderr, list(tmp_path.iterdir())) == (1, cause, [])


@pytest.mark.parametrize("path", ["/api/v1/campaigns", "/metrics"])
def test_past_its_wrong_keys_an_address_cannot_tell_the_right_one_even_with_rates_off(path, new_store):
    with Server(new_store("sqlite"), rate_limit=0) as server:
        gm, most = server.campaign("ardri"), limits.WRONG_KEYS_PER_MINUTE
        assert {status(server, path, key) for key in [ADMIN_KEY, None] * most} == {200, 401}
        assert {status(server, path, "guess") for _ in range(most)} == {401}
        # One try comes back each second, and may fall between the two of a pair.
        pairs = [(status(server, path, "guess"), status(server, path, ADMIN_KEY)) for _ in range(most)]
        assert (429, 429) in pairs
        assert (status(server, path, ADMIN_KEY, **{"X-Forwarded-For": "192.0.2.1"}), gm.get("me")["role"]) == (
            200,
            "gm",
        )


def test_wrong_tokens_are_limited_even_with_rates_off_and_do_not_lock_the_host_out(new_store):
    with Server(new_store("sqlite"), rate_limit=0) as server:
        gm = server.campaign("ardri")
        statuses = {status(server, f"{gm.path}/me", "guess") for _ in range(3 * limits.FAILED_LOGINS_PER_MINUTE)}
        assert (statuses, status(server, "/api/v1/campaigns", ADMIN_KEY)) == ({401, 429}, 200)
