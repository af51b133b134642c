"""The cryptography of Web Push: RFC 8291 for the message, RFC 8292 for the sender. It is slow to import."""

import http_ece  # type: ignore[import-untyped]
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from py_vapid import Vapid, b64urldecode, b64urlencode  # type: ignore[import-untyped]

from greffier_server.storage.engine.database import Database

_KEY = "push_key"
_AUTH_BYTES, _POINT_BYTES = 16, 65
_TOKEN_SECONDS = 12 * 3600
"""Half of the most that services accept, since the host's clock may be wrong."""


class Identity:
    """The store's key. Browsers tie their subscriptions to it, so it is made once and goes into backups."""

    def __init__(self, database: Database) -> None:
        fresh = ec.generate_private_key(ec.SECP256R1()).private_numbers().private_value
        self._vapid = Vapid.from_raw(database.setting(_KEY, b64urlencode(fresh.to_bytes(32))).encode())
        point = self._vapid.public_key.public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
        self.public_key: str = b64urlencode(point)

    def headers(self, service: str, contact: str, now: float) -> dict[str, str]:
        return dict(self._vapid.sign({"aud": service, "sub": contact, "exp": int(now) + _TOKEN_SECONDS}))


def are_keys(p256dh: str, auth: str) -> bool:
    try:
        ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), point := b64urldecode(p256dh.encode()))
        return (len(point), len(b64urldecode(auth.encode()))) == (_POINT_BYTES, _AUTH_BYTES)
    except ValueError:
        return False


def sealed(message: bytes, p256dh: str, auth: str) -> bytes:
    keys = {"dh": b64urldecode(p256dh.encode()), "auth_secret": b64urldecode(auth.encode())}
    return bytes(http_ece.encrypt(message, private_key=ec.generate_private_key(ec.SECP256R1()), **keys))
