"""Which process serves a SQLite store, and where. The system drops the lock even if that process is killed."""

from contextlib import suppress
from pathlib import Path

import orjson
import psutil
from filelock import FileLock

from greffier_domain.support.merge import Json


class Running:
    def __init__(self, store: Path) -> None:
        self._note = store.with_name(f"{store.name}.running")
        self._lock = FileLock(store.with_name(f"{store.name}.lock"), mode=0o600, blocking=False, thread_local=False)

    def take(self) -> bool:
        """False if another process has it. On a disk that takes no lock, nobody is found and everybody may serve."""
        try:
            if not self._lock.is_locked:
                self._lock.acquire()
                self._clear_up()
        except OSError as error:
            return not isinstance(error, TimeoutError)
        return True

    def release(self) -> None:
        if self._lock.is_locked:
            with suppress(OSError):
                self._note.unlink()
            self._lock.release()
            with suppress(OSError):  # On Windows, if the next server has already opened it.
                Path(self._lock.lock_file).unlink()

    def tell(self, local: str, online: str | None, tunnel: int | None) -> None:
        """Its addresses, and the id of its tunnel's process."""
        note: Json = {"local": local, "online": online}
        with suppress(psutil.Error):
            note["tunnel"] = tunnel and _identity(psutil.Process(tunnel))
        with suppress(OSError):
            if self._lock.is_locked:
                self._note.write_bytes(orjson.dumps(note))

    def local_address(self) -> str | None:
        return self._read().get("local")

    def online_address(self) -> str | None:
        """Of another process's tunnel. One that was killed has left its note behind."""
        if self._read().get("online") and self.take():
            self.release()
        return self._read().get("online")

    def _clear_up(self) -> None:
        """The tunnel of a server that was killed would publish the next one, unasked."""
        note = self._read()
        self._note.unlink(missing_ok=True)
        with suppress(psutil.Error):
            if (left := note.get("tunnel")) and _identity(process := psutil.Process(left[0])) == left:
                process.kill()

    def _read(self) -> Json:
        with suppress(OSError, ValueError):
            return dict(orjson.loads(self._note.read_bytes()))
        return {}


def _identity(process: psutil.Process) -> list[object]:
    """An id alone may since have gone to another process."""
    return [process.pid, process.cmdline()]
