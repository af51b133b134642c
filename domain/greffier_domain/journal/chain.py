"""Checking the hash chain of a journal, from its lines alone.

An erased entry keeps its original hash, which no longer matches its content. So the erasing entry holds a digest of the
previous hash and of the line that remains. Later hashes thus still cover that entry and all those before it.
"""

import orjson

from greffier_domain.journal.entry import split_line
from greffier_domain.support import proof
from greffier_domain.support.merge import Json


class BrokenChain(Exception):
    def __init__(self, seq: int, cause: str) -> None:
        super().__init__(cause)
        self.seq = seq


def erased_digest(previous: str, line: bytes) -> str:
    return proof.chain(previous, line)


class Chain:
    def __init__(self) -> None:
        self.seq, self.hash = 0, proof.GENESIS
        self.awaiting: dict[int, tuple[int, str]] = {}
        """For each erased entry whose erasure is still to come: its seq, and the digest that it must give."""

    def follow(self, line: bytes) -> None:
        seq, (digest, body) = self.seq + 1, split_line(line)
        data = _object(line, seq) if b'"erase' in line else {}
        if "erased_by" in data:
            self.awaiting[seq] = (data["erased_by"], erased_digest(self.hash, line))
        elif proof.chain(self.hash, body) != digest:
            raise BrokenChain(seq, "its hash does not match its content, so it was edited")
        if "erases" in data:
            self._settle(seq, data["erases"])
        self.skip(digest)

    def skip(self, digest: str) -> None:
        """Pass an entry of which only the hash is known."""
        self.seq, self.hash = self.seq + 1, digest

    def finish(self) -> None:
        for seq, (by, _) in self.awaiting.items():
            raise BrokenChain(seq, f"it is marked as erased by entry {by}, which does not list it")

    def _settle(self, seq: int, erases: list[Json]) -> None:
        try:
            digests = {item["seq"]: item["digest"] for item in erases}
        except (TypeError, KeyError):
            raise BrokenChain(seq, "its list of erased entries is malformed") from None
        # One that a later erasure reached again is checked there.
        for erased in [erased for erased in digests if self.awaiting.get(erased, (0, ""))[0] == seq]:
            if self.awaiting.pop(erased)[1] != digests[erased]:
                raise BrokenChain(
                    erased, f"it is not what the erasure in entry {seq} left, so it or an earlier entry was edited"
                )


def _object(line: bytes, seq: int) -> Json:
    try:
        return dict(orjson.loads(line))
    except ValueError:
        raise BrokenChain(seq, "it is not valid JSON") from None
