"""Rows that no hash covers. Each begins with a checksum of its position, its topic and its content."""

import zlib
from typing import cast
from uuid import UUID

import orjson
from eventsourcing.persistence import StoredEvent

from greffier_domain.support.merge import Json
from greffier_server.storage.engine.damage import Damaged

_HEAD = b'{"crc":"%08x",'
_HEAD_BYTES = len(_HEAD % 0)


def checked_row(stream: UUID, version: int, topic: str, content: Json) -> StoredEvent:
    rest = orjson.dumps(content)[1:]
    return StoredEvent(stream, version, topic, _head(stream, version, topic, rest) + rest)


def passes(row: StoredEvent) -> bool:
    """Never for a row of a store before format 4, which has no checksum."""
    stream, state = cast(UUID, row.originator_id), row.state
    return isinstance(state, bytes) and state.startswith(
        _head(stream, row.originator_version, row.topic, state[_HEAD_BYTES:])
    )


def content_of(row: StoredEvent) -> Json:
    if not passes(row):
        raise Damaged("derived", "a row fails its checksum")
    content: Json = orjson.loads(row.state)
    del content["crc"]
    return content


def _head(stream: UUID, version: int, topic: str, rest: bytes) -> bytes:
    return _HEAD % zlib.crc32(rest, zlib.crc32(f"{stream.int:x} {version} {topic}".encode()))
