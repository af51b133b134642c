"""Following the members' seeds along a file: each is committed to beforehand, and is used once."""

import hashlib
import re

from greffier_domain.support import proof

_SEED = re.compile(r"[0-9a-f]{64}")


class UsedOnce:
    """Only a short digest of each text is kept, since there is one for every roll of the campaign."""

    def __init__(self) -> None:
        self._seen: set[int] = set()

    def first_time(self, text: str) -> bool:
        key = int.from_bytes(hashlib.blake2b(text.encode(), digest_size=7).digest())
        fresh = key not in self._seen
        self._seen.add(key)
        return fresh


def seed_fault(seed: str, committed: str, used: UsedOnce) -> str | None:
    if not _SEED.fullmatch(seed):
        return "its seed is not 32 bytes in hexadecimal"
    if proof.commitment(bytes.fromhex(seed)) != committed:
        return "its seed is not the one that was committed to earlier"
    return None if used.first_time(committed) else "its seed had already been used"
