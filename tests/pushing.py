"""A push service on loopback, and the browsers behind it. It follows the RFCs, without the server's libraries."""

import base64
import json
import os
import secrets
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.asymmetric.utils import encode_dss_signature
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

NOWHERE = "http://127.0.0.1:9"
SILENCE = "silence"
HANG_UP = "hang up"


def encoded(raw):
    return base64.urlsafe_b64encode(raw).rstrip(b"=").decode()


def decoded(text):
    return base64.urlsafe_b64decode(text + "==")


def _public(point):
    return ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), point)


class Browser:
    """`answers` are what its service says to the next posts: a status, one with headers, `SILENCE` or `HANG_UP`."""

    def __init__(self, service, *answers):
        self._key, self._auth = ec.generate_private_key(ec.SECP256R1()), os.urandom(16)
        self._point = self._key.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
        self.service, self.answers, self.posts, self._read = service, list(answers), [], 0
        self.endpoint = f"{service}/send/{secrets.token_hex(16)}"
        keys = {"p256dh": encoded(self._point), "auth": encoded(self._auth)}
        self.subscription = {"endpoint": self.endpoint, "expirationTime": None, "keys": keys}

    def subscribe(self, member, **headers):
        self.server_key = member.get("push")["key"]
        reply = member.request("POST", "push", headers, json=self.subscription)
        assert reply.status_code == 200, reply.text
        self.id = reply.json()["id"]
        return self

    def messages(self):
        """Those posted since the last call, whatever the service answered."""
        fresh, self._read = self.posts[self._read :], len(self.posts)
        for headers, _ in fresh:
            self.claims(headers)
            assert (headers["Content-Encoding"], int(headers["TTL"]) > 0) == ("aes128gcm", True)
        return [json.loads(self._decrypt(body)) for _, body in fresh]

    def news(self):
        return [message["body"] for message in self.messages()]

    def claims(self, headers):
        """RFC 8292."""
        scheme, _, rest = headers["Authorization"].partition(" ")
        fields = dict(field.strip().split("=", 1) for field in rest.split(","))
        signed, _, signature = fields["t"].rpartition(".")
        halves = int.from_bytes(decoded(signature)[:32]), int.from_bytes(decoded(signature)[32:])
        _public(decoded(self.server_key)).verify(encode_dss_signature(*halves), signed.encode(), ec.ECDSA(SHA256()))
        claims = json.loads(decoded(signed.partition(".")[2]))
        assert (scheme, fields["k"], claims["aud"]) == ("vapid", self.server_key, self.service)
        assert 0 < claims["exp"] - time.time() < 24 * 3600
        return claims

    def _decrypt(self, body):
        """RFC 8291."""
        salt, sender, record = body[:16], body[21 : 21 + body[20]], body[21 + body[20] :]
        assert len(body) <= 4096
        shared = self._key.exchange(ec.ECDH(), _public(sender))
        material = HKDF(SHA256(), 32, self._auth, b"WebPush: info\0" + self._point + sender).derive(shared)
        key = HKDF(SHA256(), 16, salt, b"Content-Encoding: aes128gcm\0").derive(material)
        nonce = HKDF(SHA256(), 12, salt, b"Content-Encoding: nonce\0").derive(material)
        padded = AESGCM(key).decrypt(nonce, record, None).rstrip(b"\0")
        assert padded.endswith(b"\2")
        return padded[:-1]


class PushService(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url, self.browsers, self.closing = f"http://127.0.0.1:{self.server_port}", {}, threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def browser(self, *answers):
        browser = Browser(self.url, *answers)
        self.browsers[browser.endpoint] = browser
        return browser


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        browser = self.server.browsers[self.server.url + self.path]
        answer = browser.answers.pop(0) if browser.answers else 201
        browser.posts.append((self.headers, self.rfile.read(int(self.headers["Content-Length"]))))
        if answer == SILENCE:
            self.server.closing.wait(60)
        elif answer != HANG_UP:
            status, headers = answer if isinstance(answer, tuple) else (answer, {})
            self.send_response(status)
            for header in {**headers, "Content-Length": "0"}.items():
                self.send_header(*header)
            self.end_headers()

    def log_message(self, *_):
        pass
