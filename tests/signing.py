"""A device that is written from docs/audit.md alone, and that signs whatever a test tells it to."""

import hashlib
import json
import secrets

from nacl.signing import SigningKey

D100 = {"notation": "1d100"}


def sha256(text):
    return hashlib.sha256(text.encode()).hexdigest()


def canonical(data):
    return json.dumps(data, sort_keys=True, separators=(",", ":"), ensure_ascii=False)


def statement(*lines):
    return "\n".join(map(str, lines))


class Pen:
    def __init__(self, secret=None):
        self._signer = SigningKey(secret or secrets.token_bytes(32))
        self.key = bytes(self._signer.verify_key).hex()
        self.fingerprint = " ".join(
            hashlib.sha256(bytes.fromhex(self.key)).hexdigest()[n : n + 4] for n in (0, 4, 8, 12)
        )

    def value(self, *lines):
        return self._signer.sign(statement(*lines).encode()).signature.hex()

    def signature(self, campaign, author, command, commitment, head, **more):
        signed = {"key": self.key, "salt": secrets.token_hex(16), "head": head, **more}
        digest = sha256(signed["salt"] + canonical({"args": {}, "visibility": "public", **command}))
        about = (campaign, author, command["id"], command["type"], digest, commitment)
        past = (head, signed.get("follows", ""), signed.get("resent", 0))
        return signed | {"value": self.value("greffier-command-v1", *about, *past)}

    def as_witness(self, campaign, member, request, head, number):
        value = self.value("greffier-witness-v1", campaign, member, request, head, number)
        return {"head": head, "number": number, "value": value}


class Device(Pen):
    """Of a `Member` of a running server."""

    def __init__(self, member, *, enrolled=True):
        super().__init__()
        self.member, self.witnessed = member, 0
        if enrolled:
            assert member.request("POST", "devices", json={"key": self.key}).status_code == 200

    @property
    def head(self):
        me = self.member.get("me")
        return f"{me['seq']}:{me['hash']}"

    def sealed(self, type="roll", args=D100, signing=None, **envelope):
        member, command = self.member, {"id": secrets.token_hex(8), "type": type, "args": args, **envelope}
        commitment, signing = member.get("me")["commitment"], {"head": self.head, **(signing or {})}
        signature = self.signature(member.campaign, member.id, command, commitment, **signing)
        return command | {"commitment": commitment, "signature": signature}

    def post(self, sealed):
        return self.member.request("POST", "commands", json=sealed)

    def play(self, *args, **envelope):
        reply = self.post(self.sealed(*args, **envelope))
        assert reply.status_code == 200, reply.text
        return reply.json()["entry"]

    def offer(self):
        """A socket on which it is a witness."""
        socket = self.member.socket()
        socket.send({"type": "witness", "key": self.key})
        socket.send({"type": "ping"})
        socket.receive("error")  # The offer has been read by then.
        return socket

    def answer(self, request, **changes):
        self.witnessed += 1
        signed = self.as_witness(
            self.member.campaign, self.member.id, request, changes.pop("head", self.head), self.witnessed
        )
        return {"type": "signed", "request": request, **signed, **changes}
