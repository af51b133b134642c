"""The dice stream and the hash chain, as `docs/audit.md` specifies them."""

import hashlib
import hmac
import struct
from collections.abc import Iterator
from itertools import count

import orjson

from greffier_domain.support.merge import Json

GENESIS = "0" * 64
_WORD = 2**32


def commitment(seed: bytes) -> str:
    return hashlib.sha256(seed).hexdigest()


def words(seed: bytes, campaign: str, label: str) -> Iterator[int]:
    """`label` is the command's id, and a line for each of its signatures."""
    for block in count():
        message = f"greffier-dice-v1\n{campaign}\n{label}\n{block}".encode()
        # Unlike `hmac.digest`, this does not hand the interpreter to another thread in mid-command.
        yield from struct.unpack(">8I", hmac.new(seed, message, "sha256").digest())


def face(stream: Iterator[int], sides: int) -> int:
    # Words past the last whole multiple of `sides` would favour the low faces.
    fair = _WORD - _WORD % sides
    while (word := next(stream)) >= fair:
        pass
    return word % sides + 1


def canonical(data: Json) -> bytes:
    return orjson.dumps(data, option=orjson.OPT_SORT_KEYS)


def chain(previous: str, body: bytes) -> str:
    return hashlib.sha256(previous.encode() + body).hexdigest()
