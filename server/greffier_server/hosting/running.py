"""Which process serves a SQLite store, and where. The system drops the lock even if that process is killed."""

from contextlib import suppress
from pathlib import Path

import orjson
from filelock import FileLock


class Running:
    def __init__(self, store: Path) -> None:
        self._addresses = store.with_name(f"{store.name}.running")
        self._lock = FileLock(store.with_name(f"{store.name}.lock"), mode=0o600, blocking=False, thread_local=False)

    def take(self) -> bool:
        """False if another process has it. On a disk that takes no lock, nobody is found and everybody may serve."""
        try:
            if not self._lock.is_locked:
                self._lock.acquire()
                self._addresses.unlink(missing_ok=True)
        except OSError as error:
            return not isinstance(error, TimeoutError)
        return True

    def tell(self, **addresses: str | None) -> None:
        with suppress(OSError):
            if self._lock.is_locked:
                self._addresses.write_bytes(orjson.dumps(addresses))

    def release(self) -> None:
        if self._lock.is_locked:
            with suppress(OSError):
                self._addresses.unlink()
            self._lock.release()

    def online_address(self) -> str | None:
        """Of another process's tunnel. One that was killed has left its addresses behind."""
        if self.address("online") and self.take():
            self.release()
        return self.address("online")

    def address(self, which: str) -> str | None:
        with suppress(OSError, ValueError):
            found: str | None = orjson.loads(self._addresses.read_bytes()).get(which)
            return found
        return None
