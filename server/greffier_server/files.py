"""Replacing a file that another program may have open, and saying in words why a file could not be used."""

import errno
import os
import sys
import time
from pathlib import Path

_PAUSES = (0.01, 0.05, 0.1, 0.2, 0.4)
"""In seconds. An antivirus or an indexer opens each new file for a moment."""
_CLOSE_IT = "If another program has it open, close that program and try again"


def replace(partial: Path, target: Path) -> None:
    """In one step. Windows refuses while either is open. An error names the target, which users know."""
    for pause in (*_PAUSES * (sys.platform == "win32"), None):
        try:
            partial.replace(target)
            return
        except OSError as error:
            if pause is None or not isinstance(error, PermissionError):
                raise OSError(error.errno, error.strerror, str(target)) from error
            time.sleep(pause)


def in_words(error: Exception) -> str:
    """Python's own words for a file's error start with a number, and double each backslash of its path."""
    if not (isinstance(error, OSError) and error.errno and isinstance(error.filename, str | bytes | os.PathLike)):
        return str(error)
    path = os.fsdecode(error.filename)
    # Windows gives the same error for a file that is open, one that is protected, and a folder.
    if sys.platform != "win32" or error.errno != errno.EACCES:
        return f"cannot use {path}: {os.strerror(error.errno)}"
    if Path(path).is_dir():
        return f"cannot use {path}: it is a folder"
    return f"cannot use {path}: it is in use, or protected. {_CLOSE_IT}"
