"""Writing a file that holds secrets."""

import os
import stat
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from greffier_server.cli.shared import Failure
from greffier_server.files import replace

_SQLITE = b"SQLite format 3\0"


@contextmanager
def private_file(path: Path | None) -> Iterator[IO[bytes]]:
    """For its owner alone. It replaces an earlier file only once it is whole. None or - is standard output."""
    if path is None or str(path) == "-":
        yield _closed_to_others(sys.stdout.buffer)
    elif path.exists() and not path.is_file():  # A pipe or a device cannot be replaced.
        with path.open("wb") as file:
            yield file
    else:
        target = path.resolve()
        _require_replaceable(target)
        with tempfile.TemporaryDirectory(prefix=".greffier-", dir=target.parent) as scratch:
            partial = Path(scratch) / target.name
            partial.touch(0o600)
            with partial.open("wb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            replace(partial, target)


def _closed_to_others(output: IO[bytes]) -> IO[bytes]:
    """A shell makes the file of a redirection readable by everyone. Another user's file cannot be changed."""
    if sys.platform != "win32" and stat.S_ISREG(os.fstat(output.fileno()).st_mode):
        with suppress(PermissionError):
            os.fchmod(output.fileno(), 0o600)
    return output


def _require_replaceable(path: Path) -> None:
    if not path.parent.is_dir():
        raise Failure(f"cannot write {path}: name a file in a folder that exists")
    with suppress(FileNotFoundError), path.open("rb") as earlier:
        if earlier.read(len(_SQLITE)) == _SQLITE:
            raise Failure(f"{path} is a database, which this file would overwrite")
