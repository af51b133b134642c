"""Who may use the host's controls, and the network that they set."""

import httpx
import pytest

from greffier_server.hosting.network import lan_addresses
from greffier_server.protocol.links import tidy_address
from tests.hosting import HOST, Controls
from tests.serving import Server, greffier


def answers(url):
    try:
        return httpx.get(f"{url}/healthz", trust_env=False, verify=False).is_success
    except httpx.ConnectError:
        return False


def test_each_control_needs_the_admin_key_and_the_port_that_no_proxy_knows(sqlite_server):
    controls, gm = Controls(sqlite_server.url), sqlite_server.campaign("ardri")
    paths, base = sqlite_server.http.get("/openapi.json").json()["paths"], controls.status()["controls"]
    routes = [(method, path.format(name="x")) for path in paths if f"{HOST}/" in path for method in paths[path]]
    assert len(routes) > 10
    for method, path in routes:
        # A bare `proxy_pass` sends just this: from loopback, with no header to tell.
        assert controls.http.request(method, path, json={}).json()["code"] == "not_at_the_host"
        for header in ("X-Forwarded-For", "Forwarded", "CF-Connecting-IP"):
            assert controls.http.request(method, base + path, headers={header: "127.0.0.1"}).status_code == 403
        assert controls.http.request(method, base + path, headers={"Authorization": ""}).status_code == 401
    as_gm = {"Authorization": f"Bearer {gm.token}"}
    assert controls.http.post(f"{base}{HOST}/quit", headers=as_gm).status_code == 401


@pytest.mark.parametrize(
    ("origin", "status"),
    [("http://localhost:8765", 200), ("https://a.example", 400), ("http://localhost.a.example", 400)],
)
def test_only_a_page_of_this_machine_may_call_them(sqlite_server, origin, status):
    asking = {"Origin": origin, "Access-Control-Request-Method": "POST"}
    assert Controls(sqlite_server.url).send("OPTIONS", "quit", headers=asking).status_code == status
    policy = sqlite_server.http.get("/", headers={"Host": httpx.URL(origin).netloc}).headers["Content-Security-Policy"]
    assert ("127.0.0.1" in policy) == (status == 200)


@pytest.mark.parametrize(
    ("typed", "address"),
    [
        (" Table.Example.org/ ", "https://table.example.org"),
        ("HTTP://10.0.0.5:8765", "http://10.0.0.5:8765"),
        ("https://club.example/Jeux/greffier//", "https://club.example/Jeux/greffier"),
        *((wrong, None) for wrong in ("ftp://a", "a b", "https://a/#admin=k", "https://me@a", "javascript:alert(1)")),
    ],
)
def test_an_address_is_read_as_people_paste_it(typed, address):
    assert tidy_address(typed) == address


def test_the_host_lets_phones_in_and_out_fixes_an_address_and_quits(new_store):
    with Server(new_store("sqlite")) as server:
        gm, controls = server.campaign("ardri"), Controls(server.url)
        elsewhere = f"http://127.0.0.2:{server.port}"  # Loopback too, but only for a server that listens everywhere.

        def invite():
            return gm.request("GET", "invites", headers={"Connection": "close"}).json()["invites"]["player"]["link"]

        assert not answers(elsewhere)
        if lan_addresses():
            assert controls.do_and_wait("lan", on=True)["lan"]["is_on"]
            assert (answers(elsewhere), invite().startswith(f"http://{lan_addresses()[0]}:")) == (True, True)
            controls.do_and_wait("lan", on=False)
            assert (answers(elsewhere), invite().startswith(server.url)) == (False, True)
        else:
            assert controls.send("POST", "lan", json={"on": True}).json()["code"] == "no_network"

        for wrong in ("a b", "https://owl-lake.trycloudflare.com/"):
            assert controls.send("POST", "address", json={"address": wrong}).json()["field"] == "address"
        controls.do("address", address="table.example.org")
        assert "https://table.example.org/c/" in invite()
        controls.do("quit")
        assert server.process.wait(30) == 0
        server.start()
        assert "https://table.example.org/c/" in invite()
        assert controls.do("address")["public_url"] is None
        assert server.url in greffier("link", gm.campaign, "--database", server.database).stdout
        assert "Traceback" not in server.output()


def test_what_a_flag_has_set_stays(new_store):
    with Server(new_store("sqlite"), host="localhost", public_url="https://a.example") as server:
        for path, body in (("lan", {"on": True}), ("address", {"address": "b.example"})):
            assert Controls(server.url).send("POST", path, json=body).json()["code"] == "set_at_the_start"
