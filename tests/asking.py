"""Devices that ask for a seat back, and the GM who answers them."""

import secrets


class Asker:
    """A device that holds an invite. `address` is what a proxy says of it."""

    def __init__(self, member, role="player", address="198.51.100.1"):
        self.member, self.invite, self.address = member, member.invites[role], address
        self.key = secrets.token_hex(16)

    def post(self, route="", server=None):
        headers = {"Authorization": f"Bearer {self.invite}", "X-Forwarded-For": self.address}
        body = {"member": self.member.id, "key": self.key}
        url = f"{self.member.path}/seat-requests{route}"
        return (server or self.member.server).http.post(url, json=body, headers=headers)

    def ask(self, server=None):
        reply = self.post(server=server)
        assert reply.status_code == 201, reply.text
        self.code = reply.json()["code"]
        return self

    def outcome(self, server=None):
        return self.post("/status", server).json()

    @property
    def status(self):
        return self.outcome()["status"]


def waiting(gm):
    return {each["code"]: each["id"] for each in gm.get("seat-requests")["requests"]}


def answer(gm, request, verdict):
    return gm.request("POST", f"seat-requests/{request}/{verdict}")
