"""The host and their organisers, over HTTP."""

from dataclasses import dataclass, replace

from greffier_domain import limits
from tests.serving import ADMIN_KEY, Member, Server

CAMPAIGNS = "/api/v1/campaigns"
LONG_NOTE = {"text": "€" * limits.NOTE_CHARS}


@dataclass
class Founder:
    server: Server
    key: str = ADMIN_KEY
    id: str = ""
    link: str = ""

    def on(self, server):
        return replace(self, server=server)

    def call(self, method, path, language="en", **more):
        headers = {"Authorization": f"Bearer {self.key}", "Accept-Language": language}
        return self.server.http.request(method, path if path[0] == "/" else f"/api/v1/{path}", headers=headers, **more)

    def get(self, path):
        return self.call("GET", path).raise_for_status().json()

    def add(self, name="Odile", **allowed):
        reply = self.call("POST", "organisers", json={"name": name, **allowed})
        assert reply.status_code == 201, reply.text
        return Founder(self.server, **reply.json())

    def change(self, organiser, **changes):
        return self.call("POST", f"organisers/{organiser.id}", json=changes).raise_for_status().json()

    def revoke(self, organiser):
        assert self.call("DELETE", f"organisers/{organiser.id}").status_code == 204

    def create(self, name="Brumes", **more):
        return self.call("POST", CAMPAIGNS, json={"name": name, "systems": ["ardri"]}, **more)

    def campaign(self, name="Brumes"):
        founded = self.create(name).raise_for_status().json()
        return Member(self.server, founded["id"], founded["member"], founded["token"], founded["invites"])

    def bring(self, file):
        return self.call("POST", f"{CAMPAIGNS}/import", content=file)

    def delete(self, gm):
        assert self.call("DELETE", gm.path).status_code == 204

    def listed(self):
        return {found["id"]: found for found in self.get(CAMPAIGNS)["campaigns"]}

    def used(self):
        return self.get("organiser")["used"]


def export(gm):
    return gm.request("GET", "export").raise_for_status().content


def fill(organiser, gm, until):
    """Write notes until their storage is in that state."""
    while organiser.get("organiser")["storage"] != until:
        gm.play("note", LONG_NOTE)
