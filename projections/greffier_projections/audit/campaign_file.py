"""The campaign file: a header, then each entry's stored line. `docs/audit.md` specifies it."""

import codecs
import json
from collections.abc import Callable, Iterator
from typing import IO, Any, Literal

import orjson

from greffier_domain import limits
from greffier_domain.journal.chain import BrokenChain, Chain
from greffier_domain.journal.entry import split_line, with_hash
from greffier_domain.journal.world import CAMPAIGN_ID
from greffier_domain.refusals import Refused
from greffier_domain.support import proof
from greffier_domain.support.merge import Json
from greffier_domain.values import Positive, Seq, Value

FORMAT_VERSION = 3


class Unsound(Exception):
    """The file is not what its campaign's server wrote."""

    def __init__(self, cause: str, *, line: int | None = None, seq: int | None = None) -> None:
        where = ", ".join(f"{name} {n}" for name, n in (("entry", seq), ("line", line)) if n is not None)
        super().__init__(f"{where}: {cause}" if where else cause)
        self.line, self.seq = line, seq


class Header(Value):
    format: Literal["greffier-campaign"] = "greffier-campaign"
    version: Positive = FORMAT_VERSION
    campaign: str
    entries: Seq
    head: str
    """The last entry's hash. With `entries`, it shows a file that was cut between two lines."""
    member: str | None = None
    """In a member's own file, which withholds what they may not see: that member."""

    @property
    def line(self) -> bytes:
        return orjson.dumps(self.dump())


class CampaignFile:
    """Reads a file line by line, checking its order and its hash chain."""

    def __init__(self, file: IO[bytes]) -> None:
        self.source = file
        self.line_number = 0
        self.chain = Chain()
        self.header = self._read_header()

    def lines(self) -> Iterator[tuple[int, bytes, Json]]:
        """Each entry's seq, its stored bytes, and its body."""
        for seq in range(1, self.header.entries + 1):
            line = self._next_line()
            if line is None:
                raise self.unsound(f"the file is truncated: its header announces {self.header.entries} entries", seq)
            body = self._object(line, seq)
            line = self._stored_form(line, body, seq)
            if self.header.member and is_withheld(line):
                self.chain.skip(split_line(line)[0])
            else:
                self._check_chain(self.chain.follow, line)
            yield seq, line, body
        if self._next_line() is not None:
            raise self.unsound(f"the header announces only {self.header.entries} entries", self.header.entries + 1)
        if self.chain.hash != self.header.head:
            raise self.unsound("its hash is not the head that the header announces", self.header.entries)
        if not self.header.member:  # A member's own file may withhold an erasure, but not what it erased.
            self._check_chain(self.chain.finish)

    def _check_chain(self, step: Callable[..., None], *line: bytes) -> None:
        try:
            step(*line)
        except BrokenChain as broken:
            number = self.line_number if broken.seq > self.chain.seq else None
            raise Unsound(str(broken), line=number, seq=broken.seq) from None

    def unsound(self, cause: str, seq: int | None = None) -> Unsound:
        return Unsound(cause, line=self.line_number, seq=seq)

    def _next_line(self, limit: int = limits.FILE_LINE_BYTES) -> bytes | None:
        while line := self.source.readline(limit + 1):
            self.line_number += 1
            if len(line) > limit:
                raise self.unsound(f"the line is over the limit of {limit} bytes")
            if self.line_number == 1 and line.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
                raise self.unsound("the file is in UTF-16; save it as UTF-8, or export it with --output")
            if line := line.removeprefix(codecs.BOM_UTF8).strip():
                return line
        return None

    def _read_header(self) -> Header:
        line = self._next_line(limits.ENTRY_BYTES)  # Another kind of file may have no line break at all.
        data = self._object(line) if line else {}
        if data.get("format") != Header.model_fields["format"].default:
            raise self.unsound("this is not a Greffier campaign file: it does not begin with a header")
        if isinstance(data.get("version"), int) and data["version"] > FORMAT_VERSION:
            newer = f"format version {data['version']} is newer than this Greffier reads ({FORMAT_VERSION})"
            raise self.unsound(f"{newer}; upgrade Greffier")
        if not CAMPAIGN_ID.fullmatch(str(data.get("campaign"))):
            raise self.unsound("bad header: the campaign's id is not 32 hexadecimal digits")
        try:
            return Header.parse(data)
        except Refused as refused:
            raise self.unsound(f"bad header: {refused}") from None

    def _object(self, line: bytes, seq: int | None = None) -> dict[str, Any]:
        try:
            data = orjson.loads(line)
        except orjson.JSONDecodeError as error:
            raise self.unsound(f"not valid JSON, so truncated or edited ({error.msg})", seq) from None
        if not isinstance(data, dict):
            raise self.unsound("not a JSON object", seq)
        return data

    def _stored_form(self, line: bytes, data: Json, seq: int) -> bytes:
        """Stored lines are canonical JSON, so a tool that only respaced a line has changed nothing."""
        if data.get("seq") != seq:
            raise self.unsound(f"found entry {data.get('seq')} in its place: entries are missing or reordered", seq)
        digest = data.pop("hash", None)
        if not isinstance(digest, str) or len(digest) != len(proof.GENESIS) or not digest.isascii():
            raise self.unsound("it has no valid hash", seq)
        try:
            stored = with_hash(digest, proof.canonical(data))
            if stored != line:
                json.loads(line, object_pairs_hook=_without_repeats)
        except (ValueError, TypeError, RecursionError) as error:
            raise self.unsound(str(error), seq) from None
        return stored


def is_withheld(line: bytes) -> bool:
    return b',"withheld":true' in line and orjson.loads(line).get("withheld") is True


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(dict(pairs)) != len(pairs):
        raise ValueError("a field appears twice, so readers could disagree on its value")
    return dict(pairs)
